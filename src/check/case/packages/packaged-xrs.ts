import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { chooseFunction } from '../../../engine/pipeline/function-catalog.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { JsonObject } from '../../../manifests/json.ts';
import { groupKindOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Anchors } from '../../../repository/nearest.ts';
import type { KindInUse } from '../../../repository/packages/moves.ts';
import { isInPackage } from '../../../repository/packages/package-contents.ts';
import { XrInputs } from '../../../repository/xr-inputs.ts';
import { InputError } from '../../../support/errors.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Plan } from '../../plan.ts';
import { mayBeXr } from './may-be-xr.ts';

/** A composed kind that the repository does not both define and compose, so that a Configuration might. */
export interface ForeignKind extends KindInUse {
  readonly anchors: Anchors;
  /** Why the Compositions that packages have for it are not run. */
  readonly whyOpaque?: string | undefined;
}

/** Kinds, each with the reason why it is left opaque. */
export type OpaqueKinds = ReadonlyMap<string, string>;

/**
 * Decides, once for both sides of a case, which nested XRs are run with what Configurations bring. One that cannot be
 * run stays opaque, like a managed resource, so that a dependency does not keep the repository's own code from being
 * checked.
 */
export class PackagedXrs {
  readonly kinds = new Map<string, ForeignKind>();
  /** Those to leave opaque next, going by the last run that could not be checked. */
  stuck: OpaqueKinds = new Map();
  readonly #plan: Plan;
  readonly #opaque: OpaqueKinds;

  constructor(plan: Plan, opaque: OpaqueKinds = new Map()) {
    this.#plan = plan;
    this.#opaque = opaque;
  }

  isRendered(resource: JsonObject, inputs: XrInputs): boolean {
    const { revision, anchors } = inputs;
    if (!revision.packages.hasConfigurations) return false;
    const kind = remembered(this.kinds, groupKindOf(resource), () => this.#decide(resource, inputs));
    // A kind that only the head's packages compose was opaque before. One that they stop composing fails.
    const isNew =
      revision === this.#plan.base && revision.packages.compositionsOf(kind.groupKind, anchors).length === 0;
    return kind.isRendered && !(isNew && !revision.composedKinds.has(kind.groupKind));
  }

  noteUnchecked({ live }: Settlement, [cause]: readonly Diagnostic[]): void {
    const packaged = compositesIn(live).filter(({ lastPass }) => isInPackage(lastPass.input.composition.manifest.file));
    const failed = packaged.filter(({ lastPass, settled }) => lastPass.reconciliation.failure || !settled);
    const blamed = packaged.filter(({ lastPass }) => lastPass.input.composition.manifest.file === cause?.file);
    const culprits = [failed, blamed, packaged].find(({ length }) => length > 0) ?? [];
    const why = cause?.message.split('\n', 1)[0] ?? '';
    this.stuck = new Map(culprits.map(({ object }) => [groupKindOf(object), why]));
  }

  #decide(resource: JsonObject, { choice, anchors }: XrInputs): ForeignKind {
    const { head, base } = this.#plan;
    const groupKind = groupKindOf(resource);
    const isComposedHere = head.composedKinds.has(groupKind);
    const kind = { groupKind, anchors, mayBeXr: !isComposedHere && mayBeXr(resource, head, anchors) };
    const given = this.#opaque.get(groupKind);
    if (given !== undefined) return { ...kind, isRendered: false, whyOpaque: given };
    if (isComposedHere) return { ...kind, isRendered: true };

    // With inputs of their own, since what is only looked at here is no input of the case.
    const obstacles = [head, base ?? []].flat().map((revision) => {
      const inputs = new XrInputs(revision, choice, anchors);
      return revision.packages.compositionsOf(groupKind, anchors).map((found) => this.#obstacleTo(found, inputs));
    });
    const [whyOpaque] = obstacles.find((ofSide) => ofSide.length > 0 && !ofSide.includes(undefined)) ?? [];
    return { ...kind, isRendered: whyOpaque === undefined && obstacles.flat().length > 0, whyOpaque };
  }

  #obstacleTo(manifest: Manifest, inputs: XrInputs): string | undefined {
    const { mappings, runFunctions } = this.#plan.settings;
    try {
      const composition = inputs.compositionOf(manifest);
      const functions = inputs.functionsOf(composition);
      const step = composition.steps.find((candidate) => {
        const { builtin, endpoint } = chooseFunction(candidate, functions.declarationOf(candidate), mappings);
        return !builtin && !endpoint && !runFunctions;
      });
      if (step === undefined) return undefined;
      const { whyNoCode } = inputs.installedFunction(step.functionName, manifest) ?? {};
      const cause = whyNoCode
        ? `cannot be downloaded: ${whyNoCode}`
        : 'is run only with --run-functions or an endpoint';
      return `The Function "${step.functionName}" ${cause}`;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  }
}

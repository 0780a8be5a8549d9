import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import type { Composition } from '../../../engine/composition.ts';
import { machineryOf } from '../../../engine/crossplane.ts';
import { type GivenXr, layoutOf } from '../../../engine/given-xr.ts';
import { type RevisionPin, revisionPinOf } from '../../../engine/revision-pin.ts';
import type { Past, Recipe } from '../../../engine/settle/world.ts';
import { reconciledVersionOf } from '../../../engine/xr-versions.ts';
import { jsonEqual, objectAt, stringAt } from '../../../manifests/json.ts';
import { displayName, groupKindOf, kindOf, nameOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import type { XrInputs } from '../../../repository/xr-inputs.ts';
import { InputError } from '../../../support/errors.ts';
import type { KnownRevisions } from './known-revisions.ts';

/**
 * Says which Composition an XR runs. A new XR chooses one. An XR that exists keeps its choice, and may also be pinned
 * to an older revision of it, which a change to the Composition does not reach.
 */
export class CompositionPicker {
  /** Why a change does not reach an XR. */
  readonly notes: Diagnostic[] = [];
  /** Moves from or to a revision that is not known, whose effect is therefore not known either. */
  readonly unknownMoves: Diagnostic[] = [];
  /** The Compositions that were chosen but not run, because the XR is pinned to an older revision. */
  readonly passedOver = new Set<Manifest>();
  /** Whether an XR left a revision that is not known, so that only its observed resources tell what it had. */
  hasLeftUnknown = false;
  /** Whether an XR is pinned to a revision that is not known, and was run with the newest instead. */
  hasGuessed = false;
  readonly #inputs: XrInputs;
  readonly #revisions: KnownRevisions;

  constructor(inputs: XrInputs, revisions: KnownRevisions) {
    this.#inputs = inputs;
    this.#revisions = revisions;
  }

  /** `choose` gives the Composition that a new XR would choose. Throws an `InputError` if a cluster has none to run. */
  recipeOf(given: GivenXr, past: Past | undefined, choose: () => Manifest): Recipe {
    const composition = past ? this.#ofExisting(given, past, choose) : this.#ofNew(given, choose());
    const layout = layoutOf(given, composition);
    const version = reconciledVersionOf(given.composite, given.definition);
    if (composition.composes.apiVersion !== version)
      throw noComposition(given, composition.name, `that composes ${composition.composes.apiVersion}, not ${version}`);
    return { composition, layout, definition: given.definition };
  }

  /** Where the revision that it asks for is not known, the newest stands in for it. */
  #ofNew(given: GivenXr, newest: Manifest): Composition {
    const known = this.#revisions.find(revisionPinOf(given.composite, given.definition), [newest]);
    this.hasGuessed ||= known === undefined;
    const pinned = known ?? newest;
    if (pinned !== newest) this.passedOver.add(newest);
    return this.#inputs.compositionOf(pinned);
  }

  #ofExisting(given: GivenXr, past: Past, choose: () => Manifest): Composition {
    const newest = this.#keptOrChosen(given, past, choose);
    const former = past.composition.manifest;
    // An XR that exists has stored the defaults that its XRD then had.
    const definition = past.definition ?? given.definition;
    const [was, now] = [revisionPinOf(past.xr, definition), revisionPinOf(given.submitted, definition)];
    const isSamePin = jsonEqual(was, now);
    const isSameName = nameOf(newest.object) === past.composition.name;
    const stay = (): Composition => {
      if (!jsonEqual(former.object.spec, newest.object.spec)) this.notes.push(revisionKept(given, was, newest));
      return past.composition;
    };
    if (isSamePin && now.kind === 'manual') return stay();

    // A manual XR that names no revision takes the newest once, and keeps that.
    const pin: RevisionPin = now.kind === 'manual' && now.name === '' ? { kind: 'newest' } : now;
    const next = this.#revisions.find(pin, isSameName ? [newest, former] : [newest]);
    if (next === undefined && isSamePin && isSameName) return stay();
    if (next === undefined) {
      this.unknownMoves.push(unknownRevision(given, 'to', now));
      return past.composition;
    }
    if (this.#revisions.find(was, [former]) === undefined) {
      this.unknownMoves.push(unknownRevision(given, 'from', was));
      this.hasLeftUnknown = true;
    }
    return next === former && next !== newest ? stay() : this.#inputs.compositionOf(next);
  }

  /** Crossplane writes its choice into the XR, and chooses again only if that reference is replaced or removed. */
  #keptOrChosen(given: GivenXr, past: Past, choose: () => Manifest): Manifest {
    const isEnforced = objectAt(given.definition?.manifest.object, 'spec', 'enforcedCompositionRef') !== undefined;
    const [was, now] = [past.xr, given.submitted].map((xr) => stringAt(machineryOf(xr, 'compositionRef'), 'name'));
    // Crossplane copies the XR's reference back to a claim that has none.
    const isRemoved = was !== '' && now === '' && !given.isClaim;
    if (isEnforced || isRemoved || (now !== '' && now !== was)) return choose();

    const { name } = past.composition;
    const chosen = attempted(choose);
    if (chosen && nameOf(chosen.object) === name) return chosen;
    const kept = this.#inputs.compositionNamed(name, groupKindOf(given.composite));
    if (kept === undefined) throw noComposition(given, name, 'that is removed');
    if (chosen) this.notes.push(compositionKept(name, chosen));
    return kept;
  }
}

function attempted(choose: () => Manifest): Manifest | undefined {
  try {
    return choose();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function noComposition({ manifest }: GivenXr, name: string, problem: string): InputError {
  return new InputError(
    'no-composition',
    `${displayName(manifest.object)} needs a Composition named "${name}", which it chose and keeps, but ${problem}. ` +
      "Keep that Composition until every XR has been moved, by its compositionRef or the XRD's enforcedCompositionRef.",
    locate(manifest),
  );
}

function compositionKept(name: string, chosen: Manifest): Diagnostic {
  return {
    code: 'composition-kept',
    severity: 'warning',
    message: `An XR that exists keeps the Composition "${name}". Only a new one gets "${nameOf(chosen.object)}".`,
    fix: `To move it, set its compositionRef to "${nameOf(chosen.object)}".`,
    ...locate(chosen, ['metadata', 'name']),
  };
}

function revisionKept({ manifest }: GivenXr, pin: RevisionPin, newest: Manifest): Diagnostic {
  return {
    code: 'revision-kept',
    severity: 'warning',
    message: `The newest "${nameOf(newest.object)}" does not reach this ${kindOf(manifest.object)}, which stays at ${describe(pin)}.`,
    fix: 'Its effect is checked by the change that moves the XR to it.',
    ...locate(manifest),
  };
}

function unknownRevision({ manifest }: GivenXr, direction: 'from' | 'to', pin: RevisionPin): Diagnostic {
  return {
    code: 'revision-unknown',
    severity: 'warning',
    message: `This ${kindOf(manifest.object)} moves ${direction} ${describe(pin)}, which is not among the files.`,
    fix: 'Add the output of "kubectl get compositionrevisions -o yaml" to the repository or the snapshot.',
    ...locate(manifest),
  };
}

function describe(pin: RevisionPin): string {
  if (pin.kind === 'channel') return `the last revision labelled ${JSON.stringify(pin.labels)}`;
  return pin.kind === 'manual' && pin.name !== ''
    ? `the revision "${pin.name}"`
    : 'the revision that it was created with';
}

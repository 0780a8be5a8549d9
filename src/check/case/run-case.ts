import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { joinEvidence } from '../evidence.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import { type Plan, planFor } from '../plan.ts';
import { predicate } from '../wording.ts';
import { assess, assessRemoval } from './assess.ts';
import type { OpaqueKinds } from './packages/packaged-xrs.ts';
import { changesXr, noCase, whyNotComposed, withPackagedCompositions } from './packages/written-xrs.ts';
import { type Obstacle, unchecked } from './run/attempt.ts';
import { type CaseContext, contextOf, Side } from './run/side.ts';
import type { CaseRun } from './stand-ins/case-run.ts';
import { withOutputs } from './stand-ins/with-outputs.ts';
import { withStandIns } from './stand-ins/with-stand-ins.ts';
import { withVariant } from './variants/variant-outcomes.ts';
import { noteOnRivalXr, variantsOf } from './variants/variants.ts';

/** For sides that cannot be run, because they would pass a limit of the sandbox. */
export interface KnownObstacles {
  readonly base?: Obstacle | undefined;
  readonly head?: Obstacle | undefined;
}

export interface CaseOptions extends Pick<CaseContext, 'onInputs'> {
  readonly known?: KnownObstacles | undefined;
}

/**
 * The outcome depends on the plan and the pair alone: not on which cases ran before, nor in which process.
 * The pair must have come through `withLiveResources`.
 */
export async function runCase(
  whole: Plan,
  pair: CasePair,
  callEndpoint: EndpointCaller,
  { known = {}, onInputs }: CaseOptions = {},
): Promise<CaseOutcome> {
  const plan = planFor(whole, pair);
  const composed = withPackagedCompositions(plan, pair);
  if (composed) return runComposed(plan, composed, callEndpoint, { known, onInputs });
  const why = whyNotComposed(plan, pair);
  if (why === undefined || !changesXr(plan, pair)) return noCase(pair, why);
  return runComposed(plan, pair, callEndpoint, { known: { base: unchecked(why), head: unchecked(why) }, onInputs });
}

async function runComposed(
  plan: Plan,
  pair: CasePair,
  callEndpoint: EndpointCaller,
  { known = {}, onInputs }: CaseOptions,
): Promise<CaseOutcome> {
  const run = (context: CaseContext): Promise<CaseRun> =>
    withOutputs(context, (assumed) => runIn(assumed, pair, known));
  // A nested XR of a package that keeps the case from being checked is left opaque, and the case is run again.
  for (let opaque: OpaqueKinds = new Map(); ; ) {
    const context = { ...contextOf(plan, pair, callEndpoint, opaque), onInputs };
    const plain = await run(context);
    const outcome = known.base || known.head ? plain.outcome : await withStandIns(pair, plain, run);
    const more = new Map([...context.packagedXrs.stuck, ...opaque]);
    if (more.size === opaque.size || !isUnknown(outcome) || plan.downloads.isPending) return outcome;
    opaque = more;
  }
}

const isUnknown = ({ report, concerns }: CaseOutcome): boolean =>
  report.status === 'unchecked' || concerns.some(({ reason }) => reason === 'unknown-effect');

async function runIn(context: CaseContext, pair: CasePair, known: KnownObstacles): Promise<CaseRun> {
  const { plan } = context;
  const base = plan.base && pair.base && new Side(context, plan.base, pair.base, known.base);
  if (base && !pair.head) return { context, base, outcome: await assessRemoval(pair, base) };

  const head = new Side(context, plan.head, pair.either, known.head);
  if (base && losesDefinition(base)) {
    const removal = await assessRemoval(pair, base);
    const isDefinedAnew = definitionOf(head) !== undefined;
    return {
      context,
      base,
      outcome: isDefinedAnew ? recreated(removal, await assess(pair, head, undefined)) : removal,
    };
  }
  let outcome = noteOnRivalXr(await assess(pair, head, base), pair, plan);
  for (const variant of known.base || known.head ? [] : variantsOf(pair, head, base)) {
    outcome = withVariant(outcome, await assess(pair, variant.head, variant.base), variant);
  }
  return { context, head, base, outcome };
}

const definitionOf = ({ inputs }: Side): Manifest | undefined => inputs.xrdOf(groupKindOf(inputs.choice.xr.object));

function losesDefinition(base: Side): boolean {
  const xrd = definitionOf(base);
  return xrd !== undefined && base.context.plan.removedXrds.includes(xrd);
}

const RECREATED = predicate(
  'is deleted along with its XRD, and created anew under another',
  'are deleted along with their XRD, and created anew under another',
);

/** An XR that is deleted with its XRD, and is then created under another XRD that defines its kind. */
function recreated(removal: CaseOutcome, creation: CaseOutcome): CaseOutcome {
  const { status, changes } = creation.report;
  return {
    ...creation,
    report: {
      ...creation.report,
      status: status === 'failed' ? status : 'removed',
      changes: [...changes, ...removal.report.changes],
    },
    concerns: [...removal.concerns.map((concern) => ({ ...concern, predicate: RECREATED })), ...creation.concerns],
    evidence: joinEvidence([removal.evidence, creation.evidence]),
    names: [...(removal.names ?? []), ...(creation.names ?? [])],
  };
}

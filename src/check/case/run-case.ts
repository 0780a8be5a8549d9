import type { EndpointCaller } from '../../engine/function-settings.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';
import { assess, assessRemoval } from './assess.ts';
import type { Obstacle } from './run/attempt.ts';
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

/** The outcome depends on the plan and the pair alone: not on which cases ran before, nor in which process. */
export async function runCase(
  plan: Plan,
  pair: CasePair,
  callEndpoint: EndpointCaller,
  known: KnownObstacles = {},
): Promise<CaseOutcome> {
  const run = (context: CaseContext): Promise<CaseRun> =>
    withOutputs(context, (assumed) => runIn(assumed, pair, known));
  const plain = await run(contextOf(plan, pair, callEndpoint));
  return known.base || known.head ? plain.outcome : withStandIns(pair, plain, run);
}

async function runIn(context: CaseContext, pair: CasePair, known: KnownObstacles): Promise<CaseRun> {
  const { plan } = context;
  const base = plan.base && pair.base && new Side(context, plan.base, pair.base, known.base);
  if (base && (!pair.head || losesDefinition(base))) return { context, base, outcome: await assessRemoval(pair, base) };

  const head = new Side(context, plan.head, pair.either, known.head);
  let outcome = noteOnRivalXr(await assess(pair, head, base), pair, plan);
  for (const variant of known.base || known.head ? [] : variantsOf(pair, head, base)) {
    outcome = withVariant(outcome, await assess(pair, variant.head, variant.base), variant);
  }
  return { context, head, base, outcome };
}

function losesDefinition({ inputs, context: { plan } }: Side): boolean {
  const xrd = inputs.xrdOf(groupKindOf(inputs.choice.xr.object));
  return xrd !== undefined && plan.removedXrds.includes(xrd);
}

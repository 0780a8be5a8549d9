import type { EndpointCaller } from '../../engine/function-settings.ts';
import { failedPass, type Settlement } from '../../engine/settle/settle.ts';
import { changesBetween } from '../case/changes/changes.ts';
import type { Side } from '../case/run/side.ts';
import { runCase } from '../case/run-case.ts';
import { tryProbe } from '../case/stand-ins/learn.ts';
import { type CaseOutcome, signaturesOf } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';
import { blame } from './blame.ts';
import { type Hunk, hunksIn } from './hunks.ts';
import { withoutHunks } from './partial-change.ts';
import { PLAYED, type Played } from './played.ts';
import { situationOf, type Trace } from './situations.ts';

export interface TraceHost {
  readonly callEndpoint: EndpointCaller;
  /** Called after each run. */
  readonly onTrial: () => Promise<void>;
}

/** Counts each resource in each reconcile, and the files that each run has to index and compile. */
const MAX_WORK = 12_000;
const CHARACTERS_PER_RESOURCE = 400;
const FILES_PER_RESOURCE = 20;
/** Each version of a real function would have to be built. */
const BUILT_CODE = /\.(go|py|[cm]?[jt]s)$/;

/** Finds the hunks behind each change of one case, by running it again with some of them undone. */
export async function traceCase(plan: Plan, pair: CasePair, { callEndpoint, onTrial }: TraceHost): Promise<Trace> {
  const outcome: CaseOutcome & { readonly [PLAYED]?: Played } = await runCase(plan, pair, callEndpoint);
  const { [PLAYED]: played, hunks = [] } = outcome;
  const trace = { situation: situationOf(outcome), byShape: [] };
  if (played === undefined) return trace;
  const { head, before, scope } = played;
  const signatures = signaturesOf(outcome);
  const exacts = signatures.map(({ exact }) => exact);
  const blamed = await blameHunks(head, hunksIn(plan, hunks), exacts, async (side) => {
    const after = await tryProbe(side, before);
    await onTrial();
    if (after === undefined || failedPass(after)) return undefined;
    const { resources, composite } = changesBetween(before, after, scope);
    return new Set([...resources, ...(composite ? [composite] : [])].map(({ signature }) => signature.exact));
  });
  const byShape = signatures.flatMap(({ exact, shape }): Trace['byShape'] => {
    const ids = blamed.get(exact);
    return ids ? [[shape, ids]] : [];
  });
  return { ...trace, byShape };
}

/** The ids of the hunks behind each effect. `effectsOf` runs a head, and gives nothing if that is broken. */
export async function blameHunks(
  head: Side,
  hunks: readonly Hunk[],
  effects: readonly string[],
  effectsOf: (side: Side) => Promise<ReadonlySet<string> | undefined>,
): Promise<Map<string, string[]>> {
  if (hunks.some(({ file }) => BUILT_CODE.test(file))) return new Map();
  const { bundle } = head.inputs.revision;
  let work = 0;
  const experiment = async (undone: readonly Hunk[]): Promise<ReadonlySet<string> | undefined> => {
    const side = withoutHunks(head, undone);
    const found = side && (await effectsOf(side));
    for (const file of new Set(undone.map((hunk) => hunk.file)))
      work += (bundle.get(file)?.length ?? 0) / CHARACTERS_PER_RESOURCE;
    work += bundle.size / FILES_PER_RESOURCE + resourcesRenderedIn(side?.settlements ?? []);
    return found;
  };
  const blamed = await blame(hunks, effects, experiment, () => work < MAX_WORK);
  return new Map([...blamed].map(([effect, found]) => [effect, found.map(({ id }) => id)]));
}

const resourcesRenderedIn = (settlements: readonly Settlement[]): number =>
  settlements.flatMap(({ passes }) => passes).reduce((sum, { input }) => sum + input.observed.length, 0);

import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { failedPass, type Settlement } from '../../engine/settle/settle.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import { assess } from '../case/assess.ts';
import { changesBetween } from '../case/changes/changes.ts';
import type { Side } from '../case/run/side.ts';
import { runCase } from '../case/run-case.ts';
import { tryProbe } from '../case/stand-ins/learn.ts';
import { type CaseOutcome, type Signature, signaturesOf } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';
import { blame, type Experiment } from './blame.ts';
import { failuresOf } from './failures.ts';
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

type Effect = Pick<Signature, 'exact' | 'shape'>;

/** The effects that a head has. Nothing if it is broken. */
type EffectsOf = (side: Side) => Promise<ReadonlySet<string> | undefined>;

/** Finds the hunks behind each change and new error of one case, by running it again with some of them undone. */
export async function traceCase(plan: Plan, pair: CasePair, { callEndpoint, onTrial }: TraceHost): Promise<Trace> {
  const outcome: CaseOutcome & { readonly [PLAYED]?: Played } = await runCase(plan, pair, callEndpoint);
  const { [PLAYED]: played, hunks = [] } = outcome;
  const situation = situationOf(outcome);
  if (played === undefined) return { situation, byShape: [] };

  const follow = async (effects: readonly Effect[], effectsOf: EffectsOf): Promise<Trace['byShape']> => {
    const exacts = effects.map(({ exact }) => exact);
    const blamed = await blameHunks(played.head, hunksIn(plan, hunks), exacts, (side) =>
      effectsOf(side).finally(onTrial),
    );
    return [...groupBy(effects, ({ shape }) => shape)].flatMap(([shape, same]): Trace['byShape'] =>
      same.every(({ exact }) => blamed.has(exact))
        ? [[shape, [...new Set(same.flatMap(({ exact }) => blamed.get(exact) ?? []))]]]
        : [],
    );
  };
  const failures = failuresOf(outcome);
  const ofChanges = await follow(signaturesOf(outcome), (side) => changesIn(side, played));
  const ofErrors = await follow(failures, (side) => errorsIn(side, pair, played, failures));
  // Only an error can be brought about by something that the case does not read.
  return { situation, byShape: [...ofChanges.filter(([, ids]) => ids.length > 0), ...ofErrors] };
}

async function changesIn(side: Side, { before, scope }: Played): ReturnType<EffectsOf> {
  const after = before && (await tryProbe(side, before));
  if (after === undefined || failedPass(after)) return undefined;
  const { resources, composite } = changesBetween(before, after, scope);
  return new Set([...resources, ...(composite ? [composite] : [])].map(({ signature }) => signature.exact));
}

/** An error that is not `known` comes of what is undone, and may hide those that are. */
async function errorsIn(side: Side, pair: CasePair, { base }: Played, known: readonly Effect[]): ReturnType<EffectsOf> {
  const outcome = await assess(pair, side, base.in(side.context));
  const errors = failuresOf(outcome).map(({ exact }) => exact);
  const isSound =
    outcome.report.status !== 'unchecked' && errors.every((error) => known.some(({ exact }) => exact === error));
  return isSound ? new Set(errors) : undefined;
}

/** The ids of the hunks behind each effect: none if it is there without them all, and no entry if that is not known. */
export async function blameHunks(
  head: Side,
  hunks: readonly Hunk[],
  effects: readonly string[],
  effectsOf: EffectsOf,
): Promise<Map<string, string[]>> {
  if (effects.length === 0 || hunks.some(({ file }) => BUILT_CODE.test(file))) return new Map();
  const { bundle } = head.inputs.revision;
  let work = 0;
  const results = new Map<string, ReturnType<EffectsOf>>();
  const run = async (undone: readonly Hunk[]): ReturnType<EffectsOf> => {
    const side = withoutHunks(head, undone);
    const found = side && (await effectsOf(side));
    for (const file of new Set(undone.map((hunk) => hunk.file)))
      work += (bundle.get(file)?.length ?? 0) / CHARACTERS_PER_RESOURCE;
    work += bundle.size / FILES_PER_RESOURCE + resourcesRenderedIn(side?.settlements ?? []);
    return found;
  };
  const without: Experiment<Hunk> = (undone) => remembered(results, idsOf(undone).join(), () => run(undone));
  const hasBudget = (): boolean => work < MAX_WORK;

  // Whole edits come first, so that a large change is explained before the budget goes into the lines of one.
  const edits = [...groupBy(hunks, ({ edit }) => edit).values()];
  const byEdits = await blame(edits, effects, (undone) => without(undone.flat()), hasBudget);
  const regardless = await without(hunks);
  const blamed = new Map(effects.flatMap((effect) => (regardless?.has(effect) ? [[effect, [] as string[]]] : [])));
  for (const same of groupBy(byEdits, ([, found]) => idsOf(found.flat()).join()).values()) {
    const found = same[0]?.[1] ?? [];
    const theirs = same.map(([effect]) => effect);
    const isDivisible = found.some(({ length }) => length > 1) && hasBudget();
    const byHunks = isDivisible ? await blame(found.flat(), theirs, without, hasBudget) : undefined;
    for (const effect of theirs) blamed.set(effect, idsOf(byHunks?.get(effect) ?? found.flat()));
  }
  return blamed;
}

const idsOf = (hunks: readonly Hunk[]): string[] => hunks.map(({ id }) => id);

const resourcesRenderedIn = (settlements: readonly Settlement[]): number =>
  settlements.flatMap(({ passes }) => passes).reduce((sum, { input }) => sum + input.observed.length, 0);

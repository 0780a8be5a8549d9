import type { Schema } from '../../../apiserver/schema.ts';
import { RUN } from '../../../engine/pipeline/trace.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { fieldAt } from '../../../functions/paths.ts';
import type { Need } from '../../../languages/coverage.ts';
import { canonicalJson, type JsonObject, listAt, valueAt } from '../../../manifests/json.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Covered } from '../../coverage/covered.ts';
import { coverageOfRun } from '../../coverage/points.ts';
import { choicesOf, combinationsDeciding, KEEP, selectorIn } from '../code/deciders.ts';
import type { Definitions, Scopes } from '../code/definitions.ts';
import type { Trial } from '../trial.ts';
import { type Candidate, edited } from '../xrs/candidate.ts';
import type { Shape } from '../xrs/shape.ts';
import type { Frontier } from './frontier.ts';

type SideName = Covered['side'];

/** One side's code and XRD, and the search that can try XRs on them. */
interface Setting {
  readonly frontier: Frontier;
  readonly side: SideName;
  readonly schema: Schema;
}

/**
 * Excuses changed code that the XRD rules out, such as the last `else` after every choice. Either all the conditions
 * around it together never lead to it, or one thing that it needs can never be.
 */
export async function excuseRuledOut(
  frontier: Frontier,
  origin: Candidate,
  { before, after, xrds }: Shape,
  definitions: Record<SideName, Scopes | undefined>,
): Promise<void> {
  if (xrds.length === 0 || !xrds.every(hasOneSchema)) return;
  const verdicts = new Map<string, Promise<boolean>>();
  for (const [id, { side, reached, conditions, needs = [] }] of frontier.changed) {
    const setting = { frontier, side, schema: side === 'base' ? before : after };
    const scopes = definitions[side];
    if (reached || scopes === undefined) continue;
    const renders = (trial: Trial): boolean => {
      const settlement = trial[side]?.settlements[0];
      return settlement !== undefined && !settlement.live.lastPass.reconciliation.failure;
    };
    let isRuledOut =
      conditions !== undefined && (await holdsForAll(setting, conditions, scopes.outermost, origin, renders));
    for (const need of needs)
      isRuledOut ||= await remembered(verdicts, JSON.stringify([side, need]), () =>
        isImpossible(setting, need, scopes.anywhere),
      );
    const covered = frontier.changed.get(id);
    if (isRuledOut && covered) frontier.changed.set(id, { ...covered, reached: true });
  }
}

async function isImpossible(setting: Setting, need: Need, definitions: Definitions): Promise<boolean> {
  const { frontier, side, schema } = setting;
  if (need.kind === 'item') return choicesOf(need.code, definitions, schema)?.length === 0;
  if (need.kind === 'key') {
    const isNever = (code: string): boolean => choicesOf(code, definitions, schema)?.includes(need.key) === false;
    return need.askedFor.length > 0 && need.askedFor.every(isNever);
  }
  if (combinationsDeciding([need.code], definitions, schema) === undefined) return false;
  // A condition that turns only on the XR's fields has one outcome in a run, wherever and however often it is tested.
  const goesOtherWay = (trial: Trial): boolean => {
    const outcomes = outcomesOf(need.code, trial[side]?.settlements[0]);
    return outcomes.length > 0 && !outcomes.includes(need.outcome);
  };
  const host = frontier.hosts.find(({ trial }) => goesOtherWay(trial))?.trial.candidate;
  return host !== undefined && holdsForAll(setting, [need.code], definitions, host, goesOtherWay);
}

function outcomesOf(condition: string, settlement: Settlement | undefined): boolean[] {
  return (settlement?.live.lastPass.reconciliation.trace ?? [])
    .flatMap((record) => [...coverageOfRun(record[RUN]).reached])
    .flatMap(([{ kind, code, outcome }, reached]) =>
      reached && code === condition && kind !== 'comparison' && outcome !== undefined ? [outcome] : [],
    );
}

/** Whether some conditions turn only on choices, switches and limits, and a test `holds` for every combination of those. */
async function holdsForAll(
  { frontier, schema }: Setting,
  conditions: readonly string[],
  definitions: Definitions,
  host: Candidate,
  holds: (trial: Trial) => boolean,
): Promise<boolean> {
  const combinations = combinationsDeciding(conditions, definitions, schema);
  const kept = (combinations?.[0] ?? []).filter(({ value }) => value === KEEP);
  if (!combinations || kept.some(({ path }) => fieldAt(host, path) === undefined)) return false;
  const selector = kept.map(({ path }) => selectorIn(path)).find((path) => path !== undefined);
  let holdsForEach = true;
  for (const edits of combinations) {
    const varied = edits.filter(({ value }) => value !== KEEP);
    const trial = await frontier.try(edited(host, varied, schema));
    // Code that reads the selector may well fail without one.
    if (selector) await frontier.try(edited(trial.candidate, [{ path: selector, value: undefined }]));
    holdsForEach &&= trial.standing !== 'neither' && holds(trial);
  }
  return holdsForEach;
}

/** An XR that was written in another version keeps whatever that one admits. */
function hasOneSchema(xrd: JsonObject): boolean {
  const schemas = listAt(xrd, 'spec', 'versions').map((version) => canonicalJson(valueAt(version, 'schema') ?? null));
  return new Set(schemas).size === 1;
}

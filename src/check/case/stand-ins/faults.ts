import type { Schema } from '../../../apiserver/schema.ts';
import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { hintsInSchema, hintsInStep } from '../../../diagnostics/mocks/hints.ts';
import { compareProgress, type Stop, stopOf } from '../../../diagnostics/rules/missing-mock.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { fieldAt, walk } from '../../../functions/paths.ts';
import { isList, type Json, jsonEqual } from '../../../manifests/json.ts';
import type { Plan } from '../../plan.ts';
import { lacksOf } from '../run/missing-inputs.ts';
import { mapsFor, shapesToTry } from './shapes.ts';
import { type Field, type StandIns, typeOf } from './stand-ins.ts';

/** What a failure or a refusal tells about the value that caused it. */
interface Clue {
  /** The values that it is about, or its message. */
  readonly values: readonly Json[];
  /** The code at fault, which may name the field. */
  readonly code: string;
  readonly hints: readonly string[];
  readonly schema?: Schema | undefined;
}

/** For a fault that stops no step, such as a patch that fails in `mode: Resources`. */
const NO_CLUE: Clue = { values: [], code: '', hints: [] };

/** Whether a run went through: no step failed, and the API server refused nothing. */
export function isSound({ live }: Settlement): boolean {
  return compositesIn(live).every(
    ({ settled, lastPass }) => settled && !lastPass.reconciliation.failure && lastPass.refusals.size === 0,
  );
}

/** Positive if `left` got further than `right`, or has fewer fields refused. */
export function compareRuns(left: Settlement, right: Settlement): number {
  const [leftStop, rightStop] = [stopOf(left), stopOf(right)];
  if (leftStop && rightStop) return compareProgress(leftStop, rightStop);
  if (leftStop || rightStop) return leftStop ? -1 : 1;
  return weightOfRefusals(right) - weightOfRefusals(left);
}

/** The server checks types before all else, so one wrong type may hide any number of wrong values. */
function weightOfRefusals({ live }: Settlement): number {
  return compositesIn(live)
    .flatMap(({ lastPass }) => [...lastPass.refusals.values()])
    .reduce((sum, { reason, errors }) => sum + (reason === 'misfit' ? 1000 : 1) * Math.max(errors.length, 1), 0);
}

/** Other values for the stand-ins' fields that may remove a run's fault, the likeliest first. */
export function remediesFor(settlement: Settlement, standIns: StandIns, plan: Plan): Iterable<Field> {
  const selectors = lacksOf(settlement, plan).map(({ selector }) => selector);
  const valuesOf = ({ type, path }: Field): Json[] =>
    selectors
      .filter((selector) => typeOf(selector) === type)
      .map((selector) => fieldAt(standIns.objectFor(selector), path))
      .filter((value) => value !== undefined);
  const leaves = standIns.fields.filter((field) => valuesOf(field).length > 0);
  return remediesAmong(settlement, leaves, valuesOf);
}

/** The same for any made-up `leaves`. */
export function* remediesAmong<Leaf extends Pick<Field, 'path'>>(
  settlement: Settlement,
  leaves: readonly Leaf[],
  valuesOf: (leaf: Leaf) => readonly Json[],
): Iterable<Leaf & Pick<Field, 'shape'>> {
  const stop = stopOf(settlement);
  const clues = stop ? cluesInFailure(stop) : isSound(settlement) ? [NO_CLUE] : cluesInRefusals(settlement);
  for (const { values, code, hints, schema } of clues) {
    const isAmong = (value: Json): boolean =>
      values.some((seen) => jsonEqual(seen, value)) ||
      [...walk(value)].some(([, part]) => typeof part === 'string' && JSON.stringify(values).includes(part));
    const byValue = leaves.filter((field) => valuesOf(field).some(isAmong));
    const byName = leaves.filter((field) => mentions(code, field));
    // A variable may have carried the value to the line that failed.
    const others = stop || values.length === 0 ? leaves.toReversed() : [];
    const suspects = [byValue, byName].find(({ length }) => length > 0) ?? others;
    const remedies = suspects.flatMap((field) => {
      const long = valuesOf(field)
        .filter(isList)
        .find(({ length }) => length > 1);
      const shapes = [...(long ? [mapsFor(long)] : []), ...shapesToTry(field.path, hints, schema)];
      return shapes.map((shape, rank) => ({ rank, field: { ...field, shape } }));
    });
    yield* remedies.sort((left, right) => left.rank - right.rank).map(({ field }) => field);
  }
}

/** Whether some code has a field's name in it, as a key or in the name of a variable. */
export function mentions(code: string, { path }: Pick<Field, 'path'>): boolean {
  const name = path.findLast((segment) => typeof segment === 'string') ?? '';
  return code.toLowerCase().includes(name.toLowerCase());
}

function cluesInFailure({ failure, run, origin }: Stop): Clue[] {
  const seen = run && inspectionOf(run);
  if (failure.kind !== 'failed') return [];
  const read = seen?.failure?.reads?.flatMap(({ value }) => (value === undefined ? [] : [value])) ?? [];
  const line = seen?.code.split('\n')[(origin?.position?.line ?? 0) - 1] ?? '';
  return [{ values: [failure.message, ...read], code: line, hints: run && origin ? hintsInStep(run, origin) : [] }];
}

function cluesInRefusals({ live }: Settlement): Clue[] {
  return compositesIn(live).flatMap(({ world, lastPass: { refusals, reconciliation } }) =>
    [...refusals].flatMap(([key, { errors }]) => {
      const object = reconciliation.result?.resources[key] ?? {};
      return errors.map(({ path }) => {
        const schema = schemaAt(world.typeOf(object).schema, path);
        return { values: [fieldAt(object, path) ?? null], code: '', hints: hintsInSchema(schema), schema };
      });
    }),
  );
}

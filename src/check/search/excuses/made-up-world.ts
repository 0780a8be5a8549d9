import type { Settlement } from '../../../engine/settle/settle.ts';
import { walk } from '../../../functions/paths.ts';
import { isList, isObject, type Json } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { isNamedBy } from '../../case/stand-ins/alternatives.ts';
import { madeUpFor } from '../../case/stand-ins/assumptions.ts';
import { compareRuns, isSound, remediesAmong } from '../../case/stand-ins/faults.ts';
import { newlyListedBy, soughtBy } from '../code/clues.ts';
import { failureIn, type Trial, type Trials } from '../trial.ts';
import { type Edit, edited, MATCHES, OUTPUTS, STAND_INS } from '../xrs/candidate.ts';
import { resized } from '../xrs/samples.ts';
import { standInValuesOf } from '../xrs/stand-in-fields.ts';
import { steersAround } from './steering.ts';

const MAX_TRIALS = 60;
/** Any number will do for a `Shape`, since each remedy changes one value. */
const SERIAL = 12_345;

interface Leaf {
  readonly path: Path;
  readonly value: Json;
}

/** Whether the head gets past a failure with other outputs or stand-ins in place of those that were invented. */
export async function failsOnMadeUpWorld(trials: Trials, trial: Trial): Promise<boolean> {
  const { candidate, base, head } = trial;
  const failed = head.settlements.at(-1);
  if (failed === undefined) return false;
  const fitted = madeUpFor([head]).size > 0 ? await trials.fittedTo(candidate) : trials;
  if (fitted !== trials && getsPast(await fitted.run(candidate), trial, failed)) return true;

  // The fitting cannot change what the candidate sets, and looks only at faults that stop a step or refuse a resource.
  const leaves = [...inventedIn(trial), ...(isSound(failed) ? standInValuesOf(head) : [])];
  // A stand-in's list that has items, and that did for the base, may be as short in a cluster.
  const mayBeReal = (path: Path, { length }: readonly Json[]): boolean =>
    path[0] === STAND_INS && length > 0 && base !== undefined && isNamedBy(base, { path });
  const longer = leaves.flatMap(({ path, value }) =>
    isList(value) && !mayBeReal(path, value) ? { path, value: resized(value, value.length + 3) } : [],
  );
  const scalars = leaves.filter(({ value }) => !isList(value));
  const remedies = [...remediesAmong(failed, scalars, ({ value }) => [value])];
  const edits: Edit[] = [...longer, ...remedies.map(({ path, shape }) => ({ path, value: shape(SERIAL) }))];
  for (const edit of edits.slice(0, MAX_TRIALS)) {
    const other = await fitted.run(edited(candidate, [edit]));
    // A new list of allowed values refuses real ones as it does those that are made up.
    if (getsPast(other, trial, failed) && !newlyListedBy(other).has(edit.value)) return true;
  }
  return false;
}

function getsPast(other: Trial, trial: Trial, failed: Settlement): boolean {
  const run = other.head.settlements.at(-1);
  if (run === undefined || (trial.standing === 'old' && other.standing !== 'old')) return false;
  const renders = other.standing !== 'neither' && failureIn(other) === undefined;
  const isFurther = failureIn(other) !== failureIn(trial) && compareRuns(run, failed) > 0;
  return (renders || isFurther) && !steersAround(other, trial);
}

/** The lists and scalars that a candidate assumes, but for those that the code was seen to look for. */
function inventedIn(trial: Trial): Leaf[] {
  const isSought = soughtBy(trial);
  return [OUTPUTS, STAND_INS]
    .flatMap((root) => [...walk(trial.candidate[root] ?? {}, [root])])
    .filter(([path]) => path[1] !== MATCHES && path[3] !== 'conditions')
    .flatMap(([path, value]) =>
      isObject(value) || (typeof value === 'string' && isSought(value)) ? [] : { path, value },
    );
}

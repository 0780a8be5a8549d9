import { quotedIn } from '../../../diagnostics/mocks/hints.ts';
import { RUN } from '../../../engine/pipeline/trace.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Test } from '../../../languages/coverage.ts';
import { isList, type Json } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import { isChanged, textOfLine } from '../../changed-lines.ts';
import { placeOf } from '../../coverage/places.ts';
import { coverageOfRun } from '../../coverage/points.ts';
import type { Sides } from '../trial.ts';
import { type Clue, SHORTEST_PART } from './clue.ts';
import { lastStepsOf, settledSides } from './reach.ts';
import { cluesInSelector, selectorsOf } from './selectors.ts';

const MAX_WANTED = 60;

export function cluesIn(sides: Sides, changedBranches: ReadonlySet<string | undefined>): Clue[] {
  const bySide = settledSides(sides).map(({ name, side, settlement }) => {
    const clues = new Map<string, Clue>();
    const add = (clue: Clue): unknown =>
      clues.set(JSON.stringify([clue.line, clue.test, clue.value, clue.wanted]), clue);
    // Code looks up its own resources all the time, and no XR makes one of them into another.
    const keys = new Set<Json>(compositesIn(settlement.live).flatMap(({ resources }) => [...resources.keys()]));
    for (const { [RUN]: run } of lastStepsOf(settlement)) {
      for (const { at, test, value, wanted: all } of coverageOfRun(run).comparisons) {
        const place = placeOf(run.step, at);
        const [line, isEdited] = [textOfLine(side.inputs.revision, place), isChanged(side.context.plan, name, place)];
        const hasChangedEntry = (wanted: Json): boolean => changedBranches.has(`looks up ${JSON.stringify(wanted)}`);
        for (const wanted of all.filter((each, index) => index < MAX_WANTED || hasChangedEntry(each))) {
          if (value === null || typeof wanted === 'object' || keys.has(wanted)) continue;
          add({ test, value, wanted, line, isNearChange: isEdited || hasChangedEntry(wanted) });
        }
      }
    }
    const ofSelectors = selectorsOf(settlement).flatMap((selector) => cluesInSelector(side.context.plan, selector));
    for (const clue of ofSelectors.filter(({ isNearChange }, index) => isNearChange || index < MAX_WANTED)) add(clue);
    return clues;
  });
  return [...new Map(bySide.flatMap((clues) => [...clues]))].map(([key, clue]) =>
    bySide.every((clues) => clues.has(key)) ? clue : { ...clue, isNearChange: true },
  );
}

/** Gives a test for the texts that a trial's code or conditions compared with something, and found to match. */
export function soughtBy(sides: Sides): (text: string) => boolean {
  const settlements = settledSides(sides).map(({ settlement }) => settlement);
  const records = settlements.flatMap(lastStepsOf);
  const matched = records
    .flatMap((record) => coverageOfRun(record[RUN]).comparisons)
    .flatMap(({ test, value, wanted }) => wanted.flatMap((each) => (isMatch(test, value, each) ? [value, each] : [])));
  const named = records.flatMap(({ notes }) =>
    notes.flatMap((note) => ('expression' in note ? quotedIn(note.expression) : [])),
  );
  const selected = settlements
    .flatMap(selectorsOf)
    .flatMap(({ matchName, matchLabels }) => matchName ?? Object.values(matchLabels?.labels ?? {}));
  const known = [...matched, ...named, ...selected].flatMap((value) =>
    typeof value === 'object' ? [] : String(value).toLowerCase(),
  );
  const has = (whole: string, part: string): boolean =>
    part.length >= SHORTEST_PART ? whole.includes(part) : whole === part;
  return (text) => known.some((other) => has(other, text.toLowerCase()) || has(text.toLowerCase(), other));
}

/** A pattern, a range or a limit is a matter of the whole value's form, whichever way the test goes. */
function isMatch(test: Test, value: Json, wanted: Json): boolean {
  if (test === 'includes') return isList(value) && value.includes(wanted);
  if (test === 'prefix' || test === 'suffix' || test === 'contains')
    return typeof value === 'string' && typeof wanted === 'string' && value.includes(wanted);
  return test !== 'equals' || (typeof value === 'string' && value === wanted);
}

/** The values that the head found among its own constants, where the base did not look for them. */
export function newlyListedBy(sides: Sides): Set<Json | undefined> {
  const [base = [], head = []] = settledSides(sides).map(({ settlement }) =>
    lastStepsOf(settlement)
      .flatMap((record) => coverageOfRun(record[RUN]).comparisons)
      .flatMap(({ test, value, wanted }) => (test === 'equals' && wanted.includes(value) ? [value] : [])),
  );
  const before = groupBy(base, (value) => value);
  return new Set(
    [...groupBy(head, (value) => value)].flatMap(([value, times]) =>
      times.length > (before.get(value)?.length ?? 0) ? [value] : [],
    ),
  );
}

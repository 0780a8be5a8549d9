import { cluesIn } from '../code/clues.ts';
import type { Trial } from '../trial.ts';
import { type Edit, edited, OUTPUTS } from '../xrs/candidate.ts';
import { textsMissedBy } from '../xrs/fields.ts';
import { solutionsFor } from '../xrs/solve.ts';
import { sourcesOf, withDistinctTexts } from '../xrs/sources.ts';
import type { Frontier } from './frontier.ts';

const MAX_ROUNDS = 4;
const MAX_OUTPUTS = 16;

/**
 * Gives one XR, step by step, every output that its code waits for. What one gate opens may write the XR's status or
 * report another output, so changed code can lie behind several that no line names together.
 */
export async function openGates(frontier: Frontier, isWanted: () => boolean): Promise<void> {
  let current = frontier.richest();
  const tried = new Set<string>();
  for (let round = 0; current && round < MAX_ROUNDS && isWanted(); round++) {
    const start: Trial = current;
    const adopt = async (from: Trial, edits: readonly Edit[]): Promise<Trial> => {
      const trial = await frontier.try(edited(from.candidate, edits));
      return trial.standing === from.standing && sizeOf(trial) >= sizeOf(from) ? trial : from;
    };
    const missed = textsMissedBy(start.candidate, frontier.fields).filter(({ path }) => path[0] === OUTPUTS);
    current = await adopt(start, missed);
    for (const edit of await awaitedBy(current, frontier)) {
      // The first value that code looks for is mostly the one of success.
      const key = edit.path.join();
      if (tried.has(key) || tried.size >= MAX_OUTPUTS || !isWanted()) continue;
      tried.add(key);
      current = await adopt(current, [edit]);
    }
    if (current === start) return;
  }
}

const sizeOf = ({ head }: Trial): number => head.settlements[0]?.live.resources.size ?? 0;

async function awaitedBy({ candidate }: Trial, frontier: Frontier): Promise<Edit[]> {
  if (candidate[OUTPUTS] === undefined) return [];
  const distinct = await frontier.try({ ...candidate, ...withDistinctTexts({ [OUTPUTS]: candidate[OUTPUTS] }) });
  const sources = sourcesOf(distinct).filter(({ path }) => path[0] === OUTPUTS);
  return cluesIn(distinct, new Set())
    .filter(({ test, value, wanted }) => test === 'equals' && value !== wanted && wanted !== '')
    .flatMap((clue) =>
      solutionsFor(
        clue,
        sources.filter(({ value }) => value === clue.value),
      ).flat(),
    );
}

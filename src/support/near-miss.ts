import { distance } from 'fastest-levenshtein';

/** The candidate that a name is most likely a mistyping of. */
export function nearMiss(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.floor(name.length / 4) + 1;
  for (const candidate of candidates) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= limit && candidate !== name) [best, limit] = [candidate, edits - 1];
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const meant = nearMiss(name, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}

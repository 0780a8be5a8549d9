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

/** By the right word, the words that authors bring from elsewhere for it, with spaces between them. */
export type Spellings = Readonly<Record<string, string>>;

export function spellingOf(written: string, spellings: Spellings): string | undefined {
  return Object.keys(spellings).find((right) => spellings[right]?.split(' ').includes(written));
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const meant = nearMiss(name, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}

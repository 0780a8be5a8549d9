import { hash } from 'node:crypto';
import { CopyFinder } from './copy-finder.ts';
import { SHORTEST_COPY } from './spellings.ts';
import { joined, type Span } from './text/span.ts';
import { isCommonWord, isPlainWord } from './values.ts';

const SHORTEST_LONE_COPY = 4;
/** A longer word is not part of another by chance. */
const LONGEST_WEAK_WORD = 11;
const TOO_USUAL = /^(?:\d{1,5}|[a-z]{1,5})$/;
const START_OF_WORD = /(?<![A-Za-z\d])\S/g;

/** Finds the copies of secrets that are worth hiding. A short secret or a word counts only where it stands alone. */
export class Copies {
  readonly #finder: CopyFinder;
  readonly #short: ReadonlySet<string>;

  constructor(secrets: Iterable<string>) {
    const all = [...secrets].filter((secret) => secret.length >= SHORTEST_LONE_COPY);
    // Templates annotate workloads with the checksum of a secret, against which anyone could test a guess.
    this.#finder = new CopyFinder([...all, ...all.map((secret) => hash('sha256', secret))]);
    this.#short = new Set(all.filter((secret) => secret.length < SHORTEST_COPY && !TOO_USUAL.test(secret)));
  }

  spansIn(text: string): Span[] {
    return joined([...this.#finder.spansIn(text), ...this.#shortSpansIn(text)]).filter((span) => isTelling(text, span));
  }

  #shortSpansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#short.size === 0) return spans;
    for (const { index: start } of text.matchAll(START_OF_WORD)) {
      for (let end = start + SHORTEST_LONE_COPY; end < start + SHORTEST_COPY && end <= text.length; end++)
        if (!/[A-Za-z\d]/.test(text.charAt(end)) && this.#short.has(text.slice(start, end))) spans.push({ start, end });
    }
    return spans;
  }
}

/** Not so for `postgres` in `aurora-postgresql`. */
function isTelling(text: string, { start, end }: Span): boolean {
  const copy = text.slice(start, end);
  if (isCommonWord(copy)) return false;
  if (copy.length > LONGEST_WEAK_WORD || !isPlainWord(copy)) return true;
  return !/[\w-]/.test(text.charAt(start - 1) + text.charAt(end));
}

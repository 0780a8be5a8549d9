import { SHORTEST_COPY, spellingsOf } from './spellings.ts';
import type { Span } from './text/span.ts';

/** Finds copies of any number of secrets in one pass over a text. */
export class CopyFinder {
  readonly #spellings: ReadonlySet<string>;
  /** By the hash of their first characters. Thousands of secrets can start alike, but in only a few lengths. */
  readonly #lengths = new Map<number, Set<number>>();

  constructor(secrets: Iterable<string>) {
    this.#spellings = new Set([...secrets].flatMap(spellingsOf));
    for (const spelling of this.#spellings) {
      let hash = 0;
      for (let i = 0; i < SHORTEST_COPY; i++) hash = roll(hash, spelling.charCodeAt(i));
      this.#lengths.set(hash, (this.#lengths.get(hash) ?? new Set<number>()).add(spelling.length));
    }
  }

  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#spellings.size === 0) return spans;
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
      hash = roll(hash, text.charCodeAt(i));
      const start = i + 1 - SHORTEST_COPY;
      const lengths = start < 0 ? undefined : this.#lengths.get(hash);
      if (!lengths) continue;
      for (const length of lengths) {
        const end = start + length;
        if (end <= text.length && this.#spellings.has(text.slice(start, end))) spans.push({ start, end });
      }
    }
    return spans;
  }
}

/** Eight shifts of four bits push a character out of 32, so the hash covers exactly the last eight. */
function roll(hash: number, code: number): number {
  return (hash << 4) ^ code;
}

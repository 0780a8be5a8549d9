import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Entry } from '../../snapshots/export/entries.ts';
import { pageOf } from '../../snapshots/layout.ts';
import { remembered } from '../../support/remembered.ts';

/** The entries of one page, as compressed runs of lines. Plain data. */
export interface SpooledPage {
  readonly page: number;
  readonly runs: readonly Uint8Array[];
  /** Of the entries, once they are unpacked. */
  readonly characters: number;
}

interface OpenPage {
  readonly runs: Uint8Array[];
  characters: number;
  waiting: string;
}

/** As far as deflate looks back. */
const RUN_CHARACTERS = 32_768;

/** zlib's result may be a view of a much larger buffer, which it would keep alive. */
export const compressed = (text: string): Uint8Array => new Uint8Array(deflateRawSync(text, { level: 1 }));
export const decompressed = (bytes: Uint8Array): string => inflateRawSync(bytes).toString();

/**
 * Holds entries until all have been read, since kubectl lists objects by kind and not by XR. They stay in memory,
 * compressed, because they may still have copies of secrets.
 */
export class Spool {
  readonly #pages = new Map<number, OpenPage>();

  add(entry: Entry): void {
    const page = remembered(this.#pages, pageOf(entry), (): OpenPage => ({ runs: [], characters: 0, waiting: '' }));
    const { json, ...rest } = entry;
    page.waiting += `${JSON.stringify(rest)}\t${json}\n`;
    page.characters += json.length;
    if (page.waiting.length >= RUN_CHARACTERS) close(page);
  }

  pages(): SpooledPage[] {
    for (const page of this.#pages.values()) close(page);
    return [...this.#pages].map(([page, { runs, characters }]) => ({ page, runs, characters }));
  }
}

function close(page: OpenPage): void {
  if (page.waiting !== '') page.runs.push(compressed(page.waiting));
  page.waiting = '';
}

export function entriesIn({ runs }: SpooledPage): Entry[] {
  return runs
    .flatMap((run) => decompressed(run).slice(0, -1).split('\n'))
    .map((line) => {
      const tab = line.indexOf('\t');
      return { ...(JSON.parse(line.slice(0, tab)) as Entry), json: line.slice(tab + 1) };
    });
}

import { clipped } from '../../support/text.ts';
import type { Plan } from '../plan.ts';
import type { Cause } from '../report.ts';
import { editedFile } from './hunks.ts';
import { fieldNamesIn } from './named-fields.ts';

/** A hunk as a report shows it, with the names of the fields that it reads. Masked. */
export interface QuotedHunk {
  readonly id: string;
  readonly cause: Omit<Cause, 'reads'>;
  readonly fieldNames: readonly string[];
}

const LINES_OF_A_SIDE = 8;
const MAX_WIDTH = 240;
const CONTEXT_CHARACTERS = 40;

/** Each file is masked whole, because a few lines alone do not show that they are in a Secret. */
export function quoteHunks(plan: Plan, files: readonly string[]): QuotedHunk[] {
  return files.flatMap((file) => {
    const { base = [], head = [], hunks } = editedFile(plan, file);
    const [was = [], now = []] = [base, head].map((lines) => plan.masker.source(lines.join('\n')).split('\n'));
    return hunks.map((hunk): QuotedHunk => {
      const [removed, added] = [was.slice(hunk.base.start, hunk.base.end), now.slice(hunk.head.start, hunk.head.end)];
      // A setting is often a value under a key, which alone would say little.
      const above = now.slice(Math.max(hunk.head.start - 1, 0), hunk.head.start).filter((text) => text.trim() !== '');
      const show = shower([...above, ...removed, ...added], removed[0], added[0]);
      const cause = {
        file: plan.masker.name(file),
        line: Math.max(Math.min(hunk.head.start + 1, head.length - 1), 1),
        ...(head.length === 0 && { isFileRemoved: true as const }),
        diff: [...show(' ', above), ...show('-', removed), ...show('+', added)],
      };
      return { id: hunk.id, cause, fieldNames: [...fieldNamesIn(plan, hunk)] };
    });
  });
}

/** Gives lines without the indentation that they share. Long ones start near where the first two differ. */
function shower(all: readonly string[], was = '', now = ''): (mark: string, lines: readonly string[]) => string[] {
  const indent = all.reduce((least, text) => Math.min(least, text.trim() === '' ? least : text.search(/\S/)), Infinity);
  let shared = 0;
  while (shared < was.length && was[shared] === now[shared]) shared++;
  const isLong = shared > indent + MAX_WIDTH - CONTEXT_CHARACTERS;
  return (mark, lines) => {
    const kept = lines.at(-1) === '' && lines.length > 1 ? lines.slice(0, -1) : lines;
    const shown = kept.slice(0, LINES_OF_A_SIDE).map((text, index) => {
      const rest =
        isLong && index === 0 && mark !== ' ' ? `…${text.slice(shared - CONTEXT_CHARACTERS)}` : text.slice(indent);
      return mark + clipped(rest, MAX_WIDTH);
    });
    return kept.length > shown.length ? [...shown, `${mark}… and ${kept.length - shown.length} more`] : shown;
  };
}

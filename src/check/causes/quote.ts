import { MASK, type Masker } from '../../secrets/masker.ts';
import { groupBy } from '../../support/group-by.ts';
import { clipped } from '../../support/text.ts';
import type { Evidence } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { Cause } from '../report.ts';
import { editedFile, type Hunk, hunksIn } from './hunks.ts';
import { fieldNamesIn } from './named-fields.ts';
import type { HunkRange, SecretLine } from './suspects.ts';

/** A hunk as a report shows it, with the names of the fields that it reads. Masked. */
export interface QuotedHunk {
  readonly id: string;
  readonly cause: Omit<Cause, 'reads'>;
  readonly fieldNames: readonly string[];
}

const LINES_OF_A_SIDE = 8;
const MAX_WIDTH = 240;
const CONTEXT_CHARACTERS = 40;

const SIDES = ['base', 'head'] as const;

/** The lines of these hunks that hold what only a run showed to be secret, such as a value that went into a Secret. */
function secretLinesIn(plan: Plan, hunks: readonly Hunk[], masker: () => Masker): SecretLine[] {
  return hunks.flatMap((hunk) =>
    SIDES.flatMap((side) => {
      const { file } = hunk;
      const first = Math.max(hunk[side].start - 1, 0);
      const lines =
        editedFile(plan, file)[side]?.slice(first, Math.min(hunk[side].end, first + LINES_OF_A_SIDE + 2)) ?? [];
      const [byRun, byPlan] = [masker(), plan.masker].map((each) => each.source(lines.join('\n')).split('\n'));
      return (byRun ?? []).flatMap((text, offset) =>
        text === byPlan?.[offset] ? [] : { side, file, index: first + offset, text },
      );
    }),
  );
}

/** A file is masked whole, because a few lines alone do not show that they are in a Secret. */
function maskedLines(plan: Plan, file: string, side: SecretLine['side'], secret: readonly SecretLine[]): string[] {
  const real = editedFile(plan, file)[side] ?? [];
  const lines = plan.masker.source(real.join('\n')).split('\n');
  for (const { index, text } of secret.filter((line) => line.side === side))
    lines[index] = lines[index] === real[index] ? text : text.replace(/\S.*/, MASK);
  return lines;
}

export function quoteHunks(plan: Plan, files: readonly string[], secretLines: readonly SecretLine[]): QuotedHunk[] {
  const secretByFile = groupBy(secretLines, ({ file }) => file);
  return files.flatMap((file) => {
    const { head = [], hunks } = editedFile(plan, file);
    const [was = [], now = []] = SIDES.map((side) => maskedLines(plan, file, side, secretByFile.get(file) ?? []));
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

/** What a case must leave so that the edits which it read can be quoted. */
export function quotingEvidence(
  plan: Plan,
  ranges: readonly HunkRange[],
  masker: () => Masker,
): Pick<Evidence, 'editedFiles' | 'secretLines'> {
  return {
    editedFiles: ranges.map(({ file }) => file),
    secretLines: secretLinesIn(plan, hunksIn(plan, ranges), masker),
  };
}

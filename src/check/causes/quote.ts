import { MASK, type Masker } from '../../secrets/masker.ts';
import { groupBy } from '../../support/group-by.ts';
import { clipped } from '../../support/text.ts';
import type { Evidence } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { Cause } from '../report.ts';
import { editedFile, type Hunk, hunksIn } from './hunks.ts';
import { fieldNamesIn } from './named-fields.ts';
import { MAX_LINES_SPLIT } from './split-edit.ts';
import type { HunkRange, SecretLine } from './suspects.ts';

/** The first lines of one side of a hunk, and how many it has. */
interface Excerpt {
  readonly lines: readonly string[];
  readonly count: number;
}

/** What a report needs to show a hunk, with the names of the fields that it reads. Masked. */
export interface QuotedHunk extends Pick<Cause, 'file' | 'line' | 'isFileRemoved'> {
  readonly id: string;
  /** The id of the hunk before it, if no unchanged line is between them. */
  readonly follows?: string | undefined;
  readonly above: readonly string[];
  readonly removed: Excerpt;
  readonly added: Excerpt;
  readonly fieldNames: readonly string[];
}

const LINES_OF_A_SIDE = 8;
const MAX_WIDTH = 240;
const CONTEXT_CHARACTERS = 40;

const SIDES = ['base', 'head'] as const;

/** The lines of these hunks that hold what only a run showed to be secret, such as a value that went into a Secret. */
function secretLinesIn(plan: Plan, hunks: readonly Hunk[], masker: () => Masker): SecretLine[] {
  return [...new Map(hunks.map(({ edit, file }) => [edit, file]))].flatMap(([edit, file]) =>
    SIDES.flatMap((side) => {
      const first = Math.max(edit[side].start - 1, 0);
      const lines =
        editedFile(plan, file)[side]?.slice(first, Math.min(edit[side].end, first + MAX_LINES_SPLIT + 1)) ?? [];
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
    return hunks.map((hunk, index): QuotedHunk => {
      const previous = hunks[index - 1];
      const follows = previous?.edit === hunk.edit ? previous.id : undefined;
      // A setting is often a value under a key, which alone would say little.
      const above = follows ? [] : now.slice(Math.max(hunk.head.start - 1, 0), hunk.head.start);
      return {
        id: hunk.id,
        follows,
        file: plan.masker.name(file),
        line: Math.max(Math.min(hunk.head.start + 1, head.length - 1), 1),
        ...(head.length === 0 && { isFileRemoved: true }),
        above: above.filter((text) => text.trim() !== ''),
        removed: excerptOf(was.slice(hunk.base.start, hunk.base.end)),
        added: excerptOf(now.slice(hunk.head.start, hunk.head.end)),
        fieldNames: [...fieldNamesIn(plan, hunk)],
      };
    });
  });
}

function excerptOf(all: readonly string[]): Excerpt {
  const count = all.at(-1) === '' && all.length > 1 ? all.length - 1 : all.length;
  return { lines: all.slice(0, Math.min(count, LINES_OF_A_SIDE)), count };
}

const joined = (excerpts: readonly Excerpt[]): Excerpt => ({
  lines: excerpts.flatMap(({ lines }) => lines).slice(0, LINES_OF_A_SIDE),
  count: excerpts.reduce((sum, { count }) => sum + count, 0),
});

/** Hunks that follow each other, as one diff without the indentation that its lines share. */
export function diffOf(hunks: readonly QuotedHunk[]): string[] {
  const above = hunks[0]?.above ?? [];
  const [removed, added] = [joined(hunks.map((hunk) => hunk.removed)), joined(hunks.map((hunk) => hunk.added))];
  const written = [...above, ...removed.lines, ...added.lines].filter((text) => text.trim() !== '');
  const indent = Math.min(...written.map((text) => text.search(/\S/)));
  // Long lines start near where the first two differ.
  const [[was = ''], [now = '']] = [removed.lines, added.lines];
  let shared = 0;
  while (shared < was.length && was[shared] === now[shared]) shared++;
  const isLong = shared > indent + MAX_WIDTH - CONTEXT_CHARACTERS;
  const show = (mark: string, { lines, count }: Excerpt): string[] => {
    const shown = lines.map((text, index) => {
      const rest =
        isLong && index === 0 && mark !== ' ' ? `…${text.slice(shared - CONTEXT_CHARACTERS)}` : text.slice(indent);
      return mark + clipped(rest, MAX_WIDTH);
    });
    return count > shown.length ? [...shown, `${mark}… and ${count - shown.length} more`] : shown;
  };
  return [...show(' ', excerptOf(above)), ...show('-', removed), ...show('+', added)];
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

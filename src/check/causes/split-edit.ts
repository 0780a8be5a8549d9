import { type Edit, editsBetween, type Lines, lengthOf, rewriteOf } from '../../diff/lines.ts';

/** An edit with more lines than this on a side is a rewrite, and stays whole. */
export const MAX_LINES_SPLIT = 60;
/** More lines than this that only come or only go are taken for one block. */
const MAX_LONE_LINES = 4;

/** How a line starts, up to the end of its first word: `size`, `- name`, `{{- if` or `{{- $class`. */
const LEAD = /^\W*[\w./-]*/;
const DOCUMENT_START = /^\s*---\s*$/;

/**
 * Splits an edit where its lines may have nothing to do with each other, so that each part can be undone by itself.
 * A removed and an added line that start alike are one part. A wrong guess only costs runs, since those tell what matters.
 */
export function splitEdit(edit: Edit, base: readonly string[], head: readonly string[]): Edit[] {
  if (Math.max(lengthOf(edit.base), lengthOf(edit.head)) > MAX_LINES_SPLIT) return [edit];
  const [was, now] = [base.slice(edit.base.start, edit.base.end), head.slice(edit.head.start, edit.head.end)];
  const unlike = editsBetween(was.map(leadOf), now.map(leadOf)) ?? [rewriteOf(was, now)];

  const parts: Edit[] = [];
  let [onBase, onHead] = [0, 0];
  const take = (removed: number, added: number): void => {
    parts.push({
      base: linesFrom(edit.base.start + onBase, removed),
      head: linesFrom(edit.head.start + onHead, added),
    });
    onBase += removed;
    onHead += added;
  };
  for (const gap of unlike) {
    while (onBase < gap.base.start) take(1, 1);
    if (lengthOf(gap.base) === 1 && lengthOf(gap.head) === 1) take(1, 1);
    for (const length of blockLengths(was.slice(onBase, gap.base.end))) take(length, 0);
    for (const length of blockLengths(now.slice(onHead, gap.head.end))) take(0, length);
  }
  while (onBase < was.length) take(1, 1);
  return parts;
}

const leadOf = (line: string): string => LEAD.exec(line.trim())?.[0] ?? '';

const linesFrom = (start: number, length: number): Lines => ({ start, end: start + length });

function blockLengths(lines: readonly string[]): number[] {
  const starts = lines.flatMap((line, index) => (index === 0 || DOCUMENT_START.test(line) ? index : []));
  return starts.flatMap((start, index) => {
    const length = (starts[index + 1] ?? lines.length) - start;
    return length > MAX_LONE_LINES ? length : Array.from({ length }, () => 1);
  });
}

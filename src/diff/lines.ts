import { diffArrays } from 'diff';

/** Past this, a text counts as rewritten, which keeps the comparison quick. */
const MAX_CHANGED_LINES = 2000;

/** Lines from `start` up to but not including `end`, counted from 0. */
export interface Lines {
  readonly start: number;
  readonly end: number;
}

/** Changed lines with no unchanged one between them. One side may have none. */
export type Edit = Readonly<Record<'base' | 'head', Lines>>;

export const lengthOf = ({ start, end }: Lines): number => end - start;

/** The edit that replaces every line. */
export const rewriteOf = (base: readonly string[], head: readonly string[]): Edit => ({
  base: { start: 0, end: base.length },
  head: { start: 0, end: head.length },
});

/** In the order of the lines. Nothing if the text is rewritten. */
export function editsBetween(base: string[], head: string[]): Edit[] | undefined {
  const parts = diffArrays(base, head, { maxEditLength: MAX_CHANGED_LINES });
  if (parts === undefined) return undefined;
  const edits: Edit[] = [];
  let [onBase, onHead, isInEdit] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    const isChanged = added || removed;
    const begun = isChanged && isInEdit ? edits.pop() : undefined;
    const [baseStart, headStart] = begun ? [begun.base.start, begun.head.start] : [onBase, onHead];
    if (!added) onBase += count;
    if (!removed) onHead += count;
    if (isChanged) edits.push({ base: { start: baseStart, end: onBase }, head: { start: headStart, end: onHead } });
    isInEdit = isChanged;
  }
  return edits;
}

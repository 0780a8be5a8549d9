import { textOf } from '../code/yaml-lines.ts';
import { includesText } from '../ui/words.ts';
import { linesIn, type Row } from './rows.ts';

const CONTEXT_ROWS = 2;
const MIN_FOLDED_ROWS = 3;

/** Rows that are hidden until asked for. `start` is the place of the first among all rows. */
export interface Fold {
  readonly kind: 'fold';
  readonly start: number;
  readonly rows: readonly Row[];
}

const isHeading = (row: Row): boolean =>
  row.kind === 'parent' || row.kind === 'forces' || (row.kind === 'same' && row.line.indent === '');

/** Folds unchanged rows that are far from any change or match. `opened` has the starts of folds to leave open. */
export function folded(rows: readonly Row[], search: string, opened: readonly number[]): (Row | Fold)[] {
  const isFound = (row: Row): boolean =>
    search !== '' && linesIn(row).some((line) => includesText(textOf(line), search));
  const needsContext = rows.map((row) => row.kind === 'change' || isFound(row));
  const isNear = (index: number): boolean =>
    needsContext.slice(Math.max(index - CONTEXT_ROWS, 0), index + CONTEXT_ROWS + 1).includes(true);

  const runs: { start: number; isHidden: boolean; rows: Row[] }[] = [];
  for (const [index, row] of rows.entries()) {
    const isHidden = !isHeading(row) && !isNear(index);
    const last = runs.at(-1);
    if (last?.isHidden === isHidden) last.rows.push(row);
    else runs.push({ start: index, isHidden, rows: [row] });
  }
  return runs.flatMap<Row | Fold>(({ start, isHidden, rows: run }) =>
    isHidden && run.length >= MIN_FOLDED_ROWS && !opened.includes(start) ? { kind: 'fold', start, rows: run } : run,
  );
}

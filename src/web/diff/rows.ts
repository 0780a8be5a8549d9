import { diffArrays } from 'diff';
import type { FieldChange, Json } from '../api/types.ts';
import { fieldLines, textLine, textOf, type YamlLine } from '../code/yaml-lines.ts';

type Mark = '+' | '-' | ' ';

interface Cell {
  readonly mark: Mark;
  readonly line: YamlLine;
}

/** A line on either side or both. `parent` is the path that the lines below it are in, and `forces` marks the field above it. */
export type Row =
  | { readonly kind: 'parent'; readonly path: string }
  | { readonly kind: 'forces' }
  | { readonly kind: 'same'; readonly line: YamlLine }
  | { readonly kind: 'change'; readonly before?: YamlLine; readonly after?: YamlLine };

const MAX_LINE_EDITS = 500;
const MASK = '[secret]';

/** A plain key with any `[0]` or `[name=x]` after it, or a key that needs brackets. */
const LAST_SEGMENT = /(?:(?:^|\.)([^.[\]]+)|\[([^[\]=]*\.[^[\]=]*)\])((?:\[(?:\d+|[^[\]]*=[^[\]]*)\])*)$/;

/** Changed fields as the rows of a diff, under the paths of their parents. */
export function rowsOf(fields: readonly FieldChange[], replacing: readonly string[] = []): Row[] {
  let lastParent = '';
  return fields.flatMap((field) => {
    const { parent, key } = splitPath(field.path);
    const heading: Row[] = parent === lastParent ? [] : [{ kind: 'parent', path: parent }];
    lastParent = parent;
    const forces = replacing.some((path) => isWithin(field.path, path) || isWithin(path, field.path));
    const mark: Row[] = forces ? [{ kind: 'forces' }] : [];
    return [...heading, ...paired(cellsOf(`${key}:`, field)), ...mark];
  });
}

const isWithin = (path: string, outer: string): boolean =>
  path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

function splitPath(path: string): { parent: string; key: string } {
  const match = LAST_SEGMENT.exec(path);
  if (!match) return { parent: '', key: path };
  const [, plain, bracketed = '', selectors = ''] = match;
  return { parent: path.slice(0, match.index), key: (plain ?? bracketed) + selectors };
}

function cellsOf(key: string, { before, after, lines, maskedItems }: FieldChange): Cell[] {
  if (lines?.length && typeof before === 'string') {
    return [{ mark: ' ', line: { indent: '', key, value: '|' } }, ...textCells(before, lines)];
  }
  const linesOf = (value: Json | undefined): YamlLine[] => (value === undefined ? [] : fieldLines(key, value));
  const [was, now] = [linesOf(before), linesOf(after)];
  if (was.length === 0 || now.length === 0) return replaced(was, now);
  const hidden = [...secretLines(was, maskedItems?.before), ...secretLines(now, maskedItems?.after)];
  // A secret that changed is masked alike on both sides, and must still show as a change. Where nothing says which
  // secret that is, as in a check of an earlier release, it may be any.
  return comparedCells(was, now, hidden) ?? comparedCells(was, now, was.filter(isMasked)) ?? replaced(was, now);
}

const isMasked = ({ value }: YamlLine): boolean => value.includes(MASK);

/** The masked lines of some items of a list. */
function secretLines(lines: readonly YamlLine[], items: readonly number[] = []): YamlLine[] {
  const paths = new Set(items.map((index) => `[${index}]`));
  let item = '';
  return lines.filter((line) => {
    item = line.path ?? item;
    return paths.has(item) && isMasked(line);
  });
}

/** Gives undefined if it finds no difference, or too many. The `differing` lines are equal to no other. */
function comparedCells(before: YamlLine[], after: YamlLine[], differing: readonly YamlLine[]): Cell[] | undefined {
  const unequal = new Set(differing);
  const comparator = (left: YamlLine, right: YamlLine): boolean =>
    textOf(left) === textOf(right) && !unequal.has(left) && !unequal.has(right);
  const parts = diffArrays(before, after, { comparator, maxEditLength: MAX_LINE_EDITS });
  if (!parts?.some(({ added, removed }) => added || removed)) return undefined;
  return parts.flatMap(({ added, removed, value }) => marked(added ? '+' : removed ? '-' : ' ', value));
}

const replaced = (before: YamlLine[], after: YamlLine[]): Cell[] => [...marked('-', before), ...marked('+', after)];

/** The service's hunks, which know of changes that masking hides, with the old text between them. */
function textCells(before: string, hunks: readonly string[]): Cell[] {
  const old = before.replace(/\n$/, '').split('\n');
  const unchanged = (start: number, end?: number): Cell[] =>
    old.slice(start, end).map((text) => ({ mark: ' ', line: textLine(text) }));
  let position = 0;
  const cells = hunks.flatMap((text): Cell[] => {
    const header = /^@@ -(\d+),(\d+)/.exec(text);
    if (!header) {
      const [mark] = text;
      const isLine = mark === '+' || mark === '-' || mark === ' ';
      return [isLine ? { mark, line: textLine(text.slice(1)) } : { mark: ' ', line: textLine(text) }];
    }
    const start = Number(header[1]) - 1;
    const between = unchanged(position, start);
    position = start + Number(header[2]);
    return between;
  });
  return before === '' ? cells : [...cells, ...unchanged(position)];
}

const marked = (mark: Mark, lines: readonly YamlLine[]): Cell[] => lines.map((line) => ({ mark, line }));

/** Sets each removed line beside the line that takes its place. */
function paired(cells: readonly Cell[]): Row[] {
  const rows: Row[] = [];
  let unpaired = 0;
  for (const { mark, line } of cells) {
    const waiting = rows[unpaired];
    if (mark === '-') rows.push({ kind: 'change', before: line });
    else if (mark === '+' && waiting) rows[unpaired++] = { ...waiting, kind: 'change', after: line };
    else unpaired = rows.push(mark === '+' ? { kind: 'change', after: line } : { kind: 'same', line });
  }
  return rows;
}

export function linesIn(row: Row): YamlLine[] {
  if (row.kind === 'parent' || row.kind === 'forces') return [];
  return row.kind === 'same' ? [row.line] : [row.before, row.after].filter((line) => line !== undefined);
}

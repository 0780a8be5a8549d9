import type { Position } from './location.ts';

const CONTEXT_LINES = 2;

/** The lines around a position, numbered, with a caret under its column. */
export function excerptOf(text: string, { line, column }: Position): string | undefined {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/, line + CONTEXT_LINES);
  if (line > lines.length) return undefined;
  if (lines.length > line && lines.at(-1) === '') lines.pop();
  const width = String(lines.length).length;
  const first = Math.max(line - CONTEXT_LINES, 1);
  return lines
    .slice(first - 1)
    .flatMap((source, offset) => {
      const number = first + offset;
      const row = `${number === line ? '>' : ' '} ${String(number).padStart(width)} | ${source}`.trimEnd();
      if (number !== line || column === undefined) return [row];
      return [row, `  ${' '.repeat(width)} | ${source.slice(0, column - 1).replaceAll(/[^\t]/g, ' ')}^`];
    })
    .join('\n');
}

import { groupBy } from './group-by.ts';

export function indented(text: string, spaces: number): string {
  return text.replaceAll(/^(?=.)/gm, ' '.repeat(spaces));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${String(count).replaceAll(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

/** `a`, `a and b`, `a, b and c`, or past a limit `a, b, c and 4 more`. */
export function listed(items: readonly string[], limit = 3): string {
  const shown = items.length > limit + 1 ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

/** Such as `lines 4-7, 12`. */
export function describeLines(lines: readonly number[]): string {
  const stretches = groupBy(lines.entries(), ([index, line]) => line - index).values();
  const ranges = [...stretches].map((stretch) => [...new Set([stretch[0]?.[1], stretch.at(-1)?.[1]])].join('-'));
  return `${lines.length > 1 ? 'lines' : 'line'} ${ranges.join(', ')}`;
}

export function clipped(text: string, width: number): string {
  return (text.length > width ? `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, '')}…` : text).toWellFormed();
}

/** A message without the names and numbers that it quotes. */
export function withoutQuoted(message: string): string {
  return message.replaceAll(/"(?:[^"\\]|\\.)*"|\d+/g, '');
}

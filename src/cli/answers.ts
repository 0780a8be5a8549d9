import { printable } from '../reports/terminal.ts';
import { messageOf } from '../support/errors.ts';
import { EXIT_CODES } from './check/flags.ts';
import { print, printAside } from './output.ts';

/** What to print. Text alone means success. */
export type Answer = string | { readonly text: string; readonly exitCode: number };

/** Prints what an action says or throws, and gives the exit code. */
export async function reported(action: () => Promise<Answer>): Promise<number> {
  try {
    const answer = await action();
    const { text, exitCode } = typeof answer === 'string' ? { text: answer, exitCode: 0 } : answer;
    print(`${printable(text)}\n`);
    return exitCode;
  } catch (error) {
    printAside(`crosscheck: ${printable(messageOf(error))}\n`);
    return EXIT_CODES['could-not-run'];
  }
}

/** Rows whose cells line up. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { diagnosticText } from '../reports/diagnostic-text.ts';
import { inertText } from '../reports/runner-commands.ts';
import { type Paint, painter } from '../reports/terminal.ts';

export function paintFor(stream: NodeJS.WriteStream): Paint {
  return painter(stream.isTTY && stream.hasColors());
}

/** All that commands print goes through these two, so that a CI runner obeys none of it. */
export function print(text: string): void {
  process.stdout.write(inertText(text));
}

export function printAside(text: string): void {
  process.stderr.write(inertText(text));
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    printAside(`crosscheck: ${diagnosticText(diagnostic, paintFor(process.stderr))}\n`);
  }
}

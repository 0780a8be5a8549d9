import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { formatLocation } from '../support/location.ts';
import { indented } from '../support/text.ts';
import { type Paint, printable } from './terminal.ts';

export function placeOf({ file, line, column }: Diagnostic): string | undefined {
  return file === undefined || line === undefined ? file : formatLocation({ file, line, column });
}

export function diagnosticText(diagnostic: Diagnostic, paint: Paint): string {
  const { severity, code, message, excerpt, fix } = diagnostic;
  const place = placeOf(diagnostic);
  return [
    `${paint(severity === 'error' ? 'red' : 'yellow', `${severity}:`)} ${printable(message)} ${paint('dim', `[${code}]`)}`,
    place && `  at ${paint('cyan', printable(place))}`,
    excerpt && paint('dim', indented(printable(excerpt), 2)),
    fix && `  ${paint('bold', 'fix:')} ${indented(printable(fix), 4).trimStart()}`,
  ]
    .filter(Boolean)
    .join('\n');
}

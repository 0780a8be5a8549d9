import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { formatLocation } from '../support/location.ts';
import { indented } from '../support/text.ts';
import { type Paint, printable } from './terminal.ts';

export function placeOf({ file, line, column }: Diagnostic): string | undefined {
  return file === undefined || line === undefined ? file : formatLocation({ file, line, column });
}

/** The first line of a message, which can stand alone. */
export const leadOf = ({ message }: Diagnostic): string => message.trim().split('\n', 1).join('');

export function diagnosticText(diagnostic: Diagnostic, paint: Paint): string {
  const { severity, code, message, excerpt, fix } = diagnostic;
  const place = placeOf(diagnostic);
  const [lead = '', ...below] = printable(message).split('\n');
  return [
    `${paint(severity === 'error' ? 'red' : 'yellow', `${severity}:`)} ${lead} ${paint('dim', `[${code}]`)}`,
    indented(below.join('\n'), 2),
    place && `  at ${paint('cyan', printable(place))}`,
    excerpt && paint('dim', indented(printable(excerpt), 2)),
    fix && `  ${paint('bold', 'fix:')} ${indented(printable(fix), 4).trimStart()}`,
  ]
    .filter(Boolean)
    .join('\n');
}

import { withoutQuoted } from '../../support/text.ts';
import { xrNameIn } from '../case-ids.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { CheckDiagnostic } from '../report.ts';

/** An error that the change brings, as a trace follows it. */
export interface Failure {
  readonly diagnostic: CheckDiagnostic;
  /** Stays the same while lines move. */
  readonly exact: string;
  /** Equal for XRs that meet it at one place, whatever names it quotes. */
  readonly shape: string;
}

export function failuresOf({ report: { id, diagnostics } }: CaseOutcome): Failure[] {
  return diagnostics
    .filter(({ severity, preexisting }) => severity === 'error' && !preexisting)
    .map((diagnostic) => {
      const { code, message, file, line } = diagnostic;
      const exact = `${code} ${message.replaceAll(/(?<=:|line |column )\d+/g, '')}`;
      return { diagnostic, exact, shape: `${file}:${line} ${withoutQuoted(exact.replaceAll(xrNameIn(id), ''))}` };
    });
}

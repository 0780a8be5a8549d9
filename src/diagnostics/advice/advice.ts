import type { StepRun } from '../../engine/pipeline/trace.ts';
import type { FaultyCode } from '../../functions/function.ts';
import type { Location } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** An error of Go, KCL, a function or Kubernetes, in the author's terms. */
export interface Advice {
  /** One sentence. It becomes part of the message, so it has no positions and no guesses. */
  readonly cause: string;
  /** Code to paste goes on lines of its own, indented by two spaces. */
  readonly fix: string;
  /** Where the mistake is, if upstream only notices it elsewhere. */
  readonly location?: Location | undefined;
}

export interface CodeContext {
  readonly run: StepRun;
  readonly code: FaultyCode;
}

/** A kind of error, by upstream's words. It is given the pattern's groups, and may decline. */
export type Reading<Context> = readonly [
  pattern: RegExp,
  advise: (groups: readonly string[], context: Context) => Advice | undefined,
];

/** The advice of the first reading that fits. */
export function adviceFor<Context>(
  readings: readonly Reading<Context>[],
  message: string,
  context: Context,
): Advice | undefined {
  for (const [pattern, advise] of readings) {
    const groups = pattern.exec(message)?.slice(1);
    const advice = groups && advise(groups, context);
    if (advice) return advice;
  }
  return undefined;
}

/** Programs match on upstream's words, so those stay in the message, below the cause. A fix that it has already is kept. */
export function advised(diagnostic: Diagnostic, advice: Advice | undefined): Diagnostic {
  if (advice === undefined) return diagnostic;
  const { cause, fix, location } = advice;
  return { ...diagnostic, message: `${cause}\n${diagnostic.message}`, fix: diagnostic.fix ?? fix, ...location };
}

export const BAD_PATTERN: Advice = {
  cause: 'This is not a regular expression that Go accepts.',
  fix: 'Check its brackets. Go has no look-ahead or back-references.',
};

const CHOICES_LISTED = 12;

export function meantOr(written: string, candidates: Iterable<string>, otherwise: string): string {
  const meant = nearMiss(written, candidates);
  return meant === undefined ? otherwise : `Did you mean "${meant}"?`;
}

export function choiceAmong(written: string, choices: readonly string[]): string {
  const all = listed(choices, CHOICES_LISTED);
  const fromAll = choices.length > 1 ? `Use one of ${all}.` : `Use ${all}.`;
  // A version or a size that is one digit off is another value, and no slip of the finger.
  const withoutDigits = (word: string): string => word.replaceAll(/\d/g, '');
  return meantOr(
    written,
    choices.filter((choice) => withoutDigits(choice) !== withoutDigits(written)),
    fromAll,
  );
}

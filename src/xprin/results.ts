import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { groupBy } from '../support/group-by.ts';
import { type Location, POSITIONS, type QuotedPosition } from '../support/location.ts';
import { counted, listed } from '../support/text.ts';

/** Plain data, with secrets masked. A test passed if it has neither problems nor a gap. */
export interface TestResult extends Location {
  readonly name: string;
  readonly problems: readonly (Location & {
    readonly message: string;
    readonly positions?: readonly QuotedPosition[];
  })[];
  /** Why it was not run, or not wholly. */
  readonly gap?: string;
}

export interface SuiteResults {
  readonly head: readonly TestResult[];
  /** Empty if all of the head's passed. */
  readonly base: readonly TestResult[];
}

export interface TestCounts {
  readonly passed: number;
  readonly failed: number;
  readonly notRun: number;
}

export const NO_SUITES: SuiteResults = { head: [], base: [] };

const wasNotRun = ({ problems, gap }: TestResult): boolean => problems.length === 0 && gap !== undefined;

export function countTests(results: readonly TestResult[]): TestCounts {
  const failed = results.filter(({ problems }) => problems.length > 0).length;
  const notRun = results.filter(wasNotRun).length;
  return { passed: results.length - failed - notRun, failed, notRun };
}

export function describeTests({ passed, failed, notRun }: TestCounts): string {
  const parts = [
    `${passed} passed`,
    ...(failed > 0 ? [`${failed} failed`] : []),
    ...(notRun > 0 ? [`${notRun} not run`] : []),
  ];
  return `xprin tests: ${parts.join(', ')}.`;
}

/** An error for each problem, and a warning for each reason not to run. */
export function diagnoseTests(results: readonly TestResult[]): Diagnostic[] {
  const failures = results.flatMap(({ name, problems }) =>
    problems.map(
      ({ message, positions = [], ...at }): Diagnostic => ({
        code: 'assertion-failed',
        severity: 'error',
        message: `Test "${name}" of ${at.file}: ${message}`,
        ...at,
        [POSITIONS]: [{ text: ` of ${at.file}:` }, ...positions],
      }),
    ),
  );
  const gaps = [...groupBy(results.filter(wasNotRun), ({ gap }) => gap)].map(
    ([gap, tests]): Diagnostic => ({
      code: 'test-not-run',
      severity: 'warning',
      message: `No result for ${counted(tests.length, 'xprin test')} (${listed(tests.map(({ name }) => `"${name}"`))}): ${gap}`,
      file: tests[0]?.file,
      line: tests[0]?.line,
    }),
  );
  return [...failures, ...gaps];
}

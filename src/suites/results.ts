import { CHANGE_EITHER, testFix } from '../diagnostics/advice/tests.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { groupBy } from '../support/group-by.ts';
import { type Location, POSITIONS, type QuotedPosition } from '../support/location.ts';
import { counted, listed } from '../support/text.ts';

const KINDS = { crosscheck: 'Tests', xprin: 'xprin tests', composition: 'Composition tests' };

/** Plain data, with secrets masked. A test passed if it has neither problems nor a gap. */
export interface TestResult extends Location {
  /** Whose kind of test it is. */
  readonly tool: keyof typeof KINDS;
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

export const NO_SUITES: SuiteResults = { head: [], base: [] };

const wasNotRun = ({ problems, gap }: TestResult): boolean => problems.length === 0 && gap !== undefined;

/** A sentence for each kind of test, with its counts. */
export function describeTests(results: readonly TestResult[]): string[] {
  return [...groupBy(results, ({ tool }) => tool)].map(([tool, tests]) => {
    const failed = tests.filter(({ problems }) => problems.length > 0).length;
    const notRun = tests.filter(wasNotRun).length;
    const parts = [
      `${tests.length - failed - notRun} passed`,
      ...(failed > 0 ? [`${failed} failed`] : []),
      ...(notRun > 0 ? [`${notRun} not run`] : []),
    ];
    return `${KINDS[tool]}: ${parts.join(', ')}.`;
  });
}

/** An error for each problem, and a warning for each reason not to run. */
export function diagnoseTests(results: readonly TestResult[]): Diagnostic[] {
  const failures = results.flatMap(({ tool, name, problems }) =>
    problems.map(
      ({ message, positions = [], ...at }): Diagnostic => ({
        code: 'assertion-failed',
        severity: 'error',
        message: `Test "${name}" of ${at.file}: ${message}`,
        fix: tool === 'crosscheck' ? testFix(message) : CHANGE_EITHER,
        ...at,
        [POSITIONS]: [{ text: ` of ${at.file}:` }, ...positions],
      }),
    ),
  );
  const gaps = [...groupBy(results.filter(wasNotRun), ({ gap }) => gap)].map(
    ([gap, tests]): Diagnostic => ({
      code: 'test-not-run',
      severity: 'warning',
      message: `No result for ${counted(tests.length, `${tests[0]?.tool} test`)} (${listed(tests.map(({ name }) => `"${name}"`))}): ${gap}`,
      file: tests[0]?.file,
      line: tests[0]?.line,
    }),
  );
  return [...failures, ...gaps];
}

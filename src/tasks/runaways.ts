import type { Obstacle } from '../check/case/attempt.ts';
import type { Heading, KnownObstacles } from '../check/case/run-case.ts';
import type { CaseOutcome } from '../check/outcome.ts';
import type { CheckDiagnostic } from '../check/report.ts';
import type { TaskError } from '../sandbox/errors.ts';

/** How each side of a case was stopped. At least one was. */
export interface Runaway {
  readonly base?: TaskError | undefined;
  readonly head?: TaskError | undefined;
}

/** Once this many cases of a Composition have hit a limit, its other cases are not waited for. */
const TOLERATED = 2;

export class Runaways {
  readonly #byComposition = new Map<string | undefined, Runaway[]>();

  add({ composition }: Heading, runaway: Runaway): void {
    this.#byComposition.set(composition, [...(this.#byComposition.get(composition) ?? []), runaway]);
  }

  /** What a case is taken to do, once enough others of its Composition have done it. */
  expectedOf({ composition }: Heading): Runaway | undefined {
    return this.#byComposition.get(composition)?.[TOLERATED - 1];
  }
}

export const NOT_RUN = 'Not run, because other XRs of its Composition failed. ';

export function obstaclesOf(heading: Heading, { base, head }: Runaway, preamble: string): KnownObstacles {
  const obstacle = (error: TaskError | undefined): Obstacle | undefined =>
    error && { status: 'failed', diagnostics: [diagnosticOf(heading, error, preamble)] };
  return { base: obstacle(base), head: obstacle(head) };
}

/** Needs no sandbox, so it is also the last resort. */
export function stoppedCase(heading: Heading, error: TaskError, preamble: string): CaseOutcome {
  const diagnostics = [diagnosticOf(heading, error, preamble)];
  return {
    report: { ...heading, status: 'failed', changes: [], composite: [], diagnostics },
    signatures: [],
    concerns: [],
    reads: [],
    updates: [],
  };
}

function diagnosticOf({ file, line }: Heading, { code, message, fix }: TaskError, preamble: string): CheckDiagnostic {
  return { code, severity: 'error', message: preamble + message, fix, file, line };
}

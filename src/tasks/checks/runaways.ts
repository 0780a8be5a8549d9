import type { Heading } from '../../check/case/heading.ts';
import type { Obstacle } from '../../check/case/run/attempt.ts';
import type { KnownObstacles } from '../../check/case/run-case.ts';
import { NO_EVIDENCE } from '../../check/evidence.ts';
import type { CaseOutcome, SearchResult } from '../../check/outcome.ts';
import type { CheckDiagnostic } from '../../check/report.ts';
import type { Survey } from '../../check/survey/report.ts';
import type { TaskError } from '../../sandbox/errors.ts';
import { remembered } from '../../support/remembered.ts';
import type { TargetRef } from './search-tasks.ts';

/** How each side of a case was stopped. At least one was. */
export interface Runaway {
  readonly base?: TaskError | undefined;
  readonly head?: TaskError | undefined;
}

/** Once this many cases of a Composition have been stopped, its other cases get only a brief try. */
const WAITED_FOR = 2;
/** After this many, they get none, so that a fleet of runaways is refused quickly. */
const TRIED = 12;
/** The part of the time limit that a brief try gets. A sound case needs far less. */
export const BRIEF_SHARE = 0.1;

/** The cases of a check that have passed a limit. */
export class Runaways {
  readonly #byComposition = new Map<string | undefined, Runaway[]>();

  add({ composition }: Heading, runaway: Runaway): void {
    remembered(this.#byComposition, composition, () => []).push(runaway);
  }

  /** What a case is taken to do unless a brief try ends. Nothing while it gets the whole limit. */
  expectedOf({ composition }: Heading): Runaway | undefined {
    return this.#byComposition.get(composition)?.[WAITED_FOR - 1];
  }

  isWorthTrying({ composition }: Heading): boolean {
    return (this.#byComposition.get(composition)?.length ?? 0) < TRIED;
  }
}

export const NOT_RUN = 'Not run to its end, because other XRs of its Composition were stopped. ';

export function obstaclesOf(heading: Heading, { base, head }: Runaway, preamble: string): KnownObstacles {
  const obstacle = (error: TaskError | undefined): Obstacle | undefined =>
    error && { status: 'failed', diagnostics: [diagnosticOf(heading, error, preamble)] };
  return { base: obstacle(base), head: obstacle(head) };
}

/** The outcome of a case whose head was stopped. It is made without running anything. */
export function stoppedCase(heading: Heading, error: TaskError, preamble: string): CaseOutcome {
  const diagnostics = [diagnosticOf(heading, error, preamble)];
  return {
    report: { ...heading, status: 'failed', changes: [], composite: [], diagnostics },
    signatures: [],
    concerns: [],
    evidence: NO_EVIDENCE,
    updates: [],
  };
}

export function stoppedSearch({ label, digest }: Omit<TargetRef, 'index'>, { code }: TaskError): SearchResult {
  const summary = `The search for XRs of "${label}" passed a limit (${code}), so only its real XRs are checked.`;
  return { cases: [], evidence: NO_EVIDENCE, concerns: [{ reason: 'unread', summary, digest }] };
}

export function stoppedSurvey(composition: Pick<Survey, 'name' | 'file' | 'line'>, { message }: TaskError): Survey {
  return {
    ...composition,
    examples: 0,
    lines: [],
    branches: [],
    failures: [],
    gaps: [message],
    nested: [],
    written: [],
  };
}

function diagnosticOf({ file, line }: Heading, { code, message, fix }: TaskError, preamble: string): CheckDiagnostic {
  return { code, severity: 'error', message: preamble + message, fix, file, line };
}

import { inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import { RUN, type StepRun, type StepTrace } from '../../engine/trace.ts';
import type { Origin } from '../../functions/origin.ts';
import { type Branch, type Coverage, NO_COVERAGE } from '../../languages/coverage.ts';
import { remembered } from '../../support/remembered.ts';
import { type Place, placeOf } from './places.ts';

/** A line of code, or a branch on one, and whether a run reached it. */
export interface Point extends Place {
  readonly kind: Branch<Origin>['kind'] | 'line';
  readonly origin: Origin;
  /** What an XR does that takes the branch, such as `looks up "large"`. A line has none. */
  readonly branch: string | undefined;
  /** Undefined where the run says nothing either way. */
  readonly reached: boolean | undefined;
  /** No XR can reach it, as nothing refers to it. */
  readonly isDead: boolean;
}

const MAX_CODE_LENGTH = 100;

const coverages = new WeakMap<StepRun, Coverage<Origin>>();

/** The same in every run of one revision. */
export function idOf({
  file,
  line,
  inString,
  branch = '',
}: Omit<Place, 'lastLine'> & Partial<Pick<Point, 'branch'>>): string {
  return `${file}:${line}:${inString?.line ?? ''} ${branch}`;
}

export function coverageOfRun(run: StepRun): Coverage<Origin> {
  return remembered(coverages, run, () => inspectionOf(run)?.coverage() ?? NO_COVERAGE);
}

/** Those of a step's template, program or patches. */
export function pointsInCode(run: StepRun): Point[] {
  const { lines, branches } = coverageOfRun(run);
  return [
    ...lines.map(({ at: origin, ran: reached, isDead = false }): Point => {
      return { ...placeOf(run.step, origin), kind: 'line', origin, branch: undefined, reached, isDead };
    }),
    ...branches.map((branch) => pointOf(run.step, branch)),
  ];
}

/** Those of the CEL conditions that a step evaluated. */
export function pointsInConditions({ notes, [RUN]: { step } }: StepTrace): Point[] {
  return notes.flatMap((note) => {
    if (note.kind !== 'condition' && note.kind !== 'step-condition') return [];
    const at = note.kind === 'condition' ? note.origin : { path: [] };
    const code = note.expression.trim();
    // One that reads only composed resources waits for them, and says nothing of which XRs get what.
    const kind = note.kind === 'step-condition' || /\b(composite|context)\b/.test(code) ? 'comparison' : 'condition';
    const { file, line } = note.kind === 'condition' ? placeOf(step, at) : step.locate(['if']);
    const lastLine = line + (code.includes('\n') ? code.split('\n').length : 0);
    return [true, false].map((outcome) => ({
      ...pointOf(step, { kind, at, end: at, code, outcome, taken: outcome === note.holds }),
      file,
      line,
      lastLine,
    }));
  });
}

export function pointsOf(record: StepTrace): Point[] {
  return [...pointsInCode(record[RUN]), ...pointsInConditions(record)];
}

function pointOf(step: Step, branch: Branch<Origin>): Point {
  const { kind, at: origin, end, taken: reached } = branch;
  const [first, last] = [placeOf(step, origin), placeOf(step, end)];
  const lastLine = Math.max(first.lastLine, last.lastLine);
  // Its first line alone does not tell whether a longer branch has changed.
  const inString = first.inString && { ...first.inString, ...(last !== first && { text: '' }) };
  return { ...first, lastLine, inString, kind, origin, branch: describe(branch), reached, isDead: false };
}

function describe({ kind, code: written, outcome }: Branch<Origin>): string {
  const whole = written.replaceAll(/\s*\n\s*/g, ' ');
  const code = whole.length > MAX_CODE_LENGTH ? `${whole.slice(0, MAX_CODE_LENGTH).replace(/\S*$/, '')}…` : whole;
  if (outcome !== undefined) return `makes ${code} ${outcome}`;
  return `${kind === 'entry' ? 'looks up' : kind === 'variable' ? 'uses' : 'needs'} ${code}`;
}

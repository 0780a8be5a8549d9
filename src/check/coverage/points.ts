import { inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import type { Script } from '../../engine/pipeline/step-scripts.ts';
import { RUN, type StepRun, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { Origin } from '../../functions/origin.ts';
import { type Coverage, NO_COVERAGE, type Part } from '../../languages/coverage.ts';
import type { Codebase } from '../../languages/outline/codebase.ts';
import { type Demand, linesAndConditionsOf } from '../../languages/outline/demands.ts';
import { remembered } from '../../support/remembered.ts';
import { type Place, placeOf } from './places.ts';
import { type ProgramTrace, traceOf } from './programs/program-code.ts';

/** A line of a step's code, or a branch on one, in the user's files. All runs of that step share the object. */
export interface Point extends Place {
  /** See `idOf`. */
  readonly id: string;
  readonly kind: Part<Origin>['kind'];
  readonly origin: Origin;
  /** What an XR does that takes the branch, such as `looks up "large"`. A line has none. */
  readonly branch: string | undefined;
  readonly conditions: Part<Origin>['conditions'];
  readonly needs: Part<Origin>['needs'];
  /** No XR can reach it, as nothing refers to it. */
  readonly isDead: boolean;
  /** See `Demand`. */
  readonly refuses?: boolean;
}

/** Whether a run reached each point. Undefined where it says nothing either way. */
export type Reached = readonly (readonly [Point, boolean | undefined])[];

const MAX_CODE_LENGTH = 100;

const ofParts = new WeakMap<Step, WeakMap<Part<Origin>, Point>>();
const ofCodebases = new WeakMap<Codebase, readonly (readonly [Point, Demand])[]>();
const ofConditions = new WeakMap<Step, Map<string, Point>>();

/** The same in every process, and for the points of all steps that share a file. */
export function idOf({
  file,
  line,
  inString,
  branch = '',
}: Omit<Place, 'lastLine'> & Partial<Pick<Point, 'branch'>>): string {
  return `${file}:${line}:${inString?.line ?? ''} ${branch}`;
}

export const coverageOfRun = (run: StepRun): Coverage<Origin> => inspectionOf(run)?.coverage() ?? NO_COVERAGE;

/** Of a step's template, program or patches. */
export function reachedInCode(run: StepRun): Reached {
  const trace = traceOf(run);
  if (trace) return pointsOf(run.step, trace).map(([point, demand]) => [point, demand.isMetBy(trace.traced)]);
  const known = remembered(ofParts, run.step, () => new WeakMap<Part<Origin>, Point>());
  const locate = (part: Part<Origin>): Point => pointOf(part, placeOf(run.step, part.at), placeOf(run.step, part.end));
  return Array.from(coverageOfRun(run).reached, ([part, reached]) => [remembered(known, part, locate), reached]);
}

/** Of the CEL conditions that a step evaluated. */
export function reachedInConditions({ notes, [RUN]: { step } }: StepTrace): Reached {
  return notes.flatMap((note) => {
    if (note.kind !== 'condition' && note.kind !== 'step-condition') return [];
    const at = note.kind === 'condition' ? note.origin : { path: [] };
    const locate = (outcome: boolean): Point => {
      const code = note.expression.trim();
      // One that reads only composed resources waits for them, and says nothing of which XRs get what.
      const kind = note.kind === 'step-condition' || /\b(composite|context)\b/.test(code) ? 'comparison' : 'condition';
      const { file, line } = note.kind === 'condition' ? placeOf(step, at) : step.locate(['if']);
      const place = { file, line, lastLine: line + (code.includes('\n') ? code.split('\n').length : 0) };
      return pointOf({ kind, at, end: at, code, outcome }, place, place);
    };
    const known = remembered(ofConditions, step, () => new Map<string, Point>());
    return [true, false].map(
      (outcome) =>
        [
          remembered(known, JSON.stringify([at, note.expression, outcome]), () => locate(outcome)),
          outcome === note.holds,
        ] as const,
    );
  });
}

export function reachedBy(record: StepTrace): Reached {
  return [...reachedInCode(record[RUN]), ...reachedInConditions(record)];
}

function pointsOf(step: Step, { codebase, scripts }: ProgramTrace): readonly (readonly [Point, Demand])[] {
  return remembered(ofCodebases, codebase, () =>
    [...codebase.files.keys()].flatMap((file) =>
      linesAndConditionsOf(codebase, file).map(
        (demand) => [pointInProgram(step, scripts.get(file) ?? file, demand), demand] as const,
      ),
    ),
  );
}

/** For the code of a real function, which is in one of its files or in a script of the step. */
export function pointInProgram(step: Step, where: string | Script, demand: Demand): Point {
  const { kind, line, code, outcome, refuses } = demand;
  const at = { ...(typeof where === 'string' ? { file: where } : { path: where.path }), position: { line, column: 1 } };
  const place = placeOf(step, at);
  return { ...pointOf({ kind, at, end: at, code, outcome }, place, place), refuses };
}

function pointOf(part: Part<Origin>, first: Place, last: Place): Point {
  const { kind, at: origin, conditions, needs, isDead = false } = part;
  // Its first line alone does not tell whether a longer branch has changed.
  const inString = first.inString && { ...first.inString, ...(last !== first && { text: '' }) };
  const place = { file: first.file, line: first.line, lastLine: Math.max(first.lastLine, last.lastLine), inString };
  const branch = kind === 'line' ? undefined : describe(part);
  return { ...place, id: idOf({ ...place, branch }), kind, origin, branch, conditions, needs, isDead };
}

function describe({ kind, code: written = '', outcome }: Part<Origin>): string {
  const whole = written.replaceAll(/\s*\n\s*/g, ' ');
  const code = whole.length > MAX_CODE_LENGTH ? `${whole.slice(0, MAX_CODE_LENGTH).replace(/\S*$/, '')}…` : whole;
  if (outcome !== undefined) return `makes ${code} ${outcome}`;
  return `${kind === 'entry' ? 'looks up' : kind === 'variable' ? 'uses' : 'needs'} ${code}`;
}

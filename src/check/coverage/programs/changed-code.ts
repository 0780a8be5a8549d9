import type { Step } from '../../../engine/composition.ts';
import type { StepRun } from '../../../engine/pipeline/trace.ts';
import { changedTokens } from '../../../languages/outline/changed-tokens.ts';
import type { Codebase } from '../../../languages/outline/codebase.ts';
import { type Demand, demandsOf } from '../../../languages/outline/demands.ts';
import { movedConditions } from '../../../languages/outline/moved-conditions.ts';
import { Outline, type Range } from '../../../languages/outline/outline.ts';
import { languageOf, type Token } from '../../../languages/outline/tokens.ts';
import { isInPackage } from '../../../repository/packages/package-contents.ts';
import type { Revision } from '../../../repository/revision.ts';
import { remembered } from '../../../support/remembered.ts';
import { counterpartOf } from '../../changed-lines.ts';
import type { Reading } from '../../evidence.ts';
import { generatedBy } from '../../findings/sources/generated-models.ts';
import type { Plan } from '../../plan.ts';
import { type Point, pointInProgram, type Reached } from '../points.ts';
import { counterpartOfScript } from './counterpart-script.ts';
import { type ProgramTrace, traceOf } from './program-code.ts';

type SideName = Reading['side'];
type Demands = readonly (readonly [Point, Demand])[];

const known = new WeakMap<Plan, Record<SideName, WeakMap<Codebase, Demands>>>();
/** A revision belongs to one plan, and so has one other side. */
const functionsByRevision = new WeakMap<Revision, ReadonlySet<string>>();

/** The changed code of a real function, by whether a run reached it. Nothing if the run was not traced. */
export function changedInProgram(plan: Plan, side: SideName, run: StepRun): Reached | undefined {
  const { head, base } = plan;
  const trace = traceOf(run);
  if (trace === undefined || base === undefined) return trace && [];
  const { file } = run.step.locate();
  // No XR depends on a new Composition yet.
  if (side === 'head' && !isInPackage(file) && counterpartOf(head, base, file) === undefined) return [];
  const ofSide = remembered(
    known,
    plan,
    (): Record<SideName, WeakMap<Codebase, Demands>> => ({ base: new WeakMap(), head: new WeakMap() }),
  )[side];
  const [own, other] = side === 'head' ? [head, base] : [base, head];
  const demands = remembered(ofSide, trace.codebase, () => demandsIn(run.step, trace, side, own, other));
  return demands.map(([point, demand]) => [point, demand.isMetBy(trace.traced)]);
}

function demandsIn(
  step: Step,
  { codebase, scripts }: ProgramTrace,
  side: SideName,
  own: Revision,
  other: Revision,
): Demands {
  const isGenerated = generatedBy([own]);
  return [...codebase.files].flatMap(([file, text]) => {
    const script = scripts.get(file);
    if (script && isInPackage(step.locate().file)) return [];
    const counterpart = script
      ? counterpartOfScript(step, script, own, other)
      : (counterpartOf(own, other, file) ?? '');
    if (counterpart === text || isGenerated(file)) return [];
    const ours = withoutMoved(codebase.outlineOf(file), functionsInEditedFiles(other, own));
    const otherOutline = new Outline(counterpart, codebase.language);
    const theirs = withoutMoved(otherOutline, functionsInEditedFiles(own, other));
    const changed = side === 'head' ? changedTokens(theirs, ours) : changedTokens(ours, theirs);
    for (const token of movedConditions(codebase.outlineOf(file), otherOutline)) changed.add(token);
    return demandsOf(codebase, file, changed).map(
      (demand) => [pointInProgram(step, script ?? file, demand), demand] as const,
    );
  });
}

const functionsOf = ({ definitions }: Outline): Range[] => definitions.filter(({ isFunction }) => isFunction);

/** A function that the other side has too, if elsewhere, is no change. */
function withoutMoved(outline: Outline, elsewhere: ReadonlySet<string>): Token[] {
  const moved = functionsOf(outline).filter((range) => elsewhere.has(outline.codeOf(range)));
  const tokens = new Set(moved.flatMap(({ from, to }) => outline.tokens.slice(from, to)));
  return outline.tokens.filter((token) => !tokens.has(token));
}

function functionsInEditedFiles(revision: Revision, other: Revision): ReadonlySet<string> {
  return remembered(functionsByRevision, revision, () => {
    const isGenerated = generatedBy([revision]);
    const outlines = [...revision.bundle].flatMap(([file, text]) => {
      const language = languageOf(file);
      return language && other.bundle.get(file) !== text && !isGenerated(file) ? new Outline(text, language) : [];
    });
    return new Set(outlines.flatMap((outline) => functionsOf(outline).map((range) => outline.codeOf(range))));
  });
}

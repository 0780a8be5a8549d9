import { type Failure, RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import { reconcile } from '../../engine/reconcile/reconcile.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { Origin } from '../../functions/origin.ts';
import { linesOf, NO_COVERAGE } from '../../languages/coverage.ts';
import { without } from '../../manifests/json.ts';
import { POSITIONS } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import { causesOfFailure, isSameLine } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { diagnosticOfFailure } from '../failure.ts';
import { asideOf, inspectionOf } from '../inspect.ts';
import { asMocked, describeField, mockAdvice, ofNestedXr } from '../mocks/advice.ts';
import { type Judge, MockExperiment } from '../mocks/experiment.ts';
import { hintsInStep } from '../mocks/hints.ts';
import { type MadeUp, NEEDED_OUTPUTS } from '../mocks/made-up.ts';
import { mockedPaths } from '../mocks/mocked-paths.ts';

/** A reconcile that failed, in the outermost XR or in a nested one. */
export interface Stop {
  readonly settlement: Settlement;
  readonly live: LiveComposite;
  readonly failure: Failure;
  readonly run: StepRun | undefined;
  /** Where in the step's code or patches. */
  readonly origin: Origin | undefined;
}

/**
 * Says why a settlement failed, if it did. It is the warning `missing-mock` if the XR settles once the mock provider
 * reports other values, or more of them. Otherwise it is the failure that is left with the best values found.
 * It is an error only if a cluster would fail too.
 */
export function diagnoseFailedSettlement(settlement: Settlement): Promise<Diagnostic | undefined> {
  return diagnoseWith(new MockExperiment(settlement));
}

/** The outputs with which a settlement that failed gets furthest. */
export async function outputsNeededBy(settlement: Settlement): Promise<readonly MadeUp[]> {
  const experiment = new MockExperiment(settlement);
  await diagnoseWith(experiment);
  return experiment.substitutes;
}

async function diagnoseWith(experiment: MockExperiment): Promise<Diagnostic | undefined> {
  const settlement = experiment.current;
  const first = stopOf(settlement);
  if (first === undefined) return undefined;
  if (first.failure.kind !== 'failed' || (await failsWithoutMocks(first))) return diagnosticOf(first);

  let isAbsent: boolean | undefined;
  for (let stop: Stop | undefined = first; stop && isCertain(stop, first); stop = stopOf(experiment.current)) {
    const { live, run, origin } = stop;
    const causes = run && causesOfFailure(run, mockedPaths(live, stop.settlement));
    const absent = causes?.supplies.map((supply) => asMocked(supply, live)) ?? [];
    // No mock can set the status of a nested XR, so the experiment on the step alone has to do.
    if (causes?.isCured && ofNestedXr(absent, live)) return missingMock(stop, absent, true);
    const judge = judgeOf(stop);
    const isSupplied = await experiment.supply(absent, judge);
    isAbsent ??= isSupplied;
    if (isSupplied || (await experiment.vary(run && origin ? hintsInStep(run, origin) : [], judge))) continue;
    return stop === first ? diagnosticOf(first) : behindMocks(stop, experiment.substitutes);
  }
  return missingMock(first, experiment.substitutes, isAbsent === true);
}

export function stopOf(settlement: Settlement): Stop | undefined {
  for (const live of compositesIn(settlement.live)) {
    const { failure, trace } = live.lastPass.reconciliation;
    const origin = trace.at(-1)?.notes.findLast((note) => note.kind === 'failure')?.origin;
    if (failure) return { settlement, live, failure, run: failure[RUN], origin };
  }
  return undefined;
}

/** Whether a new XR fails in the same way in its first reconcile, when there is nothing yet to mock. */
async function failsWithoutMocks({ settlement, live, failure }: Stop): Promise<boolean> {
  if (live !== settlement.live) return false;
  const { input } = live.lastPass;
  if (input.observed.length === 0) return true;
  const runtime = settlement.setup.world.runtimeOf(input.composition);
  const asNew = await reconcile({ ...input, composite: without(input.composite, 'status'), observed: [] }, runtime);
  return asNew.failure?.message === failure.message;
}

/** A trial may get as far as something that Crosscheck cannot evaluate, or a resource that it was not given. */
function isCertain(stop: Stop, first: Stop): boolean {
  const unmetAt = ({ live }: Stop): number =>
    live.lastPass.reconciliation.trace.flatMap(({ unmet = [] }) => unmet).length;
  return stop.failure.kind === 'failed' && unmetAt(stop) <= unmetAt(first);
}

function judgeOf(stop: Stop): Judge {
  return (trial) => {
    const next = stopOf(trial);
    const progress = next ? compareProgress(next, stop) : 1;
    if (progress < 0) return 'worse';
    return progress > 0 && !skipsFaultyLine(trial, stop) ? 'gone' : 'same';
  };
}

/** Positive if `left` got further than `right` before it failed. */
export function compareProgress(left: Stop, right: Stop): number {
  const [lefts = [], rights = []] = [left, right].map(({ settlement, failure, run }) => [
    settlement.passes.length,
    failure.step ?? Number.MAX_SAFE_INTEGER,
    // A template's output is read after all of its lines have run.
    run && asideOf(run, 'invalid-output') ? 1 : 0,
    failure.location?.line ?? 0,
    failure.location?.column ?? 0,
  ]);
  return lefts.map((value, index) => value - (rights[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/** A value that steers the code around a faulty line does not mend that line, unless it is there to refuse values. */
export function skipsFaultyLine({ passes }: Settlement, { live, failure, run, origin }: Stop): boolean {
  if (run === undefined || origin?.position === undefined) return false;
  const text = inspectionOf(run)?.code.split('\n')[origin.position.line - 1] ?? '';
  if (failure.message.includes('error calling fail: ') || /\bassert\b/.test(text)) return false;
  const reaches = (other: StepRun): boolean =>
    linesOf(inspectionOf(other)?.coverage() ?? NO_COVERAGE, { ran: true }).some((line) => isSameLine(line, origin));
  const reruns = passes
    .filter(({ prefix }) => prefix === live.lastPass.prefix)
    .flatMap(({ reconciliation }) => reconciliation.trace.map((record) => record[RUN]));
  return reaches(run) && !reruns.findLast((other) => other.step === run.step && reaches(other));
}

function diagnosticOf({ live, failure }: Stop): Diagnostic {
  const severity = failure.kind === 'failed' ? 'error' : 'warning';
  return inNestedXr(live, { ...diagnosticOfFailure(failure, live.lastPass), severity });
}

function behindMocks(stop: Stop, substitutes: readonly MadeUp[]): Diagnostic {
  const diagnostic = diagnosticOf(stop);
  const note = `To get this far, Crosscheck tried values of its own for ${listed(substitutes.map(describeField))}. If those are the cause, give real ones under "mocks" in crosscheck.yaml.`;
  return { ...diagnostic, fix: diagnostic.fix === undefined ? note : `${diagnostic.fix}\n${note}` };
}

function missingMock(stop: Stop, values: readonly MadeUp[], isAbsent: boolean): Diagnostic {
  const { live, failure, run } = stop;
  const subject = run ? `Step "${run.step.name}"` : 'The reconcile';
  const fields = listed(values.map(describeField));
  return inNestedXr(live, {
    code: 'missing-mock',
    severity: 'warning',
    message: isAbsent
      ? `${subject} needs ${fields}, which a provider may report but Crosscheck's mock does not.`
      : `${subject} fails on ${fields}, which Crosscheck made up: ${failure.message}`,
    fix: mockAdvice(values, live),
    ...failure.location,
    [NEEDED_OUTPUTS]: values,
    [POSITIONS]: isAbsent ? [] : failure[POSITIONS],
  });
}

function inNestedXr({ lastPass: { prefix } }: LiveComposite, diagnostic: Diagnostic): Diagnostic {
  if (prefix === '') return diagnostic;
  return { ...diagnostic, message: `in the nested XR "${prefix.slice(0, -1)}": ${diagnostic.message}` };
}

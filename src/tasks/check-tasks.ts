import { bareHeading, type Heading } from '../check/case/heading.ts';
import { contextOf, Side } from '../check/case/run/side.ts';
import { type KnownObstacles, runCase } from '../check/case/run-case.ts';
import { type Evidence, joinEvidence } from '../check/evidence.ts';
import { type BundleFindings, bundleFindings } from '../check/findings/findings.ts';
import { type ListedDocument, listDocuments } from '../check/listing.ts';
import type { CaseOutcome, SearchResult } from '../check/outcome.ts';
import { type CheckInput, type Plan, planCheck } from '../check/plan.ts';
import { isWorthSearching, targetsOf } from '../check/search/targets.ts';
import { conclude } from '../check/verdict/conclude.ts';
import { failureOf } from '../diagnostics/failure.ts';
import type { Failure } from '../engine/trace.ts';
import type { TaskHost } from '../sandbox/protocol.ts';
import type { SuiteResults } from '../suites/results.ts';
import { InputError } from '../support/errors.ts';
import { limitOutput } from './output-limits.ts';
import { type PackedReport, packReport } from './packed-report.ts';

/** A process keeps the plans of the last checks that it worked on, so the files cross over only once. */
export interface CheckRef {
  readonly id: string;
  readonly input?: CheckInput;
}

/** It has neither field if the process lacks the plan. Ask again, with the input. */
export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: Failure;
}

const PLANS_KEPT = 2;
const plans = new Map<string, Plan>();

async function withPlan<Value>(
  { id, input }: CheckRef,
  work: (plan: Plan) => Value | Promise<Value>,
): Promise<Answer<Value>> {
  try {
    const plan = plans.get(id) ?? (input && (await planCheck(input)));
    if (plan === undefined) return {};
    // Moved to the end, so that small checks between its slices do not push out the plan of a large one.
    plans.delete(id);
    plans.set(id, plan);
    for (const old of [...plans.keys()].slice(0, -PLANS_KEPT)) plans.delete(old);
    return { value: await work(plan) };
  } catch (error) {
    if (error instanceof InputError) return { failure: failureOf(error) };
    throw error;
  }
}

export function findCasesTask(check: CheckRef): Promise<Answer<Heading[]>> {
  return withPlan(check, ({ pairs }) => pairs.map(bareHeading));
}

export function listDocumentsTask(check: CheckRef): Promise<Answer<ListedDocument[]>> {
  return withPlan(check, listDocuments);
}

export interface MeasuredOutcome {
  readonly outcome: CaseOutcome;
  /** As JSON text. */
  readonly characters: number;
}

/** Reports each outcome as it comes, so that a case which kills the process can be named. */
export function runCasesTask(
  check: CheckRef & { readonly indexes: readonly number[]; readonly known?: KnownObstacles },
  { callEndpoint, download, report }: TaskHost<MeasuredOutcome>,
): Promise<Answer<true>> {
  return withPlan(check, async (plan) => {
    for (const pair of check.indexes.flatMap((index) => plan.pairs[index] ?? [])) {
      const outcome = await plan.downloads.complete(download, () => runCase(plan, pair, callEndpoint, check.known));
      const characters = JSON.stringify(outcome).length;
      limitOutput(characters);
      await report({ outcome, characters });
    }
    return true as const;
  });
}

/** Runs only the base of a case, to see whether that side passes a limit. */
export function tryBaseTask(
  check: CheckRef & { readonly index: number },
  { callEndpoint, download }: TaskHost,
): Promise<Answer<true>> {
  return withPlan(check, async (plan) => {
    const { base: revision } = plan;
    const pair = plan.pairs[check.index];
    const found = pair?.base;
    if (revision && pair && found) {
      await plan.downloads.complete(download, () =>
        new Side(contextOf(plan, pair, callEndpoint), revision, found).alone(true),
      );
    }
    return true as const;
  });
}

/** The Compositions to search, each with its index among the targets. Each slice is a list of outcomes as JSON. */
export function findTargetsTask(
  check: CheckRef & ({ readonly evidence: Evidence } | { readonly slices: readonly string[] }),
): Promise<Answer<[index: number, label: string][]>> {
  return withPlan(check, (plan) => {
    let evidence = 'evidence' in check ? check.evidence : undefined;
    const slices = 'slices' in check ? check.slices : [];
    return targetsOf(plan).flatMap((target, index): [number, string][] => {
      evidence ??= joinEvidence(outcomesIn(slices).map((outcome) => outcome.evidence));
      return isWorthSearching(target, evidence) ? [[index, plan.masker.name(target.label)]] : [];
    });
  });
}

const outcomesIn = (slices: readonly string[]): CaseOutcome[] =>
  slices.flatMap((slice) => JSON.parse(slice) as CaseOutcome[]);

/** Reports after each XR that it tries, which restarts the time limit. */
export function searchTask(
  check: CheckRef & { readonly index: number },
  { callEndpoint, download, report }: TaskHost<true>,
): Promise<Answer<SearchResult>> {
  return withPlan(check, async (plan) => {
    const target = targetsOf(plan)[check.index];
    if (target === undefined) throw new Error(`Composition ${check.index} is not among those to search`);
    const { search } = await import('../check/search/search.ts');
    const result = await plan.downloads.complete(download, () =>
      search(plan, target, { callEndpoint, onTrial: () => report(true) }),
    );
    limitOutput(JSON.stringify(result).length);
    return result;
  });
}

/** Reports after each test, which restarts the time limit. */
export function runSuitesTask(
  check: CheckRef,
  { callEndpoint, download, report }: TaskHost<true>,
): Promise<Answer<SuiteResults>> {
  return withPlan(check, async (plan) => {
    const { runSuites } = await import('../suites/run-suites.ts');
    return runSuites(plan, { callEndpoint, download, onTest: () => report(true) });
  });
}

export function findingsTask(
  check: CheckRef & { readonly evidence: Evidence; readonly suites: SuiteResults },
  { download }: TaskHost,
): Promise<Answer<BundleFindings>> {
  return withPlan(check, (plan) => bundleFindings(plan, check.evidence, check.suites, download));
}

/** Concludes a check for the service, whose own process never walks a report. Each slice is a list of outcomes as JSON. */
export function packReportTask(
  check: CheckRef & {
    readonly slices: readonly string[];
    readonly suites: SuiteResults;
    readonly searches: readonly SearchResult[];
  },
  { download }: TaskHost,
): Promise<Answer<PackedReport>> {
  return withPlan(check, async (plan) => {
    const outcomes = outcomesIn(check.slices);
    return packReport(
      await conclude(outcomes, (evidence) => bundleFindings(plan, evidence, check.suites, download), check.searches),
    );
  });
}

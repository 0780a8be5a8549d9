import { bareHeading, type Heading } from '../check/case/heading.ts';
import { withPackagedCompositions } from '../check/case/packages/written-xrs.ts';
import { contextOf, Side } from '../check/case/run/side.ts';
import { type KnownObstacles, runCase } from '../check/case/run-case.ts';
import type { Trace } from '../check/causes/situations.ts';
import type { Evidence } from '../check/evidence.ts';
import { type BundleFindings, bundleFindings } from '../check/findings/findings.ts';
import { type ListedDocument, listDocuments } from '../check/listing.ts';
import { loadedPair, withLiveResources } from '../check/live/resources.ts';
import type { CaseOutcome, SearchResult } from '../check/outcome.ts';
import { planFor } from '../check/plan.ts';
import { conclude } from '../check/verdict/conclude.ts';
import type { TaskHost } from '../sandbox/protocol.ts';
import type { SuiteResults } from '../suites/results.ts';
import { limitOutput } from './output-limits.ts';
import { type PackedReport, packReport } from './packed-report.ts';
import { type Answer, type CheckRef, outcomesIn, withPlan } from './plans.ts';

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
  { callEndpoint, download, readParts, report }: TaskHost<MeasuredOutcome>,
): Promise<Answer<true>> {
  return withPlan(check, async (plan) => {
    const pairs = check.indexes.flatMap((index) => plan.pairs[index] ?? []);
    for await (const pair of withLiveResources(pairs, readParts)) {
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
  { callEndpoint, download, readParts }: TaskHost,
): Promise<Answer<true>> {
  return withPlan(check, async (whole) => {
    const pair = await loadedPair(whole.pairs, check.index, readParts);
    const plan = planFor(whole, pair);
    await plan.downloads.complete(download, () => {
      const found = withPackagedCompositions(plan, pair)?.base;
      return plan.base && found && new Side(contextOf(plan, pair, callEndpoint), plan.base, found).alone(true);
    });
    return true as const;
  });
}

/** Reports after each test, which restarts the time limit. */
export function runSuitesTask(
  check: CheckRef,
  { callEndpoint, download, readParts, report }: TaskHost<true>,
): Promise<Answer<SuiteResults>> {
  return withPlan(check, async (plan) => {
    const { runSeparateTests } = await import('../check/tests/own-runs.ts');
    return runSeparateTests(plan, { callEndpoint, download, onTest: () => report(true) }, readParts);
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
    readonly traces: readonly Trace[];
  },
  { download }: TaskHost,
): Promise<Answer<PackedReport>> {
  return withPlan(check, async (plan) => {
    const outcomes = outcomesIn(check.slices);
    return packReport(
      await conclude(
        outcomes,
        (evidence) => bundleFindings(plan, evidence, check.suites, download),
        check.searches,
        check.traces,
      ),
    );
  });
}

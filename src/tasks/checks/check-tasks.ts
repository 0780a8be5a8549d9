import { bareHeading, type Heading } from '../../check/case/heading.ts';
import { withPackagedCompositions } from '../../check/case/packages/written-xrs.ts';
import { contextOf, Side } from '../../check/case/run/side.ts';
import { type KnownObstacles, runCase } from '../../check/case/run-case.ts';
import type { Trace } from '../../check/causes/situations.ts';
import type { Evidence } from '../../check/evidence.ts';
import { type BundleFindings, bundleFindings } from '../../check/findings/findings.ts';
import { type ListedDocument, listDocuments } from '../../check/listing.ts';
import { loadedPair, withLiveResources } from '../../check/live/resources.ts';
import type { SearchResult } from '../../check/outcome.ts';
import { planFor } from '../../check/plan.ts';
import { type Stamp, Stamps } from '../../check/reuse/stamps.ts';
import { conclude } from '../../check/verdict/conclude.ts';
import type { XrInputs } from '../../repository/xr-inputs.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import type { SuiteResults } from '../../suites/results.ts';
import { limitOutput } from '../output-limits.ts';
import { type PackedReport, packReport } from './packed-report.ts';
import { type Answer, type CheckRef, outcomesIn, withPlan } from './plans.ts';

export function findCasesTask(check: CheckRef): Promise<Answer<Heading[]>> {
  return withPlan(check, ({ pairs }) => pairs.map(bareHeading));
}

export function listDocumentsTask(check: CheckRef): Promise<Answer<ListedDocument[]>> {
  return withPlan(check, listDocuments);
}

/** An outcome as JSON text, which is also how it is measured and kept. */
export interface SentOutcome {
  readonly json: string;
  readonly stamp?: Stamp | undefined;
  /** Whether it may depend on a download, which its stamp does not cover. */
  readonly hasDownloads?: boolean;
}

export interface CaseOrders {
  readonly indexes: readonly number[];
  readonly known?: KnownObstacles | undefined;
  readonly wantsStamps?: boolean;
}

/** Reports each outcome as it comes, so that a case which kills the process can be named. */
export function runCasesTask(
  { indexes, known, wantsStamps, ...check }: CheckRef & CaseOrders,
  { callEndpoint, download, readParts, report }: TaskHost<SentOutcome>,
): Promise<Answer<true>> {
  return withPlan(check, async (plan) => {
    const stamps = wantsStamps && !known ? Stamps.of(plan) : undefined;
    const pairs = indexes.flatMap((index) => plan.pairs[index] ?? []);
    for await (const pair of withLiveResources(pairs, readParts)) {
      const inputs: XrInputs[] = [];
      const options = { known, onInputs: stamps && ((each: XrInputs) => inputs.push(each)) };
      const outcome = await plan.downloads.complete(download, () => runCase(plan, pair, callEndpoint, options));
      const json = JSON.stringify(outcome);
      limitOutput(json.length);
      await report({ json, stamp: stamps?.stamp(pair, outcome, inputs), hasDownloads: plan.downloads.hasAnswers });
    }
    return true as const;
  });
}

/** Null where no outcome of the check can be kept. */
export function nameStampsTask(check: CheckRef): Promise<Answer<string | null>> {
  return withPlan(check, (plan) => Stamps.of(plan)?.name ?? null);
}

export function matchStampsTask(check: CheckRef & { readonly stamps: readonly Stamp[] }): Promise<Answer<number[]>> {
  return withPlan(check, (plan) => Stamps.of(plan)?.match(check.stamps) ?? []);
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
    const { runSeparateTests } = await import('../../check/tests/own-runs.ts');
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

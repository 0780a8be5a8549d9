import { namesCase } from '../../config/globs.ts';
import { hasOwnRun, type Test } from '../../config/own-run.ts';
import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { mergePatch } from '../../manifests/json.ts';
import { displayName } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { Masker } from '../../secrets/masker.ts';
import type { PartReader } from '../../snapshots/open.ts';
import type { SuiteResults, TestResult } from '../../suites/results.ts';
import { runSuites } from '../../suites/run-suites.ts';
import type { SuiteHost } from '../../suites/suite-host.ts';
import type { Path } from '../../support/location.ts';
import { secretsOfRuns } from '../case/changes/secrets.ts';
import { withPackagedCompositions } from '../case/packages/written-xrs.ts';
import { contextOf, Side } from '../case/run/side.ts';
import { type Case, caseIn, casesOfXr } from '../cases.ts';
import { withLiveResources } from '../live/resources.ts';
import { type Plan, planFor } from '../plan.ts';
import { failedAssertions, inSettings, placeOfTest } from './assertions.ts';

/** One XR that a test is run on. */
interface Subject {
  readonly id: string;
  readonly names: readonly string[];
  readonly found: Case;
  /** As its cluster sees it. */
  readonly plan: Plan;
}

interface Outcome {
  readonly problems: readonly (readonly [path: Path, message: string])[];
  readonly gap?: string;
}

/** The tests that are no part of a case: the suites of other tools, and those of the settings that need a run of their own. */
export async function runSeparateTests(plan: Plan, host: SuiteHost, readParts: PartReader): Promise<SuiteResults> {
  const suites = await runSuites(plan, host);
  const results: TestResult[] = [];
  for (const [index, test] of (plan.head.config.tests ?? []).entries()) {
    if (!hasOwnRun(test)) continue;
    const outcomes: Outcome[] = [];
    for await (const subject of subjectsOf(test, index, plan, host, readParts)) {
      outcomes.push(await plan.downloads.complete(host.download, () => run(test, subject, host.callEndpoint)));
      await host.onTest?.();
    }
    const gap = outcomes.find((outcome) => outcome.gap)?.gap;
    const problems = outcomes.flatMap((outcome) => outcome.problems);
    // One that matches no case is reported with those that have no run of their own.
    if (outcomes.length === 0) continue;
    results.push({
      tool: 'crosscheck',
      name: test.name,
      ...placeOfTest(plan, [index]),
      problems: problems.map(([path, message]) => ({ ...placeOfTest(plan, [index, ...path]), message })),
      ...(gap && { gap }),
    });
  }
  return { ...suites, head: [...results, ...suites.head] };
}

async function* subjectsOf(
  { xr, cases, overrides }: Test,
  index: number,
  plan: Plan,
  { download }: SuiteHost,
  readParts: PartReader,
): AsyncGenerator<Subject> {
  const overridden = (manifest: Manifest): Manifest =>
    overrides ? { ...manifest, object: mergePatch(manifest.object, overrides) } : manifest;
  if (xr) {
    const written = overridden(inSettings(plan, [index, 'xr'], xr));
    const id = displayName(written.object);
    return yield* casesOfXr(plan.head, written).map((found) => ({ id, names: [id], found, plan }));
  }
  const matched = plan.pairs.filter(({ names }) => namesCase(cases, names));
  for await (const pair of withLiveResources(matched, readParts)) {
    const { id, names } = pair;
    const own = planFor(plan, pair);
    const head = await plan.downloads.complete(download, () => withPackagedCompositions(own, pair)?.head);
    if (head === undefined) continue;
    yield { id, names, found: overrides ? caseIn(own.head, { ...head, xr: overridden(head.xr) }) : head, plan: own };
  }
}

async function run(test: Test, { id, names, found, plan }: Subject, callEndpoint: EndpointCaller): Promise<Outcome> {
  const context = contextOf(plan, { names, base: undefined, head: found }, callEndpoint);
  const mocks = [...(context.mocks ?? []), ...(test.mocks ?? [])];
  const side = new Side({ ...context, mocks }, plan.head, found);
  const evaluation = await side.alone();
  const { settlement, obstacle } = evaluation;
  const diagnostics = await evaluation.diagnose();
  const masker = new Masker(secretsOfRuns(side.settlements, mocks), plan.masker);
  const name = masker.name(id);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => masker.text(message));
  const { fails } = test;
  if (obstacle?.status === 'unchecked')
    return { problems: [], gap: masker.text(obstacle.diagnostics[0]?.message ?? '') };
  if (fails !== undefined) {
    if (errors.some((message) => fails === true || message.includes(fails))) return { problems: [] };
    const instead = errors.length === 0 ? 'but it does not.' : `with "${fails}", but fails with: ${errors[0]}`;
    return { problems: [[['fails'], `${name} should fail${errors.length === 0 ? ',' : ''} ${instead}`]] };
  }
  if (settlement === undefined || errors.length > 0) return { problems: [[[], `${name} fails: ${errors[0]}`]] };
  const failed = await failedAssertions(test.assert ?? [], settlement, () => masker);
  return { problems: failed.map(([position, problem]) => [['assert', position], `for ${name}, ${problem}`]) };
}

import path from 'node:path/posix';
import { wantedBy } from '../config/globs.ts';
import type { Config } from '../config/schema.ts';
import type { EndpointCaller, FunctionSettings } from '../engine/function-settings.ts';
import { type Json, setOwn } from '../manifests/json.ts';
import { suitesIn } from '../repository/documents/xprin-suites.ts';
import type { Downloader } from '../repository/downloads.ts';
import type { Revision } from '../repository/revision.ts';
import type { Masker } from '../secrets/masker.ts';
import { REPOSITORY_PREFIX } from './expand.ts';
import type { SuiteResults, TestResult } from './results.ts';
import { TestRun } from './run-test.ts';
import { bundleWorkspace, type Workspace } from './workspace.ts';

/** The part of a check's plan that suites need. */
export interface SuitePlan {
  readonly head: Revision;
  readonly base: Revision | undefined;
  readonly rules: Config;
  readonly settings: FunctionSettings;
  readonly masker: Masker;
}

export interface SuiteHost {
  readonly callEndpoint: EndpointCaller;
  readonly download: Downloader;
  /** For the head. Without one, no hook runs. */
  readonly workspace?: Workspace;
  readonly onTest?: () => Promise<void>;
}

/** Runs the head's xprin suites. If any test does not pass, the base's run too, to tell old failures from new ones. */
export async function runSuites(plan: SuitePlan, host: SuiteHost): Promise<SuiteResults> {
  const head = await runRevision(plan, plan.head, host);
  const troubled = head.some(({ problems, gap }) => problems.length > 0 || gap !== undefined);
  return {
    head,
    base: plan.base && troubled ? await runRevision(plan, plan.base, { ...host, workspace: undefined }) : [],
  };
}

async function runRevision(
  plan: SuitePlan,
  { bundle, config, repository }: Revision,
  host: SuiteHost,
): Promise<TestResult[]> {
  const { callEndpoint, download, workspace = bundleWorkspace(bundle) } = host;
  const { settings, masker } = plan;
  const context = {
    workspace,
    repository,
    callers: { settings, callEndpoint },
    download,
    masker,
  };
  const repositories = (config.sources ?? [])
    .filter(({ source }) => source.startsWith(REPOSITORY_PREFIX))
    .map(
      ({ source, path: folder }) =>
        [source.slice(REPOSITORY_PREFIX.length), path.join(workspace.root, folder)] as const,
    );
  const isWanted = wantedBy([config, plan.rules]);

  const results: TestResult[] = [];
  for (const { file, tests, error } of suitesIn(bundle).filter((suite) => isWanted(suite.file))) {
    const at = { file, line: error?.location?.line ?? 1 };
    if (error)
      results.push({
        name: file,
        ...at,
        problems: [{ ...at, message: `the suite cannot be read: ${masker.text(error.message)}` }],
      });
    const earlier: Record<string, Json> = {};
    for (const test of tests) {
      const run = new TestRun(test, context, { Repositories: Object.fromEntries(repositories), Tests: { ...earlier } });
      results.push(await run.result());
      if (run.outputs) setOwn(earlier, test.id, { Outputs: run.outputs });
      await host.onTest?.();
    }
  }
  return results;
}

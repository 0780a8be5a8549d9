import path from 'node:path/posix';
import { wantedBy } from '../../config/globs.ts';
import { type Json, setOwn } from '../../manifests/json.ts';
import { suitesIn } from '../../repository/documents/xprin-suites.ts';
import type { Revision } from '../../repository/revision.ts';
import type { TestResult } from '../results.ts';
import type { SuiteHost, SuitePlan } from '../suite-host.ts';
import { REPOSITORY_PREFIX } from './expand.ts';
import { TestRun } from './run-test.ts';
import { bundleWorkspace } from './workspace.ts';

export async function runXprinSuites(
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
        tool: 'xprin',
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

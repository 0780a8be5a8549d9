import { wantedBy } from '../config/globs.ts';
import { suiteFolders } from '../repository/composition-tests/suite-folders.ts';
import type { Revision } from '../repository/revision.ts';
import { runCompositionTests } from './composition/run-tests.ts';
import type { SuiteResults, TestResult } from './results.ts';
import type { SuiteHost, SuitePlan } from './suite-host.ts';
import { runXprinSuites } from './xprin/run-suites.ts';

/** Runs the head's xprin suites and composition tests. If any test does not pass, the base's run too, to tell old failures from new ones. */
export async function runSuites(plan: SuitePlan, host: SuiteHost): Promise<SuiteResults> {
  const head = await runRevision(plan, plan.head, host);
  const troubled = head.some(({ problems, gap }) => problems.length > 0 || gap !== undefined);
  return {
    head,
    base: plan.base && troubled ? await runRevision(plan, plan.base, { ...host, workspace: undefined }) : [],
  };
}

async function runRevision(plan: SuitePlan, revision: Revision, host: SuiteHost): Promise<TestResult[]> {
  const results = await runXprinSuites(plan, revision, host);
  const isWanted = wantedBy([revision.config, plan.rules]);
  for (const folder of suiteFolders(revision).filter(({ files }) => files.some(isWanted)))
    results.push(...(await runCompositionTests(folder, revision, plan, host)));
  return results;
}

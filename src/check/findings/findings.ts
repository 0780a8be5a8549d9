import type { Config } from '../../config/schema.ts';
import type { Downloader } from '../../repository/downloads.ts';
import { countTests, type SuiteResults, type TestCounts } from '../../xprin/results.ts';
import type { Evidence } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import type { CheckDiagnostic } from '../report.ts';
import { bundleDiagnostics } from './bundle-diagnostics.ts';
import { changedRules } from './changed-rules.ts';
import { definitionFindings } from './definitions/definitions.ts';
import { changedGaps } from './gaps.ts';
import { removedXrds } from './removed-xrds.ts';
import { unreadChanges } from './unread.ts';
import { unreadPatches } from './unread-patches.ts';

/** What a check finds apart from its cases. Plain data. */
export interface BundleFindings {
  readonly hasBase: boolean;
  readonly policy: Config['policy'];
  readonly diagnostics: readonly CheckDiagnostic[];
  readonly xprin?: TestCounts;
  readonly concerns: readonly BundleConcern[];
}

/** `evidence` is that of all cases. */
export function bundleFindings(
  plan: Plan,
  evidence: Evidence,
  suites: SuiteResults,
  download: Downloader,
): Promise<BundleFindings> {
  return plan.downloads.complete(download, async () => {
    const definitions = await definitionFindings(plan);
    return {
      hasBase: plan.base !== undefined,
      policy: plan.rules.policy,
      diagnostics: bundleDiagnostics(plan, evidence, suites, definitions),
      ...(suites.head.length > 0 && { xprin: countTests(suites.head) }),
      concerns: [
        ...changedRules(plan),
        ...removedXrds(plan),
        ...unreadChanges(plan, evidence.reads),
        ...unreadPatches(plan),
        ...definitions.concerns,
        ...changedGaps(plan),
      ],
    };
  });
}

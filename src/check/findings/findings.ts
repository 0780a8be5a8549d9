import type { Config } from '../../config/schema.ts';
import type { Downloader } from '../../repository/downloads.ts';
import { describeTests, type SuiteResults } from '../../suites/results.ts';
import { type Move, movesAmong } from '../adoption/across-xrs.ts';
import { type QuotedHunk, quoteHunks } from '../causes/quote.ts';
import type { Evidence } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import type { CheckDiagnostic } from '../report.ts';
import { bundleDiagnostics } from './bundle-diagnostics.ts';
import { changedRules } from './changed-rules.ts';
import { definitionFindings } from './definitions/definitions.ts';
import { changedGaps } from './gaps.ts';
import { unseenPackageMoves } from './package-moves.ts';
import { removedXrds } from './removed-xrds.ts';
import { clashesAmong, newClashes } from './shared-objects.ts';
import { untracedWithoutEffect } from './sources/untraced-code.ts';
import { unreachedCode } from './unexercised.ts';
import { unreadChanges } from './unread.ts';
import { unreadPatches } from './unread-patches.ts';

/** What a check finds apart from its cases. Plain data. */
export interface BundleFindings {
  readonly hasBase: boolean;
  /** With a base, whether there is an XRD with a Composition. A change to either is then checked, or else held. */
  readonly definesXrs: boolean;
  readonly policy: Config['policy'];
  readonly diagnostics: readonly CheckDiagnostic[];
  /** Sentences for the summary. */
  readonly tests: readonly string[];
  readonly concerns: readonly BundleConcern[];
  readonly moves: readonly Move[];
  readonly hunks: readonly QuotedHunk[];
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
    const clashes = clashesAmong(evidence.namedObjects);
    const moves = await movesAmong(evidence.handovers, plan.masker);
    const { byRole } = plan.head.documents;
    const concerns = [
      ...changedRules(plan),
      ...removedXrds(plan),
      ...unreadChanges(plan, evidence),
      ...unreachedCode(plan, evidence.coverage),
      ...untracedWithoutEffect(evidence.untraced),
      ...unreadPatches(plan),
      ...unseenPackageMoves(plan, evidence),
      ...definitions.concerns,
      ...changedGaps(plan),
      ...newClashes(plan, clashes),
    ];
    const ofConcerns = concerns.flatMap(({ hunks = [] }) => hunks.map(({ file }) => file));
    return {
      hasBase: plan.base !== undefined,
      definesXrs: plan.base !== undefined && byRole.xrd.length > 0 && byRole.composition.length > 0,
      policy: plan.rules.policy,
      diagnostics: bundleDiagnostics(plan, evidence, suites, definitions, { clashes, moves }),
      tests: describeTests(suites.head),
      moves,
      concerns,
      hunks: quoteHunks(plan, [...new Set([...evidence.editedFiles, ...ofConcerns])], evidence.secretLines),
    };
  });
}

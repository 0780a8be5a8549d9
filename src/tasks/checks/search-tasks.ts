import { type Evidence, joinEvidence } from '../../check/evidence.ts';
import type { SearchResult } from '../../check/outcome.ts';
import { digestOfTarget, everyTargetOf, isWorthSearching, targetsOf } from '../../check/search/targets.ts';
import type { Survey } from '../../check/survey/report.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import type { Location } from '../../support/location.ts';
import { limitOutput } from '../output-limits.ts';
import { type Answer, type CheckRef, outcomesIn, withPlan } from './plans.ts';

/** A Composition to search, with what is needed to report that its search was stopped. */
export interface TargetRef {
  readonly index: number;
  readonly label: string;
  readonly digest: string;
}

export function findTargetsTask(
  check: CheckRef & ({ readonly evidence: Evidence } | { readonly slices: readonly string[] }),
): Promise<Answer<TargetRef[]>> {
  return withPlan(check, (plan) => {
    let evidence = 'evidence' in check ? check.evidence : undefined;
    const slices = 'slices' in check ? check.slices : [];
    return targetsOf(plan).flatMap((target, index): TargetRef[] => {
      evidence ??= joinEvidence(outcomesIn(slices).map((outcome) => outcome.evidence));
      return isWorthSearching(target, evidence)
        ? [{ index, label: plan.masker.name(target.label), digest: digestOfTarget(plan, target) }]
        : [];
    });
  });
}

/** Reports after each XR that it tries, which restarts the time limit. */
export function searchTask(
  check: CheckRef & { readonly index: number },
  { callEndpoint, download, report }: TaskHost<true>,
): Promise<Answer<SearchResult>> {
  return withPlan(check, async (plan) => {
    const target = targetsOf(plan)[check.index];
    if (target === undefined) throw new Error(`Composition ${check.index} is not among those to search`);
    const { search } = await import('../../check/search/search.ts');
    const result = await plan.downloads.complete(download, () =>
      search(plan, target, { callEndpoint, onTrial: () => report(true) }),
    );
    limitOutput(JSON.stringify(result).length);
    return result;
  });
}

/** The Compositions of a check with no base, for `surveyTask`. */
export function findSurveysTask(check: CheckRef): Promise<Answer<(Location & { readonly name: string })[]>> {
  return withPlan(check, (plan) =>
    everyTargetOf(plan).map(({ head }) => {
      const { file, line } = locate(head);
      return { name: plan.masker.name(nameOf(head.object)), file, line };
    }),
  );
}

/** Reports after each XR that it runs, which restarts the time limit. */
export function surveyTask(
  check: CheckRef & { readonly index: number; readonly wantsExamples: boolean },
  { callEndpoint, download, report }: TaskHost<true>,
): Promise<Answer<Survey>> {
  return withPlan(check, async (plan) => {
    const target = everyTargetOf(plan)[check.index];
    if (target === undefined) throw new Error(`there is no Composition ${check.index}`);
    const { survey } = await import('../../check/survey/survey.ts');
    const host = { callEndpoint, onTrial: () => report(true), wantsExamples: check.wantsExamples };
    return plan.downloads.complete(download, () => survey(plan, target, host));
  });
}

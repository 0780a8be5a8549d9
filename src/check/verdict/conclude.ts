import { compareBytewise } from '../../manifests/json.ts';
import { InputError } from '../../support/errors.ts';
import { withMoves } from '../adoption/migrations.ts';
import { Attribution } from '../causes/attribution.ts';
import type { Trace } from '../causes/situations.ts';
import { type Evidence, joinEvidence } from '../evidence.ts';
import type { BundleFindings } from '../findings/findings.ts';
import type { CaseOutcome, SearchResult } from '../outcome.ts';
import type { CheckDiagnostic, CheckReport } from '../report.ts';
import { excuseBrokenExamples } from './broken-examples.ts';
import { groupDrift } from './drift-groups.ts';
import { whatIsNew } from './generated.ts';
import { groupOutcomes } from './groups.ts';
import { summarise } from './summary.ts';
import { verdictOf } from './verdict.ts';

/**
 * Puts a report together from the outcomes of all cases, in the order of the plan. Only `findingsOf` reads the files of
 * a bundle, so the rest can run outside the sandbox.
 */
export async function conclude(
  ofPlan: readonly CaseOutcome[],
  findingsOf: (evidence: Evidence) => Promise<BundleFindings>,
  searches: readonly SearchResult[],
  traces: readonly Trace[],
): Promise<CheckReport> {
  const joined = joinEvidence([...ofPlan, ...searches].map(({ evidence }) => evidence));
  const outcomes = ofPlan.filter(({ isNoCase }) => !isNoCase);
  const findings = await findingsOf(joined);
  const generated = whatIsNew(
    searches.flatMap(({ cases }) => cases),
    outcomes,
  );
  const isEmpty = outcomes.length === 0 && searches.length === 0;
  // A check of nothing must not pass. But if its only XR is in a broken file, that error is the better answer.
  if (
    isEmpty &&
    !findings.definesXrs &&
    verdictOf({ cases: [], groups: [], diagnostics: findings.diagnostics }) === 'passed'
  ) {
    throw new InputError(
      'no-cases',
      'there is no XR or claim to check. Add an example whose apiVersion and kind match a Composition. ' +
        '"crosscheck check --list" shows what each document was taken for.' +
        findings.diagnostics.map(hintOf).join(''),
    );
  }
  const { reported, grouped, told } = withMoves(outcomes, findings.moves);
  const attribution = new Attribution(traces, findings.hunks);
  const parts = {
    hasBase: findings.hasBase,
    cases: [...reported.map((outcome) => attribution.reportOf(outcome)), ...generated.map(({ report }) => report)].sort(
      (left, right) => compareBytewise(left.id, right.id),
    ),
    groups: groupOutcomes(
      excuseBrokenExamples(grouped, joined.compared),
      generated,
      {
        ...findings,
        concerns: [...findings.concerns, ...searches.flatMap(({ concerns }) => concerns)],
      },
      attribution,
    ),
    diagnostics: findings.diagnostics,
  };
  const sentence = summarise({ ...parts, cases: parts.cases.filter(({ id }) => !told.has(id)) });
  const summary = [sentence, ...findings.tests].join(' ');
  const drift = groupDrift(parts.cases);
  return { verdict: verdictOf(parts), summary, ...parts, ...(drift.length > 0 && { drift }) };
}

/** What may explain why a check has no cases. */
function hintOf({ code, message, fix }: CheckDiagnostic): string {
  if (code === 'misspelt-kind') return ` ${message} ${fix}`;
  return code === 'content-unavailable' || code === 'package-not-rendered' ? ` ${message}` : '';
}

import { namesCase } from '../../config/globs.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { displayName } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { openModels } from '../../render/open-models.ts';
import { diagnoseTests, type SuiteResults } from '../../suites/results.ts';
import { groupBy } from '../../support/group-by.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { counted } from '../../support/text.ts';
import { lostProtection, type Move } from '../adoption/across-xrs.ts';
import type { Evidence } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import { presentDiagnostics } from '../present-diagnostics.ts';
import type { CheckDiagnostic } from '../report.ts';
import { testFailure } from '../tests/assertions.ts';
import { comparisonWarnings } from './comparison-warnings.ts';
import type { DefinitionFindings } from './definitions/definitions.ts';
import { gapWarnings } from './gaps.ts';
import { missingSchemas } from './missing-schemas.ts';
import { misspeltKinds } from './misspelt-kinds.ts';
import type { Clash } from './shared-objects.ts';
import { unexercisedChanges } from './unexercised.ts';
import { unknownSilencedCodes } from './unknown-silenced-codes.ts';
import { brokenFiles } from './unreadable-files.ts';

/** What is wrong with the head's files, or with its cases taken together. */
export function bundleDiagnostics(
  plan: Plan,
  evidence: Evidence,
  suites: SuiteResults,
  definitions: DefinitionFindings,
  { clashes, moves }: { readonly clashes: readonly Clash[]; readonly moves: readonly Move[] },
): CheckDiagnostic[] {
  const { head, base } = plan;
  const broken = brokenFiles(head, base);
  const ofTests = diagnoseTests(suites.head);
  return presentDiagnostics(plan, () => plan.masker, {
    unsilenceable: [
      ...broken.all,
      ...comparisonWarnings(plan.notes),
      ...strayTests(plan),
      ...ofTests.filter(({ severity }) => severity === 'error'),
    ],
    diagnostics: [
      ...definitions.diagnostics,
      ...misspeltKinds(head),
      ...unknownSilencedCodes(head),
      ...gapWarnings(plan),
      ...plan.unattached.map(unattached),
      ...missingSchemas(plan, evidence.missingPackages),
      ...evidence.packageNotes,
      ...openModels(evidence.openKinds),
      ...unexercisedChanges(evidence.coverage),
      ...clashes.map(({ diagnostic }) => diagnostic),
      ...lostProtection(moves),
      ...ofTests.filter(({ severity }) => severity === 'warning'),
    ],
    onBase: [
      ...broken.old,
      ...plan.unattachedOnBase.map(unattached),
      ...diagnoseTests(suites.base),
      ...clashes.filter(({ isNew }) => !isNew).map(({ diagnostic }) => diagnostic),
      ...definitions.onBase,
      ...(base ? [...misspeltKinds(base), ...unknownSilencedCodes(base)] : []),
    ],
  });
}

function unattached(resource: Manifest): Diagnostic {
  return {
    code: 'unattached-resource',
    severity: 'warning',
    message: `The observed resource ${displayName(resource.object)} belongs to no XR, so no case uses it.`,
    fix: 'Give it an owner reference or a crossplane.io/composite label that names its XR, or put it in a folder with only that XR.',
    ...locate(resource),
  };
}

/** Tests whose `cases` match nothing, which would always pass, or too much for one file of expected output. */
function strayTests(plan: Plan): Diagnostic[] {
  return (plan.head.config.tests ?? []).flatMap(({ name, cases, expected, xr }, index) => {
    if (xr) return [];
    const matched = plan.pairs.filter(({ names, head }) => head && namesCase(cases, names));
    // An XR that is in several clusters has a case in each.
    const count = Math.max(0, ...[...groupBy(matched, ({ cluster }) => cluster).values()].map(({ length }) => length));
    if (count === 1 || (count > 1 && expected === undefined)) return [];
    const need = count === 0 ? 'Run "crosscheck check --list" for their ids.' : 'Expected output is for exactly one.';
    const failure = testFailure(plan, [index, 'cases'], `Test "${name}" matches ${counted(count, 'case')}. ${need}`);
    const meant = count === 0 && cases !== undefined ? meantCase(plan, cases) : undefined;
    return [meant === undefined ? failure : { ...failure, fix: `Did you mean "${meant}"?` }];
  });
}

/** An id of which only the kind or the name is written, or one that is mistyped. */
function meantCase({ pairs }: Plan, written: string): string | undefined {
  const ids = pairs.flatMap(({ names, head }) => (head ? names : []));
  if (ids.some((id) => id.startsWith(`${written}/`))) return `${written}/**`;
  return ids.find((id) => id.endsWith(`/${written}`)) ?? nearMiss(written, ids);
}

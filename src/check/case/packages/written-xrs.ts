import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import { displayName, groupKindOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import { isDependedOnConfiguration } from '../../../repository/packages/installation.ts';
import type { Revision } from '../../../repository/revision.ts';
import { listed } from '../../../support/text.ts';
import { packagedCaseOf } from '../../cases.ts';
import { NO_EVIDENCE } from '../../evidence.ts';
import type { CaseOutcome } from '../../outcome.ts';
import type { CasePair } from '../../pairing.ts';
import type { Plan } from '../../plan.ts';
import { bareHeading } from '../heading.ts';
import { looksLikeXr, mayBeXr } from './may-be-xr.ts';

const PACKAGES_SHOWN = 2;

/** The pair with the Compositions that packages have for it. Nothing if it may be of a package, and none composes it. */
export function withPackagedCompositions({ head, base }: Plan, pair: CasePair): CasePair | undefined {
  if (!pair.mayBeOfPackage) return pair;
  if (![head, base ?? head].some((revision) => isComposedByPackage(revision, pair.either.xr))) return undefined;
  const [before, after] = [
    base && pair.base && packagedCaseOf(base, pair.base.xr),
    pair.head && packagedCaseOf(head, pair.head.xr),
  ];
  return { ...pair, base: before, head: after, either: after ?? before ?? pair.either };
}

export function isComposedByPackage(revision: Revision, { object, file }: Manifest): boolean {
  return revision.packages.compositionsOf(revision.packages.xrKindOf(groupKindOf(object), [file]), [file]).length > 0;
}

/** Why an object that looks like an XR is not checked, if a Configuration that may define it cannot be had. */
export function whyNotComposed({ head, base = head }: Plan, { either: { xr } }: CasePair): Diagnostic | undefined {
  const missing = [head, base]
    .flatMap(({ packages }) => [...packages.resolution([xr.file]).values()])
    .filter((found) => isDependedOnConfiguration(found) && found.contents === undefined);
  const names = [...new Set(missing.map(({ name }) => name))];
  if (names.length === 0 || !mayBeXr(xr.object, head, [xr.file]) || !looksLikeXr(xr.object, head)) return undefined;
  const shown = names.length > PACKAGES_SHOWN ? `${names.length} Configurations` : listed(names);
  return {
    code: 'package-not-rendered',
    severity: 'warning',
    message: `${displayName(xr.object)} is not checked. The repository does not define its kind, and ${shown} cannot be downloaded.`,
    fix: 'Check with access to the registry, or map the package to a folder under "sources" in crosscheck.yaml.',
    ...locate(xr),
  };
}

export const changesXr = (plan: Plan, { base, head }: CasePair): boolean =>
  plan.base !== undefined && !jsonEqual(base?.xr.object, head?.xr.object);

/** For a pair that turned out to be no case. */
export function noCase(pair: CasePair, note: Diagnostic | undefined): CaseOutcome {
  return {
    isNoCase: true,
    report: { ...bareHeading(pair), status: 'unchanged', changes: [], composite: [], diagnostics: [] },
    signatures: [],
    concerns: [],
    evidence: { ...NO_EVIDENCE, packageNotes: note ? [note] : [] },
    updates: [],
  };
}

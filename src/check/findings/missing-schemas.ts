import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { parsePackage } from '../../engine/packages.ts';
import { locate } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { Plan } from '../plan.ts';

/** One warning for all the packages that cases did without. */
export function missingSchemas({ head, downloads }: Plan, missing: readonly string[]): Diagnostic[] {
  const references = missing.toSorted();
  const byReason = groupBy(references, (source) => {
    const download = downloads.get({ kind: 'package', source });
    return 'reason' in download ? download.reason : 'the download failed';
  });
  if (byReason.size === 0) return [];
  const [declared] = references.flatMap(
    (reference) => head.packages.declarations.get(parsePackage(reference).name) ?? [],
  );
  const causes = [...byReason].map(([reason, sources]) => `${listed(sources)} (${reason})`);
  return [
    {
      code: 'missing-schemas',
      severity: 'warning',
      message: `Some resources were neither defaulted nor validated, for want of ${listed(causes)}.`,
      fix: 'Run one check that can reach the registry, which fills the cache, or put the CRDs in the repository.',
      ...(declared && locate(declared.manifest, declared.path)),
    },
  ];
}

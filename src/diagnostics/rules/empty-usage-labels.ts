import { isUsage } from '../../diff/stakes.ts';
import { objectAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { allAsked, locateResource } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

/** Crossplane writes a Usage back without an empty map, and the XR then applies it again. */
export function* emptyUsageLabels(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const [key, usage] of allAsked(evidence).filter(([, resource]) => isUsage(resource))) {
    for (const end of ['of', 'by']) {
      const path = ['spec', end, 'resourceSelector', 'matchLabels'];
      const labels = objectAt(usage, ...path);
      if (labels === undefined || Object.keys(labels).length > 0) continue;
      yield {
        code: 'empty-usage-labels',
        severity: 'warning',
        message: `${path.join('.')} of "${key}" is empty. Crossplane removes it from the Usage and the XR puts it back, without end.`,
        fix: 'Leave matchLabels out.',
        ...locateResource(evidence, key, path),
      };
    }
  }
}

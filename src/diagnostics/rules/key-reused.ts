import { RUN } from '../../engine/pipeline/trace.ts';
import { groupKindOf, kindOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField, objectIn } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

/** A later step puts another kind of resource under a key, which takes the place of the first. */
export function* keyReused({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const record of reconciliation.trace) {
    for (const [key, { resource = {} }] of Object.entries(record.response?.desired?.resources ?? {})) {
      const earlier = objectIn(record[RUN].request.desired, key);
      if (earlier === undefined || kindOf(earlier) === '' || groupKindOf(earlier) === groupKindOf(resource)) continue;
      yield {
        code: 'duplicate-key',
        severity: 'warning',
        message: `Step "${record.step}" writes a ${groupKindOf(resource)} under the key "${key}", so an earlier step's ${groupKindOf(earlier)} is never created.`,
        fix: 'Give each resource its own key.',
        ...locateField([record], key, [kindOf(earlier) === kindOf(resource) ? 'apiVersion' : 'kind']),
      };
    }
  }
}

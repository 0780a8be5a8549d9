import { identityOf, kindOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

export const SHARED_OBJECT = 'shared-object';

/** Two keys of one XR name the same object, so each apply undoes the other. */
export function* sharedObject({ reconciliation: { result, trace } }: RenderEvidence): Iterable<Diagnostic> {
  for (const group of groupBy(Object.entries(result?.resources ?? {}), ([, resource]) =>
    identityOf(resource),
  ).values()) {
    const [, second] = group;
    if (second === undefined) continue;
    yield {
      code: SHARED_OBJECT,
      severity: 'warning',
      message: `${listed(group.map(([key]) => `"${key}"`))} are the same ${kindOf(second[1])} to a cluster, because they have the same name.`,
      fix: 'Give each its own metadata.name, or leave the names out.',
      ...locateField(trace, second[0], ['metadata', 'name']),
    };
  }
}

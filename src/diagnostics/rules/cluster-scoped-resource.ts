import type { LiveComposite } from '../../engine/settle/live.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';

/** Its CRD comes with Crossplane, and so is in no repository. */
const ENVIRONMENT_CONFIG = 'EnvironmentConfig.apiextensions.crossplane.io';

/** A namespaced XR cannot own a cluster-scoped object. Only an XRD tells for certain that an XR is namespaced. */
export function* clusterScopedResource({ object, world, lastPass }: LiveComposite): Iterable<Diagnostic> {
  if (world.typeOf(object).namespaced !== true) return;
  const { result, trace } = lastPass.reconciliation;
  for (const [key, resource] of Object.entries(result?.resources ?? {})) {
    if (world.typeOf(resource).namespaced ?? groupKindOf(resource) !== ENVIRONMENT_CONFIG) continue;
    yield {
      code: 'cluster-scoped-resource',
      severity: 'error',
      message: `A namespaced XR cannot compose "${key}", because ${groupKindOf(resource)} is cluster-scoped.`,
      fix: 'Use a namespaced kind, such as one from a provider\'s ".m." group, or give the XRD "scope: Cluster".',
      ...locateField(trace, key, ['kind']),
    };
  }
}

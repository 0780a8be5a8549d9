import { RUN } from '../../engine/pipeline/trace.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** Only a legacy XR has a connection Secret. The XRD tells which an XR is. */
export function* connectionDetailsIgnored({ given, live }: Settlement): Iterable<Diagnostic> {
  const { result, trace } = live.lastPass.reconciliation;
  if (given.definition?.layout !== 'modern' || result?.connectionDetails === undefined) return;
  if (Object.values(result.resources).some((resource) => kindOf(resource) === 'Secret')) return;
  yield {
    code: 'connection-details-ignored',
    severity: 'warning',
    message:
      'The pipeline gives the XR connection details, but Crossplane publishes those only for an XRD of scope LegacyCluster.',
    fix: 'Compose a Secret that holds them.',
    ...trace.find(({ response }) => response?.desired?.composite?.connectionDetails)?.[RUN].step.locate(),
  };
}

import { RUN } from '../../engine/pipeline/trace.ts';
import { own, sortedKeys } from '../../manifests/json.ts';
import { didYouMean } from '../../support/near-miss.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { finalDesired } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

/** The pipeline gives the XR a connection detail that its XRD does not let into the Secret. */
export function* connectionKeyFiltered(evidence: RenderEvidence): Iterable<Diagnostic> {
  const { secretKeys = [] } = evidence.input;
  if (secretKeys.length === 0) return;
  const details = finalDesired(evidence)?.composite?.connectionDetails ?? {};
  const unused = secretKeys.filter((key) => !Object.hasOwn(details, key));
  for (const key of sortedKeys(details).filter((written) => !secretKeys.includes(written))) {
    const writer = evidence.reconciliation.trace.find(
      ({ response }) => own(response?.desired?.composite?.connectionDetails, key) !== undefined,
    );
    yield {
      code: 'connection-key-filtered',
      severity: 'warning',
      message: `The connection detail "${key}" is never published, because the XRD's connectionSecretKeys do not list it.`,
      fix: `List it there, or leave it out.${didYouMean(key, unused)}`,
      ...writer?.[RUN].step.locate(),
    };
  }
}

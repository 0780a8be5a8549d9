import { jsonEqual, valueAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

const ACCOUNT = ['spec', 'providerConfigRef', 'name'];
const ACCOUNT_KIND = ['spec', 'providerConfigRef', 'kind'];
const REGION = ['spec', 'forProvider', 'region'];

/** A provider that looks in another account or region finds nothing there, and creates the resource anew. */
export function* mayMoveResource(evidence: ChangeEvidence): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    if (before.resource === after.resource) continue;
    // Where the kind is known, a new region is a replacement.
    const knowsRegion = after.resource.provider?.facts?.fields.region?.forces === 'always';
    for (const path of knowsRegion ? [ACCOUNT, ACCOUNT_KIND] : [ACCOUNT, ACCOUNT_KIND, REGION]) {
      const unset = path === ACCOUNT_KIND ? 'ClusterProviderConfig' : 'default';
      const [was, now] = [before, after].map(({ resource }) => valueAt(resource.stored.object, ...path) ?? unset);
      if (jsonEqual(was, now)) continue;
      yield {
        code: 'may-move-resource',
        severity: 'warning',
        message: `${path.join('.')} of "${after.path}" changes. If that means another account or region, the provider leaves the old resource behind and creates an empty one.`,
        ...locateResource(after.pass, after.key, path),
      };
      break;
    }
  }
}

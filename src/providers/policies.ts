import { isList, type Json, type JsonObject, own, stringAt, valueAt } from '../manifests/json.ts';
import { apiVersionOf } from '../manifests/kubernetes.ts';

/** What the `managementPolicy` of provider-kubernetes' first Object stands for. */
const OF_FIRST_OBJECT: Readonly<Record<string, readonly string[]>> = {
  Observe: ['Observe'],
  ObserveCreateUpdate: ['Observe', 'Create', 'Update'],
  ObserveDelete: ['Observe', 'Delete'],
};

/** What a managed resource lets its provider do. */
export function policiesOf(resource: JsonObject): readonly Json[] {
  const isFirstObject = apiVersionOf(resource) === 'kubernetes.crossplane.io/v1alpha1';
  const single = isFirstObject ? own(OF_FIRST_OBJECT, stringAt(resource, 'spec', 'managementPolicy')) : undefined;
  const policies = single ?? valueAt(resource, 'spec', 'managementPolicies');
  return isList(policies) ? policies : ['*'];
}

export function hasPolicy(resource: JsonObject, action: string): boolean {
  return policiesOf(resource).some((policy) => policy === '*' || policy === action);
}

import { builtInKind } from '../../apiserver/built-in/kinds.ts';
import type { Writable } from '../../apiserver/endpoint.ts';
import type { Schema } from '../../apiserver/schema.ts';
import { type JsonObject, objectAt } from '../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../manifests/kubernetes.ts';
import type { KindFacts } from '../../providers/facts.ts';
import { factsOf } from '../../providers/kinds.ts';
import { wrappedManifest } from '../../providers/wrapped.ts';
import { endpointOf } from './apply-resource.ts';

/** What is known of how a provider treats a managed resource. */
export interface ProviderModel {
  readonly facts: KindFacts | undefined;
  /** Where provider-kubernetes sends an object of one of Kubernetes' own kinds. Only an update needs it. */
  readonly wrappedEndpoint: Writable | undefined;
}

export async function providerModelOf(
  desired: JsonObject,
  schema: Schema | undefined,
  isUpdate: boolean,
): Promise<ProviderModel | undefined> {
  if (objectAt(desired, 'spec', 'forProvider') === undefined) return undefined;
  const manifest = isUpdate ? wrappedManifest(desired) : undefined;
  const builtIn = manifest && builtInKind({ apiVersion: apiVersionOf(manifest), kind: kindOf(manifest) })?.builtIn;
  return {
    facts: await factsOf(desired, schema),
    wrappedEndpoint: builtIn ? await endpointOf({ builtIn }) : undefined,
  };
}

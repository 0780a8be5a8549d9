import { builtInKind } from '../apiserver/built-in/kinds.ts';
import { readSchema } from '../apiserver/schema.ts';
import { isDefinition } from '../engine/crossplane.ts';
import type { ResourceType } from '../engine/settle/world.ts';
import { type JsonObject, listAt, objectAt, stringAt, valueAt } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf, versionOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { definitionOf } from './revision.ts';
import type { XrInputs } from './xr-inputs.ts';

/** Nothing for a kind that neither Kubernetes nor the inputs define. */
export function knownTypeOf(resource: JsonObject, inputs: Pick<XrInputs, 'xrdOf' | 'crdOf'>): ResourceType | undefined {
  const builtIn = builtInKind({ apiVersion: apiVersionOf(resource), kind: kindOf(resource) });
  if (builtIn) return builtIn;
  const groupKind = groupKindOf(resource);
  const definition = inputs.xrdOf(groupKind) ?? inputs.crdOf(groupKind);
  return definition && typeIn(definition, groupKind, versionOf(apiVersionOf(resource)));
}

/** What a CRD or an XRD says of one version of a kind. */
export function typeIn(definition: Manifest, groupKind: string, version: string): ResourceType {
  if (!isDefinition(definition.object)) return typeInCrd(definition.object, version);
  const { schemas, served, namespaced, claimGroupKind } = definitionOf(definition);
  return claimGroupKind === groupKind ? {} : { schema: schemas.get(version), versions: served, namespaced };
}

function typeInCrd(crd: JsonObject, version: string): ResourceType {
  const served = listAt(crd, 'spec', 'versions').filter((entry) => valueAt(entry, 'served') !== false);
  const schema = objectAt(
    served.find((entry) => stringAt(entry, 'name') === version),
    'schema',
    'openAPIV3Schema',
  );
  return {
    schema: schema && readSchema(schema),
    versions: served.map((entry) => stringAt(entry, 'name')),
    namespaced: stringAt(crd, 'spec', 'scope') === 'Namespaced',
  };
}

import { readSchema } from '../apiserver/schema.ts';
import { isDefinition } from '../engine/crossplane.ts';
import type { ResourceType } from '../engine/settle/world.ts';
import { type JsonObject, listAt, objectAt, stringAt, valueAt } from '../manifests/json.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { definitionOf } from './revision.ts';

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

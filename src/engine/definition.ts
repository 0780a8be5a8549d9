import { applyDefaults } from '../apiserver/defaults.ts';
import { readSchema, type Schema } from '../apiserver/schema.ts';
import { isObject, type JsonObject, listAt, objectAt, stringAt } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, nameOf, versionOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import { compositeSchema } from './composite-schema.ts';
import type { Layout } from './crossplane.ts';

/** An XRD. */
export interface Definition {
  readonly manifest: Manifest;
  readonly kind: string;
  readonly groupKind: string;
  readonly claimGroupKind: string | undefined;
  readonly layout: Layout;
  readonly namespaced: boolean;
  /** The schema of each version as a cluster would serve it, Crossplane's own fields included. */
  readonly schemas: ReadonlyMap<string, Schema>;
  readonly served: readonly string[];
  /** The version that Crossplane reads every XR in, whichever it was written in. */
  readonly referenceable: string | undefined;
  /** Whether versions differ in more than their names, in ways that only a webhook knows. */
  readonly convertsByWebhook: boolean;
  /** The only connection details that are published. With none, all are. */
  readonly secretKeys: readonly string[];
}

export function scopeOf(xrd: JsonObject): string {
  return stringAt(xrd, 'spec', 'scope') || (versionOf(apiVersionOf(xrd)) === 'v1' ? 'LegacyCluster' : 'Namespaced');
}

export function readDefinition(manifest: Manifest): Definition {
  const spec = objectAt(manifest.object, 'spec') ?? {};
  const scope = scopeOf(manifest.object);
  const layout = scope === 'LegacyCluster' ? 'legacy' : 'modern';
  const group = stringAt(spec, 'group');
  const kind = stringAt(spec, 'names', 'kind');
  const claimKind = stringAt(spec, 'claimNames', 'kind');
  const updatePolicy = stringAt(spec, 'defaultCompositionUpdatePolicy');

  const schemas = new Map<string, Schema>();
  const versions = listAt(spec, 'versions').filter(isObject);
  const namesOf = (some: readonly JsonObject[]): string[] => some.map((version) => stringAt(version, 'name'));
  for (const version of versions) {
    const written = objectAt(version, 'schema', 'openAPIV3Schema') ?? {};
    schemas.set(stringAt(version, 'name'), readSchema(compositeSchema(written, layout, updatePolicy)));
  }
  return {
    manifest,
    kind,
    groupKind: `${kind}.${group}`,
    claimGroupKind: claimKind === '' ? undefined : `${claimKind}.${group}`,
    layout,
    namespaced: scope === 'Namespaced',
    schemas,
    served: namesOf(versions.filter(({ served }) => served !== false)),
    referenceable: namesOf(versions.filter(({ referenceable }) => referenceable === true))[0],
    convertsByWebhook: stringAt(spec, 'conversion', 'strategy') === 'Webhook',
    secretKeys: layout === 'legacy' ? listAt(spec, 'connectionSecretKeys').map(String) : [],
  };
}

/** `written` is the XR's document, if it has one. */
export function schemaOf(definition: Definition, composite: JsonObject, written?: Manifest): Schema {
  const { manifest, groupKind, schemas } = definition;
  if (groupKindOf(composite) !== groupKind) {
    throw new InputError(
      'wrong-xrd',
      `XRD "${nameOf(manifest.object)}" defines ${groupKind}, not the XR's ${groupKindOf(composite)}`,
      locate(manifest, ['spec', 'names', 'kind']),
    );
  }
  const apiVersion = apiVersionOf(composite);
  const schema = schemas.get(versionOf(apiVersion));
  if (schema === undefined) {
    throw new InputError(
      'unknown-xr-version',
      `the specified API version '${apiVersion}' does not exist in the XRD, which has ${[...schemas.keys()].join(', ')}`,
      written ? locate(written, ['apiVersion']) : locate(manifest, ['spec', 'versions']),
    );
  }
  return schema;
}

export function withDefaults(
  composite: JsonObject,
  definition: Definition | undefined,
  written?: Manifest,
): JsonObject {
  return definition ? applyDefaults(composite, schemaOf(definition, composite, written)) : composite;
}

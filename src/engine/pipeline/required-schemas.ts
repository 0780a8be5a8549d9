import type { SchemaSelector } from '../../functions/protocol.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mapValues,
  objectAt,
  own,
  stringAt,
} from '../../manifests/json.ts';
import { groupOf, versionOf } from '../../manifests/kubernetes.ts';

const REFERENCE_PREFIX = '#/components/schemas/';

/** A kind's schema from OpenAPI v3 documents, with its references inlined. */
export function findSchema(documents: readonly JsonObject[], selector: SchemaSelector): JsonObject | undefined {
  const { apiVersion = '', kind = '' } = selector;
  for (const document of documents) {
    const components = objectAt(document, 'components', 'schemas') ?? {};
    for (const [name, component] of Object.entries(components)) {
      const [type, ...others] = listAt(component, 'x-kubernetes-group-version-kind');
      const matches =
        stringAt(type, 'kind') === kind &&
        stringAt(type, 'group') === groupOf(apiVersion) &&
        stringAt(type, 'version') === versionOf(apiVersion);
      if (matches && others.length === 0 && isObject(component)) return inlined(component, components, [name]);
    }
  }
  return undefined;
}

function inlined(schema: JsonObject, components: JsonObject, ancestors: readonly string[]): JsonObject {
  // Kubernetes wraps a reference in `allOf` to give it a description; inlining drops the wrapper.
  const reference = [schema, ...listAt(schema, 'allOf')].map((part) => stringAt(part, '$ref')).find(Boolean);
  if (reference !== undefined) {
    const name = reference.replace(REFERENCE_PREFIX, '');
    const target = own(components, name);
    const resolvable = isObject(target) && !ancestors.includes(name);
    return resolvable ? inlined(target, components, [...ancestors, name]) : { type: 'object' };
  }
  const descend = (child: Json): Json => (isObject(child) ? inlined(child, components, ancestors) : child);
  return mapValues(schema, (value, keyword) => {
    if (keyword === 'properties' && isObject(value)) return mapValues(value, descend);
    return (keyword === 'items' || keyword === 'additionalProperties') && !isList(value) ? descend(value) : value;
  });
}

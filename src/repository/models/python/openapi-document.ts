import { canonicalJson, isObject, type Json, type JsonObject, mapValues, objectAt } from '../../../manifests/json.ts';
import { META_MODULE } from './fixed-modules.ts';

/** What shapes a model: parts that differ only in a description get two names. The generator also obeys keywords that no CRD may have, such as `$ref`. */
const PLAIN_KEYWORDS = new Set(
  (
    'type format title description default enum nullable required pattern multipleOf minimum maximum exclusiveMinimum ' +
    'exclusiveMaximum minLength maxLength minItems maxItems uniqueItems minProperties maxProperties'
  ).split(' '),
);
const NESTING_KEYWORDS = new Set(['items', 'additionalProperties', 'allOf', 'anyOf', 'oneOf', 'not']);
const META = META_MODULE.replaceAll('/', '.');

const text = { type: 'string' };
const reference = (name: string): JsonObject => ({ $ref: `#/components/schemas/${name}` });
const OBJECT_FIELDS = { apiVersion: text, kind: text, metadata: reference(`${META}.ObjectMeta`) };

/** What a build gives its generator for one version of a kind. The models come out as the module `own.kind`. */
export function openApiDocument(apiVersion: string, kind: string, schema: JsonObject): string {
  const fixed = (value: string): JsonObject => ({ ...text, enum: [value], default: value });
  const own = published(schema) as JsonObject;
  const properties = {
    ...objectAt(own, 'properties'),
    ...OBJECT_FIELDS,
    apiVersion: fixed(apiVersion),
    kind: fixed(kind),
  };
  const items = { type: 'array', items: reference(`own.kind.${kind}`) };
  const placeholder = { type: 'object', properties: { name: text } };
  const schemas: JsonObject = {
    [`own.kind.${kind}`]: { ...own, type: 'object', properties },
    [`own.kind.${kind}List`]: {
      type: 'object',
      required: ['items'],
      properties: { ...OBJECT_FIELDS, items, metadata: reference(`${META}.ListMeta`) },
    },
    [`${META}.ObjectMeta`]: placeholder,
    [`${META}.ListMeta`]: placeholder,
  };
  // Where two parts have one name, the order of keys decides which keeps it.
  return canonicalJson({ openapi: '3.0.0', components: { schemas } });
}

function published(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(published);
  if (!isObject(schema)) return schema;
  const kept: Record<string, Json> = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (PLAIN_KEYWORDS.has(keyword)) kept[keyword] = value;
    else if (NESTING_KEYWORDS.has(keyword)) kept[keyword] = published(value);
    else if (keyword === 'properties' && isObject(value)) kept[keyword] = mapValues(value, published);
  }
  if (schema['x-kubernetes-int-or-string'] === true) kept.anyOf ??= [{ type: 'integer' }, text];
  if (schema['x-kubernetes-embedded-resource'] !== true) return kept;
  return schema['x-kubernetes-preserve-unknown-fields'] === true
    ? { ...kept, type: 'object', additionalProperties: true }
    : { ...kept, properties: { ...objectAt(kept, 'properties'), ...OBJECT_FIELDS } };
}

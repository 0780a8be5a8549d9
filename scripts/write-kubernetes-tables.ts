/** Writes src/apiserver/built-in/tables from an API server's OpenAPI, leaving out all that apply does not need. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { FieldType, KindEntry, Scalar, StructType } from '../src/apiserver/built-in/types.ts';
import {
  isObject,
  type JsonObject,
  listAt,
  mapValues,
  objectAt,
  sortedKeys,
  stringAt,
  valueAt,
} from '../src/manifests/json.ts';
import { groupKindOf, groupOf, versionOf } from '../src/manifests/kubernetes.ts';

const FOLDER = 'src/apiserver/built-in/tables';

const [server] = process.argv.slice(2);
if (server === undefined) {
  console.error('Give the address of "kubectl proxy" for a cluster that has no CRDs and no aggregated APIs.');
  process.exit(2);
}

const components: Record<string, JsonObject> = {};
const kinds: Record<string, KindEntry> = {};
/** The types of each API group's kinds. */
const roots = new Map<string, string[]>();

async function get(path: string): Promise<JsonObject> {
  const response = await fetch(new URL(path, server));
  if (!response.ok) throw new Error(`${path} answers ${response.status}`);
  return (await response.json()) as JsonObject;
}

async function readGroupVersion(path: string): Promise<void> {
  const schemas = objectAt(await get(`/openapi/v3/${path}`), 'components', 'schemas') ?? {};
  for (const name of Object.keys(schemas)) components[shortName(name)] = objectAt(schemas, name) ?? {};

  const discovery = await get(`/${path}`);
  const apiVersion = stringAt(discovery, 'groupVersion');
  const [group, version] = [groupOf(apiVersion), versionOf(apiVersion)];
  for (const resource of listAt(discovery, 'resources')) {
    if (stringAt(resource, 'name').includes('/') || !listAt(resource, 'verbs').includes('patch')) continue;
    const kind = stringAt(resource, 'kind');
    const type = Object.keys(schemas).find((name) =>
      listAt(schemas, name, 'x-kubernetes-group-version-kind').some(
        (entry) => stringAt(entry, 'group') === group && stringAt(entry, 'kind') === kind,
      ),
    );
    if (type === undefined) throw new Error(`${path} has no schema for ${kind}`);
    const groupKind = groupKindOf({ apiVersion, kind });
    kinds[groupKind] = {
      namespaced: valueAt(resource, 'namespaced') === true,
      versions: { ...kinds[groupKind]?.versions, [version]: shortName(type) },
    };
    const [table = ''] = shortName(type).split('.');
    roots.set(table, [...(roots.get(table) ?? []), shortName(type)]);
  }
}

function shortName(reference: string): string {
  return reference.split('.').slice(-3).join('.');
}

function referenceIn(schema: JsonObject): string {
  return shortName(stringAt(listAt(schema, 'allOf')[0] ?? schema, '$ref'));
}

function fieldTypeOf(schema: JsonObject): FieldType {
  const reference = referenceIn(schema);
  const target = components[reference];
  if (reference.endsWith('.Quantity')) return 'quantity';
  if (target && schema['x-kubernetes-map-type'] === 'granular') {
    // A field can undo the atomicity of its struct, and so needs a copy of its own.
    components[`${reference}.granular`] = { ...target, 'x-kubernetes-map-type': 'granular' };
    return `${reference}.granular`;
  }
  if (target) return target.properties ? reference : scalarOf(target);
  const values = objectAt(schema, 'additionalProperties');
  if (values) return { map: fieldTypeOf(values), ...atomicityOf(schema) };
  const items = objectAt(schema, 'items');
  if (items === undefined) return scalarOf(schema);

  const listType = schema['x-kubernetes-list-type'];
  const keys = listAt(schema, 'x-kubernetes-list-map-keys').map((key) => [
    key,
    valueAt(components[referenceIn(items)], 'properties', stringAt(key), 'default') ?? null,
  ]);
  return {
    list: fieldTypeOf(items),
    ...(listType === 'set' && { set: true }),
    ...(listType === 'map' && { keys: Object.fromEntries(keys) as JsonObject }),
  };
}

function scalarOf({ type, format }: JsonObject): Scalar {
  if (format === 'int-or-string') return format;
  if (format === 'byte') return 'bytes';
  if (format === 'date-time') return 'time';
  return type === 'string' || type === 'boolean' || type === 'integer' || type === 'number' ? type : 'any';
}

function atomicityOf(schema: JsonObject): { atomic?: boolean } {
  return schema['x-kubernetes-map-type'] === 'atomic' ? { atomic: true } : {};
}

function structOf(schema: JsonObject): StructType {
  const properties = mapValues(objectAt(schema, 'properties') ?? {}, (field) => (isObject(field) ? field : {}));
  // Go's zero values are given as defaults too, and mean no more than an absent field does.
  const defaults = Object.entries(properties).flatMap(([name, field]) =>
    field.default ? [[name, field.default]] : [],
  );
  return {
    fields: mapValues(properties, fieldTypeOf),
    ...atomicityOf(schema),
    ...(defaults.length > 0 && { defaults: Object.fromEntries(defaults) as JsonObject }),
  };
}

/** The structs that some types lead to, but for those in `known`. */
function tableOf(types: readonly FieldType[], known: object): Record<string, StructType> {
  const table: Record<string, StructType> = {};
  const visit = (type: FieldType): void => {
    if (typeof type !== 'string') return visit('list' in type ? type.list : type.map);
    const schema = components[type];
    if (schema === undefined || type in table || type in known) return;
    table[type] = structOf(schema);
    Object.values(table[type].fields).forEach(visit);
  };
  types.forEach(visit);
  return table;
}

/** One entry to a line, so that a new release gives a diff that can be read. */
function printed(entries: Readonly<Record<string, unknown>>): string {
  return `{\n${sortedKeys(entries)
    .map((name) => `  ${JSON.stringify(name)}: ${JSON.stringify(entries[name])}`)
    .join(',\n')}\n}`;
}

const release = stringAt(await get('/version'), 'gitVersion');
for (const path of sortedKeys(objectAt(await get('/openapi/v3'), 'paths') ?? {})) {
  if (/^(api|apis\/[^/]+)\/v\d+$/.test(path)) await readGroupVersion(path);
}

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const core = tableOf(roots.get('core') ?? [], {});
for (const [name, types] of roots) {
  writeFileSync(`${FOLDER}/${name}.json`, `${printed(name === 'core' ? core : tableOf(types, core))}\n`);
}
const loaders = [...roots.keys()].map(
  (name) => `  ${name}: () => import('./${name}.json', { with: { type: 'json' } }),\n`,
);
const heading = `// Written by "npm run kubernetes-tables" from Kubernetes ${release}.`;
writeFileSync(
  `${FOLDER}/kinds.ts`,
  `${heading}
import type { KindEntry } from '../types.ts';

/** By kind and group. */
export const kinds: Readonly<Record<string, KindEntry>> = ${printed(kinds)};
`,
);
writeFileSync(
  `${FOLDER}/loaders.ts`,
  `${heading}
import type { TypeTable } from '../types.ts';

/** By the first part of a type's name. Every table refers to types in \`core\`. */
export const loaders: Readonly<Record<string, () => Promise<{ default: TypeTable }>>> = {
${loaders.join('')}};
`,
);

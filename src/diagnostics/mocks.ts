import { fieldSchema, type Schema } from '../apiserver/schema.ts';
import type { LiveComposite, Seeds } from '../engine/settle/live.ts';
import { formatFieldPath, setField } from '../manifests/fieldpath.ts';
import { type JsonObject, objectAt, own } from '../manifests/json.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { groupBy } from '../support/group-by.ts';
import type { Path } from '../support/location.ts';
import { indented } from '../support/text.ts';
import { STAND_IN, type Supply } from './absent.ts';

/** Whether an object of this schema can have a field at a path. */
export function declares(schema: Schema, path: Path): boolean {
  const [segment, ...rest] = path;
  if (segment === undefined || schema.preserveUnknownFields || schema.additionalProperties === true) return true;
  if (schema.embeddedResource && segment === 'metadata') return true;
  const child = schema.type === 'array' ? schema.items : fieldSchema(schema, String(segment));
  return child !== undefined && declares(child, rest);
}

/**
 * Tells the paths of a request that a provider may well fill in, though Crosscheck's mock of it does not. A status that
 * the user observed is no mock, and nor can a provider report what its CRD has no field for.
 */
export function mockedPaths(live: LiveComposite, seeds?: Seeds): (path: Path) => boolean {
  const observed = live.lastPass.reconciliation.observed?.resources;
  return ([root, section, key, part, ...field]) => {
    const resource = root === 'observed' && section === 'resources' ? own(observed, String(key))?.resource : undefined;
    if (resource === undefined) return false;
    if (part === 'connectionDetails') return objectAt(resource, 'spec', 'writeConnectionSecretToRef') !== undefined;
    const seed = live.resources.get(String(key))?.seed ?? seeds?.get(String(key));
    if (part !== 'resource' || field[0] !== 'status' || seed?.object.status !== undefined) return false;
    const { schema } = live.world.typeOf(resource);
    return schema === undefined || declares(schema, field);
  };
}

/** A path of a request in the user's terms, such as `status.atProvider.id of "db"`. */
export function describeRead(path: Path): string {
  const [root, section, key] = path;
  if (root === 'context') return `${formatFieldPath(path.slice(1))} of the context`;
  if (section === 'composite') return `${formatFieldPath(path.slice(3))} of the XR`;
  if (key === undefined) return 'the observed resources';
  const field = fieldOf(path);
  return field.length === 0 ? `the observed resource "${key}"` : `${formatFieldPath(field)} of "${key}"`;
}

function fieldOf(path: Path): Path {
  return path.slice(path[3] === 'resource' ? 4 : 3);
}

/** The advice to supply some values of observed resources. `prefix` leads the keys of a nested XR. */
export function mockAdvice(
  supplies: readonly Pick<Supply, 'path' | 'value'>[],
  { resources, lastPass: { prefix } }: LiveComposite,
): string {
  const byKey = groupBy(supplies, ({ path }) => String(path[2]));
  const nested = [...byKey.keys()].find((key) => resources.get(key)?.nested);
  if (nested !== undefined) {
    return `"${nested}" is an XR. Under "mocks" in crosscheck.yaml, give its own resources the status that it takes this from.`;
  }
  const mocks = [...byKey].map(([key, group]) =>
    group.reduce<JsonObject>((mock, { path, value }) => withMocked(mock, fieldOf(path), value), {
      resource: prefix + key,
    }),
  );
  return `Add this to crosscheck.yaml, with realistic values:\n${indented(writeYaml({ mocks }), 2).trimEnd()}`;
}

function withMocked(mock: JsonObject, field: Path, value: Supply['value']): JsonObject {
  if (field[0] !== 'connectionDetails') return setField(mock, field, value);
  const details = { ...objectAt(mock, 'connectionDetails'), [field[1] ?? 'key']: STAND_IN };
  return { ...mock, connectionDetails: details };
}

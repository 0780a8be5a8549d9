import { fieldSchema, type Schema } from '../../apiserver/schema.ts';
import type { LiveComposite, Seed } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { objectAt, own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';

/** Whether an object of this schema can have a field at a path. */
export function declares(schema: Schema, path: Path): boolean {
  const [segment, ...rest] = path;
  if (segment === undefined || schema.preserveUnknownFields || schema.additionalProperties === true) return true;
  if (schema.embeddedResource && segment === 'metadata') return true;
  const child = schema.type === 'array' ? schema.items : fieldSchema(schema, String(segment));
  return child !== undefined && declares(child, rest);
}

/** What the user observed of a resource. If the first reconcile failed, only the settlement's start has it. */
export function seedOf(settlement: Settlement | undefined, live: LiveComposite, key: string): Seed | undefined {
  const start = settlement?.live === live ? settlement.setup.start : undefined;
  return live.resources.get(key)?.seed ?? (start?.kind === 'observed' ? start.seeds.get(key) : undefined);
}

/**
 * Gives a test for the paths of a request that a real provider may fill in, even if the mock provider does not. That
 * leaves out a status that the user observed, and any field that the resource's CRD does not have.
 */
export function mockedPaths(live: LiveComposite, settlement?: Settlement): (path: Path) => boolean {
  const observed = live.lastPass.reconciliation.observed?.resources;
  return ([root, section, key, part, ...field]) => {
    const resource = root === 'observed' && section === 'resources' ? own(observed, String(key))?.resource : undefined;
    if (resource === undefined) return false;
    if (part === 'connectionDetails') return objectAt(resource, 'spec', 'writeConnectionSecretToRef') !== undefined;
    const seed = seedOf(settlement, live, String(key));
    if (part !== 'resource' || field[0] !== 'status' || seed?.object.status !== undefined) return false;
    const { schema } = live.world.typeOf(resource);
    return schema === undefined || declares(schema, field);
  };
}

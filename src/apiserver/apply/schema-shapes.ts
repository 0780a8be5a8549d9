import { mapValueSchema, type Schema } from '../schema.ts';
import { freeForm, type ListShape, type MapShape, mapList, type Shape, struct, unknownShape } from './shape.ts';

const text: Shape = { scalar: 'string' };
const number: Shape = { scalar: 'number' };
const flag: Shape = { scalar: 'boolean' };
const textMap = struct({}, { others: text });

const ownerReferenceShape = struct(
  { apiVersion: text, kind: text, name: text, uid: text, controller: flag, blockOwnerDeletion: flag },
  { atomic: true },
);

export const metadataShape = struct({
  name: text,
  generateName: text,
  namespace: text,
  selfLink: text,
  uid: text,
  resourceVersion: text,
  generation: number,
  creationTimestamp: text,
  deletionTimestamp: text,
  deletionGracePeriodSeconds: number,
  labels: textMap,
  annotations: textMap,
  ownerReferences: mapList({ uid: '' }, ownerReferenceShape),
  finalizers: { list: { type: 'set', items: text, keys: new Map() } },
  managedFields: { list: { type: 'atomic', items: freeForm, keys: new Map() } },
});

/** What every resource has, whatever its schema says. */
export const resourceFields = { apiVersion: text, kind: text, metadata: metadataShape };

export const shapeWithoutSchema = struct(resourceFields, { others: unknownShape, othersAreFields: true });

export function shapeOfResource(schema: Schema): Shape {
  return shapeOf({ ...schema, type: 'object', embeddedResource: true }, false);
}

/** Unlike pruning, apply lets `x-kubernetes-preserve-unknown-fields` reach every object below it. */
function shapeOf(schema: Schema, parentPreserves: boolean): Shape {
  const preserves = parentPreserves || schema.preserveUnknownFields;
  switch (schema.type) {
    case 'object':
      return { map: mapShapeOf(schema, preserves) };
    case 'array':
      return { list: listShapeOf(schema, preserves) };
    case undefined:
      return { scalar: 'any', map: mapShapeOf(schema, preserves), list: listShapeOf(schema, preserves) };
    case 'string':
      // With a format, only validation minds a number in place of a string.
      return { scalar: schema.format === undefined || schema.format === 'byte' ? 'string' : 'any' };
    default:
      return { scalar: schema.type === 'integer' ? 'number' : schema.type };
  }
}

function mapShapeOf(schema: Schema, preserves: boolean): MapShape {
  const fields = new Map<string, Shape>();
  for (const [name, property] of schema.properties) fields.set(name, shapeOf(property, preserves));
  if (schema.embeddedResource) for (const [name, shape] of Object.entries(resourceFields)) fields.set(name, shape);

  const values = mapValueSchema(schema);
  const open = schema.additionalProperties ?? (preserves || fields.size === 0);
  const others = values === undefined ? (open ? freeForm : undefined) : shapeOf(values, preserves);
  return { atomic: schema.mapType === 'atomic', fields, others, othersAreFields: false };
}

function listShapeOf({ listType = 'atomic', listMapKeys, items }: Schema, preserves: boolean): ListShape {
  return {
    type: listType,
    items: items === undefined ? freeForm : shapeOf(items, preserves),
    keys: new Map(listMapKeys.map((name) => [name, items?.properties.get(name)?.default])),
  };
}

import { mapValues, own } from '../../manifests/json.ts';
import { freeForm, mapList, type Shape, struct } from '../apply/shape.ts';
import type { FieldType, Scalar, TypeTable } from './types.ts';

/** What has a JSON form of its own in Go fits any scalar here, and is refused only when it is decoded. */
const scalars: Readonly<Record<Scalar, Shape>> = {
  string: { scalar: 'string' },
  bytes: { scalar: 'string' },
  boolean: { scalar: 'boolean' },
  integer: { scalar: 'number' },
  number: { scalar: 'number' },
  time: { scalar: 'any' },
  'int-or-string': { scalar: 'any' },
  quantity: { scalar: 'any' },
  any: freeForm,
};

export function shapeOfType(root: string, table: TypeTable): Shape {
  const structs = new Map<string, Shape>();
  const shapeOf = (type: FieldType): Shape => {
    if (typeof type === 'string') return own<Shape>(scalars, type) ?? structs.get(type) ?? shapeOfStruct(type);
    if ('map' in type) return struct({}, { others: shapeOf(type.map), atomic: type.atomic === true });
    const items = shapeOf(type.list);
    const keys = type.keys && mapValues(type.keys, (fallback) => fallback ?? undefined);
    return keys ? mapList(keys, items) : { list: { type: type.set ? 'set' : 'atomic', items, keys: new Map() } };
  };
  const shapeOfStruct = (name: string): Shape => {
    // Known before its fields are, since a CRD's schema contains itself.
    const fields = new Map<string, Shape>();
    const shape = struct({}, { fields, atomic: table[name]?.atomic === true });
    structs.set(name, shape);
    for (const [field, type] of Object.entries(table[name]?.fields ?? {})) fields.set(field, shapeOf(type));
    return shape;
  };
  return shapeOf(root);
}

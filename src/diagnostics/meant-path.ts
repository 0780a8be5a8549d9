import { fieldSchema, type Schema } from '../apiserver/schema.ts';
import type { Path } from '../support/location.ts';
import { nearMiss } from '../support/near-miss.ts';

/** The path of a schema that another is most likely a mistyping of. */
export function meantPath(schema: Schema, [segment, ...rest]: Path): Path | undefined {
  if (segment === undefined) return [];
  const isKnown = typeof segment === 'number' || fieldSchema(schema, segment) !== undefined;
  const field = isKnown ? segment : nearMiss(segment, schema.properties.keys());
  if (field === undefined) return undefined;
  const child = typeof field === 'number' ? schema.items : fieldSchema(schema, field);
  const below = child && meantPath(child, rest);
  return below && [field, ...below];
}

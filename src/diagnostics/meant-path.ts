import { fieldSchema, type Schema } from '../apiserver/schema.ts';
import { formatFieldPath } from '../manifests/fieldpath.ts';
import { jsonEqual } from '../manifests/json.ts';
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

/** For a field that a schema lacks: the name that it nearly has, or the place one level off that has that name. */
export function undeclaredFieldFix(schema: Schema | undefined, path: Path): string | undefined {
  if (schema === undefined) return undefined;
  const name = String(path.at(-1));
  const [place, other] = [...placesOf(name, schema, [])].filter((found) => isOneLevelOff(found, path));
  if (place && other === undefined) return `Did you mean ${formatFieldPath(place)}? Check its indentation.`;
  const meant = meantPath(schema, path)?.at(-1);
  return meant === undefined || meant === name ? undefined : `Did you mean "${meant}"?`;
}

function isOneLevelOff(left: Path, right: Path): boolean {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  return jsonEqual(short, long.toSpliced(-2, 1));
}

/** These repeat other fields, or have names as common as `name` that mean something else. */
const NEVER_MEANT = /^(status|initProvider)$|(Ref|Selector|To)$/;

function* placesOf(name: string, { properties }: Schema, path: Path): Iterable<Path> {
  if (properties.has(name)) yield [...path, name];
  for (const [field, child] of properties) if (!NEVER_MEANT.test(field)) yield* placesOf(name, child, [...path, field]);
}

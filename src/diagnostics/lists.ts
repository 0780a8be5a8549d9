import { fieldSchema, type Schema } from '../apiserver/schema.ts';
import { walk } from '../functions/paths.ts';
import { isList, type JsonList, type JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';

/** The outermost lists of a resource's spec. */
export function listsIn({ spec = null }: JsonObject): (readonly [Path, JsonList])[] {
  return [...walk(spec, ['spec'])].flatMap(([path, value]) =>
    isList(value) && path.every((segment) => typeof segment === 'string') ? [[path, value] as const] : [],
  );
}

export function schemaAt(schema: Schema | undefined, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (parent, field) => parent && (typeof field === 'number' ? parent.items : fieldSchema(parent, field)),
    schema,
  );
}

export const isMerged = (list: Schema | undefined): boolean => list?.listType === 'map' || list?.listType === 'set';

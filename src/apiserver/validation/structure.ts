import { canonicalJson, isList, isObject, type Json, type JsonList, type JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type FieldError, fieldError, fieldText, invalid } from '../field-error.ts';
import { fieldSchema, type Schema } from '../schema.ts';
import { checkEmbeddedResource, type Fault } from './metadata.ts';
import { itemKey } from './revision.ts';

/** Items of set and map lists that are there twice. */
export function findRepeats(object: JsonObject, root: Schema): FieldError[] {
  return collect(object, root, (value, schema) =>
    isList(value) && (schema.listType === 'set' || schema.listType === 'map') ? repeatsIn(value, schema) : undefined,
  );
}

/** Faults in the type and metadata of resources within a resource. */
export function findBadEmbeddedResources(object: JsonObject, root: Schema): FieldError[] {
  return collect(object, root, (value, schema) =>
    schema.embeddedResource && isObject(value) ? checkEmbeddedResource(value) : undefined,
  );
}

function collect(
  object: JsonObject,
  root: Schema,
  inspect: (value: JsonList | JsonObject, schema: Schema) => readonly Fault[] | undefined,
): FieldError[] {
  const errors: FieldError[] = [];
  const path: (string | number)[] = [];
  const visitBelow = (step: string | number, value: Json, schema: Schema | undefined): void => {
    if (schema === undefined || typeof value !== 'object' || value === null) return;
    path.push(step);
    for (const [below, complaint] of inspect(value, schema) ?? []) {
      const where: Path = [...path, ...below];
      errors.push(fieldError(where, complaint, fieldText(where, root)));
    }
    visitParts(value, schema);
    path.pop();
  };
  const visitParts = (value: JsonList | JsonObject, schema: Schema): void => {
    if (isList(value)) for (const [index, item] of value.entries()) visitBelow(index, item, schema.items);
    else for (const name in value) visitBelow(name, value[name] as Json, fieldSchema(schema, name));
  };
  visitParts(object, root);
  return errors;
}

/** A key is reported once, where it first comes again. */
function repeatsIn(items: JsonList, schema: Schema): Fault[] {
  const isMap = schema.listType === 'map';
  const stray = isMap ? items.findIndex((item) => item !== null && !isObject(item)) : -1;
  if (stray >= 0) return [[[stray], invalid(items[stray] ?? null, 'must be an object for an array of list-type map')]];

  const counts = new Map<string, number>();
  return items.flatMap((item, index): Fault[] => {
    const key = isMap ? itemKey(item, schema) : canonicalJson(item);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count === 2 ? [[[index], { type: 'FieldValueDuplicate', value: JSON.parse(key) as Json }]] : [];
  });
}

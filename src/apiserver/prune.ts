import { isList, isObject, type Json, type JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { resourceFields } from './apply/schema-shapes.ts';
import { rewriteFields, rewriteItems } from './rewrite.ts';
import { fieldSchema, type Schema } from './schema.ts';

export interface Pruned {
  readonly object: JsonObject;
  /** The fields that were dropped because no schema declares them. */
  readonly unknown: readonly Path[];
}

/**
 * What the server keeps of a resource: no undeclared fields, no nulls that are neither nullable nor about to be
 * defaulted, and nothing empty in `metadata`. Without a schema, only `metadata` is touched.
 */
export function prune(object: JsonObject, schema: Schema | undefined): Pruned {
  const pruner = new Pruner();
  return {
    object: pruner.fields(object, schema, schema?.preserveUnknownFields ?? true, true),
    unknown: pruner.unknown,
  };
}

class Pruner {
  readonly unknown: Path[] = [];
  readonly #path: (string | number)[] = [];

  fields(object: JsonObject, schema: Schema | undefined, preserves: boolean, isResource: boolean): JsonObject {
    return rewriteFields(object, (value, name) => {
      if (isResource && Object.hasOwn(resourceFields, name)) return name === 'metadata' ? this.#metadata(value) : value;
      const child = schema && fieldSchema(schema, name);
      if (child === undefined && schema?.additionalProperties === undefined) {
        return preserves ? value : this.#drop(name);
      }
      if (value === null && child !== undefined && !child.nullable && child.default === undefined) return undefined;
      return this.#below(name, value, child, false);
    });
  }

  /** A list that preserves unknown fields does so for its items. An object does not for its declared fields. */
  #below(step: string | number, value: Json, schema: Schema | undefined, listPreserves: boolean): Json {
    if (typeof value !== 'object' || value === null) return value;
    const preserves = listPreserves || schema?.preserveUnknownFields === true;
    this.#path.push(step);
    const pruned = isList(value)
      ? rewriteItems(value, (item, index) => this.#below(index, item, schema?.items, preserves))
      : this.fields(value, schema, preserves, schema?.embeddedResource === true);
    this.#path.pop();
    return pruned;
  }

  /** Metadata passes through a Go struct, whose zero values are left out. */
  #metadata(metadata: Json): Json {
    if (!isObject(metadata)) return metadata ?? {};
    return rewriteFields(metadata, (value, name) => {
      if (!resourceFields.metadata.map?.fields.has(name)) return this.#drop('metadata', name);
      if (value === null || value === '' || (name === 'generation' && value === 0)) return undefined;
      if (typeof value !== 'object') return value;
      if (Object.keys(value).length === 0) return undefined;
      if (!isList(value)) return rewriteFields(value, (text) => text ?? '');
      return rewriteItems(value, (item) => (name === 'ownerReferences' ? ownerReference(item ?? {}) : (item ?? '')));
    });
  }

  #drop(...steps: Path): undefined {
    this.unknown.push([...this.#path, ...steps]);
  }
}

const referenceTexts = ['apiVersion', 'kind', 'name', 'uid'];
const referenceFlags = ['controller', 'blockOwnerDeletion'];

function ownerReference(reference: Json): Json {
  if (!isObject(reference)) return reference;
  const known = rewriteFields(reference, (value, name) =>
    referenceTexts.includes(name) || referenceFlags.includes(name) ? (value ?? undefined) : undefined,
  );
  return referenceTexts.reduce((filled, name) => (name in filled ? filled : { ...filled, [name]: '' }), known);
}

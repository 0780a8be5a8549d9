import type { Json, JsonObject } from '../../manifests/json.ts';

/** A kind that Kubernetes serves without a CRD. */
export interface KindEntry {
  readonly namespaced: boolean;
  /** The name of its type in each version that is served. */
  readonly versions: Readonly<Record<string, string>>;
}

/** The Go structs of an API group, by a name such as `apps.v1.Deployment`. */
export type TypeTable = Readonly<Record<string, StructType>>;

export interface StructType {
  readonly fields: Readonly<Record<string, FieldType>>;
  readonly atomic?: boolean;
  /** Only those that OpenAPI tells of. `{}` marks a struct that is there even when it is left out. */
  readonly defaults?: JsonObject;
}

/** A string is one of `Scalar`, or the name of a struct. */
export type FieldType = string | ListType | MapType;

export type Scalar =
  'string' | 'bytes' | 'time' | 'boolean' | 'integer' | 'number' | 'int-or-string' | 'quantity' | 'any';

export interface ListType {
  readonly list: FieldType;
  readonly set?: boolean;
  /** The fields that tell items apart, each with its default, or with null if it has none. */
  readonly keys?: Readonly<Record<string, Json>>;
}

export interface MapType {
  readonly map: FieldType;
  readonly atomic?: boolean;
}

import type { Schema } from '../../apiserver/schema.ts';
import type { Keyed } from '../../functions/protocol.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Composition } from '../composition.ts';
import type { Layout } from '../crossplane.ts';
import type { Definition } from '../definition.ts';
import type { Runtime } from '../pipeline/runtime.ts';
import type { ObjectLookup } from '../reconcile/object-store.ts';

/** What is installed in the cluster where an XR settles. Its methods may throw an `InputError`. */
export interface World {
  readonly context: JsonObject;
  readonly store: ObjectLookup;
  /** OpenAPI v3 documents. */
  readonly schemas: readonly JsonObject[];
  runtimeOf(composition: Composition): Runtime;
  typeOf(resource: JsonObject): ResourceType;
  isXr(resource: JsonObject): boolean;
  /** How a composed XR is composed in turn. `past` is for one that exists. */
  recipeOf(xr: JsonObject, past: Past | undefined): Recipe;
  mockOf(key: string, resource: JsonObject): Mock;
  /** What is laid over the result of a nested XR. */
  mockOfXr?(key: string, xr: JsonObject): Mock | undefined;
}

export interface Recipe {
  readonly composition: Composition;
  readonly layout: Layout;
  readonly definition: Definition | undefined;
}

/** What an XR that exists was last sent as, and which Composition it ran. */
export interface Past {
  readonly xr: JsonObject;
  readonly composition: Composition;
  /** Its XRD at that time, where `xr` lacks the defaults. */
  readonly definition?: Definition | undefined;
}

/** What Kubernetes, a CRD or an XRD says of a kind. For one that none of them knows, every field is absent. */
export interface ResourceType {
  /** Absent for a version that is not served. */
  readonly schema?: Schema | undefined;
  /** In place of a schema, for one of Kubernetes' own kinds: the name of its type. */
  readonly builtIn?: string | undefined;
  readonly versions?: readonly string[];
  readonly namespaced?: boolean | undefined;
}

export interface Mock {
  readonly status?: JsonObject;
  /** For a managed resource that is written without one. */
  readonly externalName?: string | undefined;
  /** In base64. */
  readonly connectionDetails?: Keyed<string>;
}

import type { Coverage } from '../languages/coverage.ts';
import type { Json, JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { Origin } from './origin.ts';
import type { RunFunctionRequest } from './protocol.ts';

/**
 * Runs a step's code again, watching all that it does. That is too slow for every render, so a built-in only offers
 * it, and whoever needs detail asks. Another request or another seed shows what the step would have done instead.
 */
export type Inspect = (request: RunFunctionRequest, chance?: Chance) => Inspection;

export interface Chance {
  readonly seed: string;
  readonly now: number;
  /** Whether a template's `keys` and `values` give another order than the sorted one. */
  readonly rotatesMaps?: boolean;
}

export interface Inspection {
  /** The template or program. Patches have none. */
  readonly code: string;
  readonly isOfPatches?: true;
  /** Why the code stopped short, if it did. */
  readonly failure?: {
    readonly message: string;
    readonly origin: Origin;
    /** For a patch, all that it read, by paths within the request. */
    readonly reads?: readonly PatchRead[];
  };
  /** In the order in which they happened. */
  readonly absent: readonly AbsentRead[];
  readonly writes: readonly Write[];
  readonly instructions?: readonly Instruction[];
  /** The documents of a template that have no `---` after them, so that the next one takes their place. */
  readonly overwritten?: readonly { readonly kind: string; readonly origin: Origin }[];
  coverage(): Coverage<Origin>;
}

/** The code looked for something that the request does not have. */
export interface AbsentRead {
  /** Within the request, up to and including the first key that is missing. A patch gives its whole path. */
  readonly path: Path;
  readonly origin: Origin;
}

/** One thing that a step wrote to a composed resource or to the XR. */
export interface Write {
  /** Absent for the XR. */
  readonly key: string | undefined;
  readonly via: 'template' | 'kcl' | 'base' | 'patch';
  /** Whether it stands in for all that the key held, rather than adding to it. */
  readonly replaces: boolean;
  /** What was written. For a patch, the whole object afterwards. */
  readonly object: JsonObject;
  readonly patch?: PatchRun;
  /** Whether it set the field at a path. */
  sets(path: Path): boolean;
  /** Whether that field has its value from a schema of the function's code, which the author did not write there. */
  isDefault?(path: Path): boolean;
  /** Where that field is written, or else the nearest one above it. */
  originOf(path: Path): Origin;
}

/** A document of one of the function's own kinds, such as `ExtraResources`. */
export type Instruction = Pick<Write, 'object' | 'originOf'>;

export interface PatchRun {
  readonly from: 'composite' | 'resource' | 'environment';
  readonly source: JsonObject;
  readonly reads: readonly PatchRead[];
  readonly isRequired: boolean;
  readonly target: Path;
  readonly before: JsonObject;
}

export interface PatchRead {
  readonly path: Path;
  readonly origin: Origin;
  readonly value: Json | undefined;
}

/** A place where a step refers to composed resources by key. */
export interface KeyReference {
  readonly name: string;
  readonly origin: Origin;
  readonly fits: (key: string) => boolean;
  /** A sentence on what happens if no key fits. */
  readonly effect: string;
}

/** Resources that function-sequencer leaves out, because an earlier item of their sequence is not ready. */
export interface Delay {
  readonly keys: readonly string[];
  /** That item, and where it is written. */
  readonly pattern: string;
  readonly origin: Origin;
  /** The keys of that item that are not ready. None if no resource fits it. */
  readonly unready: readonly string[];
  readonly fits: (key: string) => boolean;
}

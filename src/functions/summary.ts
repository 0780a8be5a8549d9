import { type JsonObject, stringAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { RunFunctionRequest } from './protocol.ts';

/**
 * Facts about a template's or a KCL program's run that cost next to nothing to gather. A rule uses them to skip an
 * inspection that cannot find anything, so they may overstate what an inspection shows, never understate it.
 */
export interface Summary {
  /** Whether it read the clock or asked for a random value. */
  readonly usesChance: boolean;
  /** Whether it listed a map in an order that Go leaves open. KCL's dicts have an order. */
  readonly usesMapOrder?: boolean;
  /** At least the paths of `Inspection.absent`. */
  absent(): readonly Path[];
  mayRepeatKey(): boolean;
  /** Whether it may have written the XR's `spec` or `metadata`. */
  mayWriteBesideStatus(): boolean;
  /** The objects of `Inspection.instructions`. */
  readonly instructions: readonly JsonObject[];
  /** Whether a template's output may have one of Go's complaints about a format, an exponent, or a map as Go prints it. */
  mayBeGarbled?(): boolean;
  /** Whether `Inspection.overwritten` may have any. */
  mayOverwriteDocument?(): boolean;
}

/** The same for a run of patches. */
export interface PatchSummary {
  readonly mayRepeatKey: boolean;
  readonly mayWriteBesideStatus: boolean;
  /** Whether a patch may have replaced a map or a list with one that lacks some of its members. */
  readonly mayDiscard: boolean;
  /** Whether a path of a patch may have missed a key with dots in it, for lack of brackets. */
  readonly mayMissDottedKey: boolean;
}

export function hasKindOfXr(object: JsonObject, { observed }: RunFunctionRequest): boolean {
  return stringAt(object, 'kind') === stringAt(observed?.composite?.resource, 'kind');
}

export function hasSpecOrMetadata({ spec, metadata }: JsonObject): boolean {
  return spec !== undefined || metadata !== undefined;
}

import { type JsonObject, listAt, stringAt } from '../manifests/json.ts';
import type { RunFunctionResponse } from './protocol.ts';

const annotation = 'crosscheck/converted-from-mode';

/**
 * The `metadata` of an input made from a `mode: Resources` Composition. With it, the built-ins do what Crossplane
 * itself did where that differs from the functions that replaced it.
 */
export const nativeMetadata: JsonObject = { annotations: { [annotation]: 'Resources' } };

export function isNativeInput(input: JsonObject | undefined): boolean {
  return stringAt(input, 'metadata', 'annotations', annotation) === 'Resources';
}

/** The `output` by which a native step names the resources that are not created, updated or deleted. */
export function unappliedOutput(keys: readonly string[]): JsonObject {
  return { unapplied: keys };
}

export function unappliedIn(response: RunFunctionResponse | undefined): string[] {
  return listAt(response?.output, 'unapplied').filter((key) => typeof key === 'string');
}

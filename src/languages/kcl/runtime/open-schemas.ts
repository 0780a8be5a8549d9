import { type JsonObject, objectAt } from '../../../manifests/json.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import { Dict } from './dict.ts';
import { spend } from './limits.ts';
import type { Value } from './values.ts';

/** Ends the name of a file whose schemas stand in for ones that are not at hand, and whose defaults are unknown. */
export const OPEN_FILE = '.open.k';

export function isOpen({ instance }: Dict): boolean {
  return instance?.schema.declaration.module.source.file.endsWith(OPEN_FILE) ?? false;
}

/**
 * function-kcl can cut the last value of an object, so order counts. A real model sorts its attributes, and that of a
 * managed resource ends in defaults that are safe to cut, for which `kind` stands in.
 */
export function inModelOrder(sorted: JsonObject): JsonObject {
  const { kind, ...rest } = sorted;
  return kind !== undefined && objectAt(sorted, 'spec', 'forProvider') ? { ...rest, kind } : sorted;
}

/** Throws if the real schema could have given `holder` a default for a key that it lacks. */
export function refuseUnknownDefault(holder: Dict, key: string, instances: readonly Dict[]): void {
  for (const values of instances) {
    if (!isOpen(values)) continue;
    // Of a whole object, only the spec has defaults.
    if (!holds(values.has('apiVersion') ? values.get('spec') : values, holder)) continue;
    throw new UnsupportedError(
      `the code reads "${key}" from a ${values.instance?.schema.name} that does not set it. Its model may give that a default, but no CRD is at hand to tell`,
    );
  }
}

function holds(value: Value, wanted: Dict): boolean {
  const children = value instanceof Dict ? value.values : value;
  if (!Array.isArray(children)) return false;
  spend(children.length);
  return value === wanted || (children as Value[]).some((child) => holds(child, wanted));
}

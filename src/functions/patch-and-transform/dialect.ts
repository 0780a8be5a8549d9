/**
 * The implementations of patch-and-transform that this one stands in for. The code says where they part.
 *
 * - `stock`: function-patch-and-transform.
 * - `early-stock`: that function before v0.3.0, as it was in late 2023.
 * - `fork`: function-conditional-patch-and-transform, which is the function of that time with CEL conditions.
 * - `early-fork`: the fork's first generation, in which a condition is an object.
 * - `native`: `mode: Resources` in Crossplane v1.
 */
export type Dialect = 'stock' | 'early-stock' | 'fork' | 'early-fork' | 'native';

/** The function of late 2023, and the forks that were made from it. */
export function isEarly(dialect: Dialect): boolean {
  return dialect === 'fork' || groupsPatches(dialect);
}

/** Whether all the patches of one direction run before those of the next, rather than in the order written. */
export function groupsPatches(dialect: Dialect): boolean {
  return dialect === 'early-stock' || dialect === 'early-fork';
}

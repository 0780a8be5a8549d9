// An id gains qualifiers when its XR gains a namesake, so one XR can have several ids in a history.

/** Splits before each of the signs that `pairing.ts` puts in front of a qualifier. */
const partsOf = (id: string): string[] => id.split(/(?=[@#~+])/);

/** `Kind/name` or `Kind/namespace/name`. */
export const unqualified = (id: string): string => partsOf(id)[0] ?? id;

/** The same for an id that a report has labelled with its cluster. */
export const xrPathIn = (id: string): string => unqualified(id).replace(/ .*/, '');

export const xrNameIn = (id: string): string => xrPathIn(id).split('/').at(-1) ?? '';

/** Whether one id says no more than the other does, as `XApp/shop` and `XApp/shop@prod.yaml` do. */
export function mayBeSameCase(left: string, right: string): boolean {
  const [one, other] = [partsOf(left), partsOf(right)];
  return one.every((part) => other.includes(part)) || other.every((part) => one.includes(part));
}

/**
 * What one request did not run of a real function, by file: the offsets at which such code starts and ends, in turn.
 * A file that was not loaded has no entry.
 */
export type Missed = Readonly<Record<string, readonly number[]>>;

export function isMissed(boundaries: readonly number[], offset: number): boolean {
  let [low, high] = [0, boundaries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((boundaries[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}

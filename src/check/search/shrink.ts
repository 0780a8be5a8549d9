import { fieldAt } from '../../functions/paths.ts';
import type { Path } from '../../support/location.ts';
import { type Candidate, differingBelow, edited } from './xrs/candidate.ts';

/** Takes back as much of a candidate's difference from `origin` as `holds` allows, asking it at most `limit` times. */
export async function shrink(
  candidate: Candidate,
  origin: Candidate,
  limit: number,
  holds: (smaller: Candidate) => Promise<boolean>,
): Promise<Candidate> {
  let [current, asked] = [candidate, 0];
  const takeBack = async (paths: readonly Path[], isKnownToFail = false): Promise<boolean> => {
    const [only] = paths;
    if (only === undefined || asked >= limit) return only === undefined;
    if (!isKnownToFail) {
      // From the end, so that removing an item of a list does not move those that are still to come.
      const smaller = edited(
        current,
        paths.toReversed().map((path) => ({ path, value: fieldAt(origin, path) })),
      );
      asked++;
      if (await holds(smaller)) {
        current = smaller;
        return true;
      }
    }
    if (paths.length === 1) {
      const inner = differingBelow(current, origin, only);
      await takeBack(inner, fieldAt(origin, only) !== undefined);
    } else {
      const middle = paths.length >> 1;
      await takeBack(paths.slice(0, middle), await takeBack(paths.slice(middle)));
    }
    return false;
  };
  await takeBack(differingBelow(current, origin, []));
  return current;
}

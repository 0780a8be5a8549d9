import { schemaAt } from '../../diagnostics/lists.ts';
import { fieldAt } from '../../functions/paths.ts';
import type { Path } from '../../support/location.ts';
import { type Candidate, differingBelow, edited, editsBetween } from './xrs/candidate.ts';
import { nameOfField } from './xrs/fields.ts';
import { fullestOf, resized } from './xrs/samples.ts';
import type { Shape } from './xrs/shape.ts';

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

const MAX_VALUES_RESET = 6;

/**
 * Puts the usual made-up value in the place of each that `holds` does not need, such as one from an example. So a
 * finding is the same however the search came upon it.
 */
export async function withUsualValues(
  candidate: Candidate,
  origin: Candidate,
  { before }: Shape,
  holds: (other: Candidate) => Promise<boolean>,
): Promise<Candidate> {
  const resets = editsBetween(origin, candidate).flatMap(({ path, value }) => {
    const schema = schemaAt(before, path);
    if (typeof value === 'object' || value === undefined || (!schema && typeof value !== 'string')) return [];
    const name = nameOfField({ path });
    // The items of a list differ from each other.
    const index = path.findLast((key) => typeof key === 'number') ?? 0;
    const usual = resized([fullestOf(schema, name)], index + 1)[index];
    const isFree = schema ? schema.type !== 'boolean' : path.length > 2;
    return isFree && usual !== value ? { path, value: usual } : [];
  });
  let current = candidate;
  for (const reset of resets.slice(0, MAX_VALUES_RESET)) {
    const other = edited(current, [reset]);
    if (await holds(other)) current = other;
  }
  return current;
}

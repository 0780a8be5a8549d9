import { type Json, objectAt, valueAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { FieldFacts } from './facts.ts';
import { type Forcing, forcesOn, forcingOf, isEmpty, isSameValue } from './values.ts';

/**
 * What a provider makes of an edit, where it does not simply apply it.
 *
 * - `replaces`: it needs a new resource, so the provider refuses it.
 * - `replaces-unless-same`: likewise, unless the cloud had picked this very value.
 * - `retargets`: a reference names another resource, which would need a new one if it were resolved again.
 * - `may-replace`: it depends on something that is not known.
 * - `untried`: the table does not say.
 * - `kept`: a dropped field keeps its value.
 * - `creation-only`: it is in `initProvider`.
 */
export type Consequence =
  'replaces' | 'replaces-unless-same' | 'retargets' | 'may-replace' | 'untried' | 'kept' | 'creation-only';

export interface FieldConsequence {
  readonly path: Path;
  readonly consequence: Consequence;
}

/** One field or block in each of the places that tell of it. */
export interface Site {
  readonly path: Path;
  readonly was: Json | undefined;
  readonly now: Json | undefined;
  /** In the new `initProvider`. */
  readonly initial: Json | undefined;
  readonly observed: Json | undefined;
  readonly reported: Json | undefined;
  /** Whether it is within a block that the cloud had filled in. */
  readonly isCloudChosen: boolean;
}

const ORIGIN =
  /^(snapshot(Id|Name|Arn)|restoreTo|replicationSource|global(Cluster|Replication)|source(Db|Instance)|launchTemplate)/;

const CONSEQUENCES: Readonly<Record<Forcing, Consequence | undefined>> = {
  yes: 'replaces',
  maybe: 'may-replace',
  no: undefined,
};

export const found = (path: Path, consequence: Consequence | undefined): FieldConsequence[] =>
  consequence ? [{ path, consequence }] : [];

export function fieldOf({ path, was, now, initial, observed, reported, isCloudChosen }: Site, name: string): Site {
  const at = (block: Json | undefined): Json | undefined => valueAt(block, name) ?? undefined;
  return {
    path: [...path, name],
    was: at(was),
    now: at(now),
    initial: at(initial),
    observed: at(observed),
    reported: at(reported),
    isCloudChosen,
  };
}

/** For a field of plain values, whose neighbours are in `block`. */
export function consequenceOfValue(
  facts: FieldFacts,
  { was, now: written, observed, reported, isCloudChosen }: Site,
  block: Json | undefined,
): Consequence | undefined {
  const now = written ?? facts.default;
  if (observed != null && isSameValue(facts, observed, now)) return undefined;
  if (facts.forces === 'untried' && !facts.condition) return 'untried';
  const known = was ?? reported;
  if (known !== undefined || !(facts.computed || isCloudChosen)) {
    const forcing = forcingOf(facts, known ?? facts.default, now, block);
    // A disk may have grown since its size was written.
    const hasGrown = typeof was === 'number' && typeof reported === 'number' && reported > was;
    return CONSEQUENCES[forcing === 'no' && hasGrown ? forcingOf(facts, reported, now, block) : forcing];
  }

  if (!facts.computed && (now === facts.default || isEmpty(now))) return undefined;
  const chosen = facts.default ?? (facts.mayStartOn?.(block) ? undefined : false);
  if (isSameChoice(facts, now, chosen)) return isCloudChosen || isCopy(block) ? unsureOf(facts) : undefined;
  const differs = !isEmpty(now) || facts.default !== undefined;
  return facts.forces === 'always' && differs && now !== 'false' ? 'replaces-unless-same' : unsureOf(facts);
}

/** For a value that replaces one that is not known. */
function unsureOf(facts: FieldFacts): Consequence | undefined {
  return facts.moves || facts.forces === 'sometimes' || forcesOn(facts, 'raise') || forcesOn(facts, 'lower')
    ? 'may-replace'
    : undefined;
}

/** Some switches are strings. */
const isSameChoice = (facts: FieldFacts, now: Json | undefined, chosen: Json | undefined): boolean =>
  typeof chosen === 'boolean'
    ? now === chosen || now === String(chosen)
    : chosen !== undefined && isSameValue(facts, now, chosen);

/** A resource that is made from another takes that one's values, and not the cloud's defaults. */
const isCopy = (block: Json | undefined): boolean =>
  Object.keys(objectAt(block) ?? {}).some((field) => ORIGIN.test(field));

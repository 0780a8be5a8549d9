import {
  canonicalJson,
  isList,
  type Json,
  type JsonObject,
  jsonEqual,
  objectAt,
  overlay,
  own,
  sortedKeys,
  valueAt,
} from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { FieldFacts, Fields, KindFacts } from './facts.ts';
import { isAlwaysResolved, retargetingOf } from './references.ts';
import { type Forcing, forcesOn, forcingOf, isEmpty, isSameValue, itemsOf } from './values.ts';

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

/** A managed resource that exists, and what it is changed to. */
export interface Update {
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** Its `status.atProvider`, of which `reported` is the part that a cluster really gave. */
  readonly observed: JsonObject | undefined;
  readonly reported: JsonObject | undefined;
  siblings(this: void): readonly [before: readonly JsonObject[], after: readonly JsonObject[]];
}

/** One field or block in each of the places that tell of it. */
interface Site {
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

const CONSEQUENCES: Readonly<Record<Forcing, Consequence | undefined>> = {
  yes: 'replaces',
  maybe: 'may-replace',
  no: undefined,
};
/** Providers add tags of their own, so that field is never empty, and a reference is no part of the real resource. */
const NEVER_LATE_INITIALISED = /^tags$|^autoGenerate|(Refs?|Selector)$/;

export function hasPolicy(resource: JsonObject, action: string): boolean {
  const policies = valueAt(resource, 'spec', 'managementPolicies');
  return !isList(policies) || policies.includes('*') || policies.includes(action);
}

export function consequencesOf(kind: KindFacts, update: Update): FieldConsequence[] {
  const { before, after, observed, reported } = update;
  const [was = {}, now = {}, initialWas = {}, initial = {}] = ['forProvider', 'initProvider'].flatMap((field) => [
    objectAt(before, 'spec', field),
    objectAt(after, 'spec', field),
  ]);
  const isWrittenBack = (name: string): boolean =>
    kind.lateInitialises !== false &&
    hasPolicy(after, 'LateInitialize') &&
    !isEmpty(own(was, name)) &&
    own(now, name) == null &&
    !NEVER_LATE_INITIALISED.test(name) &&
    !kind.notLateInitialised?.includes(name) &&
    !own(kind.fields, name)
      ?.from?.slice(1)
      .some((field) => own(now, field));
  const writtenBack = sortedKeys(was).filter(isWrittenBack);
  // A resource that was only observed may have been given any values, since none was applied.
  const isCloudChosen = !hasPolicy(before, 'Create') && !hasPolicy(before, 'Update');
  const site = {
    path: ['spec', 'forProvider'],
    was: overlay(initialWas, was),
    now: { ...now, ...Object.fromEntries(writtenBack.map((name) => [name, was[name] ?? null])) },
    initial,
    observed,
    reported,
    isCloudChosen,
  };
  return [
    ...new Judge(update.siblings).block(kind.fields, site),
    ...writtenBack.flatMap((name) => found(['spec', 'forProvider', name], 'kept')),
  ];
}

const found = (path: Path, consequence: Consequence | undefined): FieldConsequence[] =>
  consequence ? [{ path, consequence }] : [];

class Judge {
  readonly #siblings: Update['siblings'];

  constructor(siblings: Update['siblings']) {
    this.#siblings = siblings;
  }

  block(fields: Fields, block: Site): FieldConsequence[] {
    if (jsonEqual(block.was, block.now)) return [];
    return Object.entries(fields).flatMap(([name, facts]) => {
      const site = fieldOf(block, facts.sensitive ? `${name}SecretRef` : name);
      // The provider ignores what only `initProvider` has.
      if (site.now == null && site.initial != null) return [];
      const byReference = facts.from && this.#reference(name, facts, facts.from, block);
      if (byReference) return byReference;
      if (jsonEqual(site.was, site.now)) return [];
      // Another Secret may hold the same value.
      if (facts.sensitive)
        return found(site.path, facts.forces && facts.forces !== 'untried' ? 'may-replace' : undefined);
      if (facts.computed && (site.now == null || site.now === ''))
        return found(site.path, isEmpty(site.was) ? undefined : 'kept');
      return facts.fields ? this.#blocks(facts, site) : found(site.path, consequenceOfValue(facts, site, block.now));
    });
  }

  /** An older version of a kind has a list of one where a newer has an object. */
  #blocks(facts: FieldFacts, site: Site): FieldConsequence[] {
    const [was, now] = [itemsOf(site.was), itemsOf(site.now)];
    const isCloudChosen = site.isCloudChosen || (facts.computed === true && was.length === 0);
    const edit = now.length > was.length ? 'set' : 'unset';
    const existing = site.reported === undefined ? was : itemsOf(site.reported);
    if (was.length !== now.length && existing.length !== now.length && !isCloudChosen) {
      if (forcesOn(facts, edit)) return found(site.path, 'replaces');
      if (facts.forces === 'sometimes') return found(site.path, 'may-replace');
    }
    return pairsOf(was, now, facts.unordered).flatMap(([from, to]) => {
      const place = to ?? from;
      const item: Site = {
        path: isList(to === undefined ? site.was : site.now) && place !== undefined ? [...site.path, place] : site.path,
        was: was[from ?? -1],
        now: now[to ?? -1],
        initial: itemsOf(site.initial)[to ?? -1],
        observed: itemsOf(site.observed)[from ?? to ?? -1],
        reported: itemsOf(site.reported)[from ?? to ?? -1],
        isCloudChosen,
      };
      const inner = this.block(facts.fields ?? {}, item);
      return to === undefined ? inner.filter(({ consequence }) => consequence !== 'kept') : inner;
    });
  }

  /** Gives nothing where the values themselves decide. */
  #reference(
    name: string,
    facts: FieldFacts,
    from: NonNullable<FieldFacts['from']>,
    block: Site,
  ): FieldConsequence[] | undefined {
    const [value, ...pointers] = [name, from[1], from[2]].map((field) => fieldOf(block, field)) as [Site, ...Site[]];
    const changed = pointers.filter(({ was, now }) => !jsonEqual(was, now));
    const isGiven = (side: 'was' | 'now'): boolean => [value, ...pointers].some((site) => site[side] != null);
    const hasValues = value.was != null && value.now != null;
    if (
      hasValues
        ? !jsonEqual(value.was, value.now) || changed.length === 0
        : pointers.every(({ was, now }) => was == null && now == null)
    )
      return undefined;
    if (changed.length === 0 && jsonEqual(value.was, value.now)) return [];

    const { path } =
      (value.now != null && !hasValues ? value : changed.find(({ now }) => now != null)) ?? changed[0] ?? value;
    if (!isGiven('now')) return value.was == null ? found(path, 'kept') : undefined;
    if (!isGiven('was'))
      return value.now == null ? found(path, consequenceOfValue(facts, { ...value, now: name }, block.now)) : undefined;
    if (value.now != null && !hasValues && isSameValue(facts, value.observed, value.now)) return [];
    if (facts.forces === 'untried') return found(path, 'untried');
    if (!forcesOn(facts, 'raise') && !forcesOn(facts, 'lower') && facts.forces !== 'sometimes') return [];

    const [siblingsWere, siblings] = this.#siblings();
    const target = retargetingOf(
      name,
      from,
      { block: block.was, siblings: siblingsWere },
      { block: block.now, siblings },
    );
    const isApplied = !jsonEqual(value.was, value.now) || isAlwaysResolved(block.now, from);
    if (target === 'same') return [];
    if (target === 'other' && facts.forces === 'always') return found(path, isApplied ? 'replaces' : 'retargets');
    return found(path, isApplied ? 'may-replace' : undefined);
  }
}

function fieldOf({ path, was, now, initial, observed, reported, isCloudChosen }: Site, name: string): Site {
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

function consequenceOfValue(
  facts: FieldFacts,
  { was, now: written, observed, reported, isCloudChosen }: Site,
  block: Json | undefined,
): Consequence | undefined {
  const now = written ?? facts.default;
  if (observed != null && isSameValue(facts, observed, now)) return undefined;
  if (facts.forces === 'untried' && !facts.condition) return 'untried';
  const known = was ?? reported;
  if (known !== undefined || !(facts.computed || isCloudChosen))
    return CONSEQUENCES[forcingOf(facts, known ?? facts.default, now, block)];

  if (now === facts.default || (isEmpty(now) && !facts.computed)) return undefined;
  if (facts.forces === 'always' && !isEmpty(now)) return 'replaces-unless-same';
  return facts.moves || facts.forces === 'sometimes' || forcesOn(facts, 'raise') || forcesOn(facts, 'lower')
    ? 'may-replace'
    : undefined;
}

/** The places of the items to compare. Terraform compares a list by position, and a set by content. */
function pairsOf(
  was: readonly Json[],
  now: readonly Json[],
  unordered = false,
): [number | undefined, number | undefined][] {
  const placesLeft = (items: readonly Json[], others: readonly Json[]): number[] => {
    const shared = new Set(unordered ? others.map(canonicalJson) : []);
    return [...items.keys()].filter((index) => !shared.has(canonicalJson(items[index] ?? null)));
  };
  const [from, to] = [placesLeft(was, now), placesLeft(now, was)];
  return Array.from({ length: Math.max(from.length, to.length) }, (_, index) => [from[index], to[index]]);
}

import {
  canonicalJson,
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEqual,
  mapValues,
  objectAt,
  overlay,
  own,
  sortedKeys,
} from '../manifests/json.ts';
import type { FieldFacts, Fields, KindFacts } from './facts.ts';
import { hasPolicy } from './policies.ts';
import { consequenceOfReference, type Siblings } from './references.ts';
import { consequenceOfValue, type FieldConsequence, fieldOf, found, type Site } from './site.ts';
import { forcesOn, isEmpty, itemsOf } from './values.ts';

/** A managed resource that exists, and what it is changed to. */
export interface Update {
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** Its `status.atProvider`, of which `reported` is the part that a cluster really gave. */
  readonly observed: JsonObject | undefined;
  readonly reported: JsonObject | undefined;
  readonly siblings: Siblings;
}

/** Providers add tags of their own, so that field is never empty, and a reference is no part of the real resource. */
const NEVER_LATE_INITIALISED = /^tags$|^autoGenerate|(Refs?|Selector)$/;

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
    was: overlay(initialWas, hasPolicy(before, 'Update') ? was : asReported(was, reported)),
    now: { ...now, ...Object.fromEntries(writtenBack.map((name) => [name, was[name] ?? null])) },
    initial,
    observed,
    reported,
    isCloudChosen,
  };
  const judged = new Judge(update.siblings).block(kind.fields, site);
  return [
    // A CRD does not say what a dropped field goes back to.
    ...judged.flatMap((each) =>
      kind.isPartial && each.consequence === 'kept' ? found(each.path, 'may-replace') : each,
    ),
    ...writtenBack.flatMap((name) => found(['spec', 'forProvider', name], 'kept')),
  ];
}

/** Without `Update`, a spec may have differed from the real resource all along. */
function asReported(parameters: JsonObject, reported: JsonObject | undefined): JsonObject {
  return mapValues(parameters, (value, name) => {
    const real = own(reported, name);
    if (isObject(value)) return asReported(value, objectAt(itemsOf(real)[0]));
    return typeof value !== 'object' && typeof real === typeof value ? (real ?? value) : value;
  });
}

class Judge {
  readonly #siblings: Siblings;

  constructor(siblings: Siblings) {
    this.#siblings = siblings;
  }

  block(fields: Fields, block: Site): FieldConsequence[] {
    if (jsonEqual(block.was, block.now)) return [];
    return Object.entries(fields).flatMap(([name, facts]) => {
      const site = fieldOf(block, facts.sensitive ? `${name}SecretRef` : name);
      // The provider ignores what only `initProvider` has.
      if (site.now == null && site.initial != null) return [];
      const byReference = consequenceOfReference(name, facts, block, this.#siblings);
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

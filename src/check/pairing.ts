import { isWithin } from '../functions/sources.ts';
import { canonicalJson, compareBytewise, jsonEqual } from '../manifests/json.ts';
import { displayName, identityOf, nameOf } from '../manifests/kubernetes.ts';
import { folderOf } from '../repository/nearest.ts';
import { groupBy } from '../support/group-by.ts';
import { type Case, chosenComposition } from './cases.ts';

/** The same case in both revisions. `either` is the head's where there is one. */
export interface CasePair {
  readonly id: string;
  /** What settings can call it: its id, and the shorter ones that it shares with its namesakes. */
  readonly names: readonly string[];
  readonly base: Case | undefined;
  readonly head: Case | undefined;
  readonly either: Case;
  /** The head's XR is a new copy of the base's, which the head still has too. */
  readonly isRivalCopy: boolean;
  /** Its XR is written in a composition test. */
  readonly isOfTest?: boolean;
  /** Its object is an XR only if a Configuration turns out to compose it, and its cases have no Composition until then. */
  readonly mayBeOfPackage?: boolean;
  /** The cluster that its XR is in, if the snapshot has a name. */
  readonly cluster?: string;
}

type Trait = (found: Case) => string;

const identity: Trait = ({ xr }) => identityOf(xr.object);
const file: Trait = ({ xr }) => xr.file;
const content: Trait = ({ xr }) => canonicalJson(xr.object);
const composition: Trait = (found) => nameOf(chosenComposition(found)?.object ?? {});
const compositionFile: Trait = (found) => chosenComposition(found)?.file ?? '';
const folder: Trait = ({ scenario }) => scenario?.folder ?? '';
const observed: Trait = ({ scenario }) => canonicalJson(scenario?.manifests.map(({ object }) => object) ?? []);

/**
 * What a base's and a head's case must share to be paired, tried in this order. The later rounds find files that moved.
 */
const ROUNDS: readonly (readonly Trait[])[] = [
  [file, composition, folder],
  [content, composition, observed],
  [file, composition],
  [file, folder],
  [content, composition],
  [file],
  [content],
  [composition],
  [],
];

export function pairCases(base: readonly Case[], head: readonly Case[]): CasePair[] {
  const partners = new Map<Case, Case>();
  const single = new Set(base);
  for (const traits of ROUNDS) {
    const keyOf = (found: Case): string => [identity, ...traits].map((trait) => trait(found)).join('\0');
    const waiting = groupBy(single, keyOf);
    const unpaired = single.size > 0 ? head.filter((found) => !partners.has(found)) : [];
    for (const [key, candidates] of groupBy(unpaired, keyOf)) {
      for (const [found, partner] of matchByPath(candidates, waiting.get(key) ?? [])) {
        partners.set(found, partner);
        single.delete(partner);
      }
    }
  }
  const kept = groupBy(partners.values(), identity);
  const namesakes = groupBy(base, identity);
  const pairs = [
    ...head.map((found) => {
      const partner = partners.get(found);
      const original = partner ? undefined : originalOf(found, namesakes.get(identity(found)));
      return { base: partner ?? original, head: found, either: found, isRivalCopy: original !== undefined };
    }),
    ...[...single]
      .filter((gone) => !kept.get(identity(gone))?.some((other) => isSameXr(gone, other)))
      .map((gone) => ({ base: gone, head: undefined, either: gone, isRivalCopy: false })),
  ];
  return withIds(pairs).sort((left, right) => compareBytewise(left.id, right.id));
}

/** Beyond this many possible pairs, cases that are otherwise alike are paired in order. */
const MOST_COMPARED = 10_000;

/** Pairs first those whose paths share the most names, so that prod stays prod when the folder above it is renamed. */
function matchByPath(head: readonly Case[], base: readonly Case[]): [head: Case, base: Case][] {
  if (head.length * base.length > MOST_COMPARED)
    return head.flatMap((found, index) => base.slice(index, index + 1).map((other): [Case, Case] => [found, other]));
  const namesOf = (found: Case): string[] => file(found).split('/');
  const taken = new Set<Case>();
  return head
    .flatMap((found) =>
      base.map((other) => ({ found, other, shared: namesOf(found).filter((name) => namesOf(other).includes(name)) })),
    )
    .sort((left, right) => right.shared.length - left.shared.length)
    .filter(({ found, other }) => !taken.has(found) && !taken.has(other) && taken.add(found).add(other))
    .map(({ found, other }) => [found, other]);
}

/** An XR that merely lost a scenario, one of several Compositions or a duplicate is still there. */
function isSameXr(gone: Case, kept: Case): boolean {
  if (gone.xr === kept.xr) return true;
  const isDuplicate = content(gone) === content(kept) && compositionFile(gone) === compositionFile(kept);
  return isDuplicate && !areParallel(file(gone), file(kept));
}

/** Such as clusters/prod/db.yaml and clusters/staging/db.yaml, which go to different clusters or namespaces. */
function areParallel(left: string, right: string): boolean {
  const [one, other] = [left.split('/'), right.split('/')];
  const differing = one.flatMap((name, index) => (name === other[index] ? [] : index));
  const [only = 0] = differing;
  return one.length === other.length && differing.length === 1 && only > 0 && only < one.length - 1;
}

/**
 * The base's case that a new, different copy of an XR would overwrite in a cluster. There is none where the base already
 * has differing XRs of that name, or where the copy is for another cluster or has a Composition of its own: those are separate examples.
 */
function originalOf(copy: Case, namesakes: readonly Case[] = []): Case | undefined {
  const written = namesakes[0]?.xr.object;
  if (jsonEqual(written, copy.xr.object) || namesakes.some(({ xr }) => !jsonEqual(xr.object, written)))
    return undefined;
  if (clusterOf(copy) && namesakes.every((found) => ![clusterOf(copy), ''].includes(clusterOf(found))))
    return undefined;
  const sharing = namesakes.filter((found) => compositionFile(found) === compositionFile(copy));
  const home = folderOf(file(copy));
  const hasOwnComposition =
    isWithin(home, compositionFile(copy)) && namesakes.every((found) => folderOf(file(found)) !== home);
  const same = sharing.find((found) => composition(found) === composition(copy));
  return same ?? (hasOwnComposition ? undefined : namesakes[0]);
}

const clusterOf: Trait = (found) => clusterFolderOf(file(found));

/** The folder below one that is commonly named for a list of clusters. */
export function clusterFolderOf(path: string): string {
  return /(?:^|\/)(?:clusters|envs|environments|overlays)\/([^/]+)\//.exec(path)?.[1] ?? '';
}

const QUALIFIERS: readonly (readonly [prefix: string, Trait])[] = [
  ['@', file],
  ['#', composition],
  ['~', folder],
];

/** An id is `Kind/name`, with the file, Composition or scenario added only where that is needed to make it unique. */
function withIds(pairs: readonly Omit<CasePair, 'id' | 'names'>[]): CasePair[] {
  const withId = (pair: (typeof pairs)[number] & Partial<CasePair>, id: string): CasePair => ({
    ...pair,
    id,
    names: [...(pair.names ?? []), id],
  });
  let named = pairs.map((pair) => withId(pair, displayName(pair.either.xr.object)));
  const qualify = (suffixOf: (pair: CasePair, index: number) => string): void => {
    named = [...groupBy(named, ({ id }) => id).values()].flatMap((namesakes) => {
      const suffixes = namesakes.length > 1 ? namesakes.map(suffixOf) : [];
      return new Set(suffixes).size > 1
        ? namesakes.map((pair, index) => withId(pair, pair.id + suffixes[index]))
        : namesakes;
    });
  };
  for (const [prefix, trait] of QUALIFIERS) qualify(({ either }) => prefix + trait(either));
  qualify((_, index) => `+${index + 1}`);
  return named;
}

import { canonicalJson, compareBytewise, jsonEqual } from '../manifests/json.ts';
import { displayName, identityOf, nameOf } from '../manifests/kubernetes.ts';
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
}

type Trait = (found: Case) => string;

const identity: Trait = ({ xr }) => identityOf(xr.object);
const file: Trait = ({ xr }) => xr.file;
const content: Trait = ({ xr }) => canonicalJson(xr.object);
const composition: Trait = (found) => nameOf(chosenComposition(found)?.object ?? {});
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
    for (const found of single.size > 0 ? head : []) {
      const partner = partners.has(found) ? undefined : waiting.get(keyOf(found))?.shift();
      if (partner && single.delete(partner)) partners.set(found, partner);
    }
  }
  // An XR that merely lost a scenario, a copy or one of several Compositions is still there.
  const remaining = new Set(head.map(identity));
  const namesakes = groupBy(base, identity);
  const pairs = [
    ...head.map((found) => {
      const partner = partners.get(found);
      const original = partner ? undefined : originalOf(found, namesakes.get(identity(found)));
      return { base: partner ?? original, head: found, either: found, isRivalCopy: original !== undefined };
    }),
    ...[...single]
      .filter((gone) => !remaining.has(identity(gone)))
      .map((gone) => ({ base: gone, head: undefined, either: gone, isRivalCopy: false })),
  ];
  return withIds(pairs).sort((left, right) => compareBytewise(left.id, right.id));
}

/**
 * The base's case that a new, different copy of an XR would overwrite in a cluster. There is none where the base already
 * has differing XRs of that name, or where the copy has a Composition of its own: those are separate examples.
 */
function originalOf(copy: Case, namesakes: readonly Case[] = []): Case | undefined {
  const written = namesakes[0]?.xr.object;
  if (jsonEqual(written, copy.xr.object) || namesakes.some(({ xr }) => !jsonEqual(xr.object, written)))
    return undefined;
  const place = (found: Case): string => `${chosenComposition(found)?.file} ${composition(found)}`;
  return namesakes.find((found) => place(found) === place(copy));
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

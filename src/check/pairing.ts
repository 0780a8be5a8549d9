import { canonicalJson, compareBytewise } from '../manifests/json.ts';
import { displayName, identityOf, nameOf } from '../manifests/kubernetes.ts';
import { groupBy } from '../support/group-by.ts';
import { type Case, chosenComposition } from './cases.ts';

/** The same case in both revisions. `either` is the head's where there is one. */
export interface CasePair {
  readonly id: string;
  readonly base: Case | undefined;
  readonly head: Case | undefined;
  readonly either: Case;
}

type Trait = (found: Case) => string;

const identity: Trait = ({ xr }) => identityOf(xr.object);
const file: Trait = ({ xr }) => xr.file;
const content: Trait = ({ xr }) => canonicalJson(xr.object);
const composition: Trait = (found) => nameOf(chosenComposition(found)?.object ?? {});
const folder: Trait = ({ scenario }) => scenario?.folder ?? '';
const observed: Trait = ({ scenario }) => canonicalJson(scenario?.manifests.map(({ object }) => object) ?? []);

/** From the surest match to the loosest, so that moving a file changes nothing. */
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
  const pairs = [
    ...head.map((found) => ({ base: partners.get(found), head: found, either: found })),
    ...[...single]
      .filter((gone) => !remaining.has(identity(gone)))
      .map((gone) => ({ base: gone, head: undefined, either: gone })),
  ];
  return withIds(pairs).sort((left, right) => compareBytewise(left.id, right.id));
}

const QUALIFIERS: readonly (readonly [prefix: string, Trait])[] = [
  ['@', file],
  ['#', composition],
  ['~', folder],
];

/** `Kind/name`, and then only as much more as it takes to be unique. */
function withIds(pairs: readonly Omit<CasePair, 'id'>[]): CasePair[] {
  let named = pairs.map((pair) => ({ ...pair, id: displayName(pair.either.xr.object) }));
  const qualify = (suffixOf: (pair: CasePair, index: number) => string): void => {
    named = [...groupBy(named, ({ id }) => id).values()].flatMap((namesakes) => {
      const suffixes = namesakes.length > 1 ? namesakes.map(suffixOf) : [];
      return new Set(suffixes).size > 1
        ? namesakes.map((pair, index) => ({ ...pair, id: pair.id + suffixes[index] }))
        : namesakes;
    });
  };
  for (const [prefix, trait] of QUALIFIERS) qualify(({ either }) => prefix + trait(either));
  qualify((_, index) => `+${index + 1}`);
  return named;
}

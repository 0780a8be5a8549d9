import { keyOf } from '../../engine/crossplane.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { isInSnapshot } from '../../snapshots/open.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Case } from '../cases.ts';
import { type CasePair, clusterFolderOf } from '../pairing.ts';
import { type Files, identitiesOf, identitiesOnceApplied, type Sides } from './join.ts';
import { isLive } from './resources.ts';

export interface ClusterCases {
  readonly cluster: string;
  /** Those of its snapshot. */
  readonly manifests: readonly Manifest[];
  readonly view: { readonly pairs: readonly CasePair[] };
}

/**
 * A repository often has a folder for each cluster, such as `clusters/prod`. Once the folders are known to go by the
 * clusters' names, a cluster does not get the files of another. Gives the same sides if there are none.
 */
export function withoutOtherClusters(sides: Sides, cluster: string, clusters: readonly string[]): Sides {
  if (cluster === '') return sides;
  const { head, base } = sides;
  const folders = new Set([...head.parsed.keys(), ...(base?.parsed.keys() ?? [])].map(clusterFolderOf));
  const others = [...folders].filter(
    (folder) => folder !== '' && folder !== cluster && (folders.has(cluster) || clusters.includes(folder)),
  );
  const own = (files: Files): Files => ({
    ...files,
    parsed: new Map([...files.parsed].filter(([file]) => !others.includes(clusterFolderOf(file)))),
  });
  return others.length === 0 ? sides : { head: own(head), base: base && own(base) };
}

/**
 * An XR has a case in each cluster that it is in. One that is in none has its case among the `main` pairs, which see
 * all files and the first snapshot.
 */
export function pairsOfAllClusters(main: readonly CasePair[], clusters: readonly ClusterCases[]): readonly CasePair[] {
  if (clusters.every(({ cluster }) => cluster === '')) return main;
  const placed = clusters.flatMap(({ cluster, manifests, view }) => {
    const live = new Set(manifests.flatMap(({ object }) => (keyOf(object) === '' ? identitiesOf(object) : [])));
    const isThere = (found: Case): boolean => {
      if (found.scenario) return isLive(found);
      const { xr } = found;
      if (isInSnapshot(xr) || (cluster !== '' && clusterFolderOf(xr.file) === cluster)) return true;
      return identitiesOnceApplied(xr.object).some((identity) => live.has(identity));
    };
    return view.pairs.filter((pair) => casesOf(pair).some(isThere)).map((pair) => ({ ...pair, cluster }));
  });
  const placeOf = ({ xr }: Case): string => `${xr.file}\0${identityOf(xr.object)}`;
  const placedXrs = new Set(placed.flatMap(casesOf).map(placeOf));
  const isPlaced = (found: Case): boolean =>
    (found.scenario === undefined || isLive(found)) && (isInSnapshot(found.xr) || placedXrs.has(placeOf(found)));
  // The snapshot's resources may be attached to an XR in another cluster's folder, which does not have them.
  const unplaced = main.filter((pair) => !casesOf(pair).some(isPlaced)).map(withoutSnapshot);
  return [...groupBy([...unplaced, ...placed], ({ id }) => id).values()].flatMap((namesakes) =>
    namesakes.map((pair) => {
      if (namesakes.length === 1 || pair.cluster === undefined) return pair;
      const id = `${pair.id}@${pair.cluster || 'unnamed'}`;
      return { ...pair, id, names: [...pair.names, id] };
    }),
  );
}

const casesOf = ({ base, head }: CasePair): Case[] => [base ?? [], head ?? []].flat();

function withoutSnapshot(pair: CasePair): CasePair {
  const bare = (found: Case): Case => (isLive(found) ? { ...found, scenario: undefined } : found);
  const [base, head] = [pair.base && bare(pair.base), pair.head && bare(pair.head)];
  return { ...pair, base, head, either: head ?? base ?? pair.either };
}

/** The groups of cases that may share a cluster. A case that nothing places may go to any cluster that has a snapshot. */
export function byCluster<Item>(
  items: readonly Item[],
  caseOf: (item: Item) => { readonly cluster?: string | undefined; readonly file: string },
): Item[][] {
  const clusterOf = (item: Item): string => caseOf(item).cluster ?? clusterFolderOf(caseOf(item).file);
  const groups = groupBy(items, clusterOf);
  const named = new Set(items.flatMap((item) => caseOf(item).cluster ?? []));
  if (named.size === 0) return [...groups.values()];
  return [...groups]
    .filter(([name]) => name !== '')
    .map(([name, own]) => (named.has(name) ? [...own, ...(groups.get('') ?? [])] : own));
}

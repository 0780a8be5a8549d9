// Finds the real resources that pass from one XR to another, as when a claim becomes a namespaced XR.
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { armedByAdoption } from '../../diagnostics/rules/deletion-armed.ts';
import { renamesIn } from '../../diff/adoption/comparable.ts';
import { compare, likelyNameOf, pairUp } from '../../diff/adoption/pairs.ts';
import type { Newcomer, Pair } from '../../diff/adoption/parties.ts';
import { isAkin } from '../../diff/adoption/unmanaged.ts';
import { placeOf } from '../../diff/real-resource.ts';
import { without } from '../../manifests/json.ts';
import { factsOf } from '../../providers/kinds.ts';
import { MASK, type Masker } from '../../secrets/masker.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Handover } from '../evidence.ts';
import { byCluster } from '../live/clusters.ts';
import { type JudgedTakeover, judge } from './takeovers.ts';

/** A takeover between two cases, or between the old and the new XR of one. Plain data. */
export interface Move extends JudgedTakeover {
  readonly from: string;
  readonly to: Pick<Handover, 'id' | 'file' | 'line'>;
  /** Masking hides whether they differ. */
  readonly hasSecrets: boolean;
}

interface Link {
  readonly giver: Handover;
  readonly taker: Handover;
}

/** A name that more resources than this have tells nothing of which is meant. */
const MOST_NAMESAKES = 20;

export async function movesAmong(handovers: readonly Handover[], masker: Masker): Promise<Move[]> {
  const moves: Move[] = [];
  for (const ofCluster of byCluster(handovers, (handover) => handover)) {
    for (const { giver, taker, pairs } of pairAcross(ofCluster)) {
      const renames = renamesIn(pairs);
      const cases = giver.id === taker.id ? undefined : { former: giver.id, newcomer: taker.id };
      for (const pair of pairs) {
        const takeover = judge(pair, renames, masker, { facts: await factsOf(pair.newcomer.object, undefined), cases });
        const hasSecrets = JSON.stringify(without(pair.newcomer.object, 'metadata')).includes(MASK);
        moves.push({
          ...takeover,
          from: giver.id,
          to: { id: taker.id, file: taker.file, line: taker.line },
          hasSecrets,
        });
      }
    }
  }
  return moves;
}

function* pairAcross(handovers: readonly Handover[]): Iterable<Link & { readonly pairs: readonly Pair[] }> {
  const givers = handovers.filter(({ formers }) => formers.length > 0);
  const takers = handovers.filter(({ newcomers }) => newcomers.length > 0);
  if (givers.length === 0 || takers.length === 0) return;
  const taken = new Set<Newcomer>();
  const free = <Party extends Newcomer>(parties: readonly Party[]): Party[] =>
    parties.filter((party) => !taken.has(party));
  const linked = new Set<Handover>();
  for (const linksOf of [byResources, byName, byElimination]) {
    const single = (some: readonly Handover[]): Handover[] => some.filter((handover) => !linked.has(handover));
    for (const { giver, taker } of linksOf(single(givers), single(takers))) {
      const pairs = pairUp(
        free(giver.formers),
        free(taker.newcomers),
        giver.standing === 'removed' && taker.standing === 'added',
      );
      if (pairs.length === 0) continue;
      for (const { former, newcomer } of pairs) taken.add(former).add(newcomer);
      linked.add(giver).add(taker);
      yield { giver, taker, pairs };
    }
  }
}

/** XRs with a resource that is the same beyond doubt. A child's name, such as a database's on a server, proves nothing. */
function byResources(givers: readonly Handover[], takers: readonly Handover[]): Link[] {
  const arrivals = groupBy(
    takers.flatMap((taker) => taker.newcomers.map((newcomer) => ({ taker, newcomer }))),
    ({ newcomer }) => likelyNameOf(newcomer),
  );
  return givers.flatMap((giver) => {
    const found = giver.formers.flatMap((former) => {
      const namesakes = arrivals.get(likelyNameOf(former)) ?? [];
      const isChild = Object.keys(placeOf(former.object)).some((field) => field.endsWith('Selector'));
      if (isChild || namesakes.length > MOST_NAMESAKES) return [];
      const same = namesakes.filter(
        ({ taker, newcomer }) => taker !== giver && compare(former, newcomer)?.adoption === 'certain',
      );
      return same.length === 1 ? same.map(({ taker }) => taker) : [];
    });
    return [...new Set(found)].map((taker) => ({ giver, taker }));
  });
}

/** A removed and a new XR of one name. A cluster-scoped XR may move into any namespace. */
function byName(givers: readonly Handover[], takers: readonly Handover[]): Link[] {
  const added = takers.filter(({ standing }) => standing === 'added');
  const keyOf = (name: string, namespace: string): string => `${namespace}/${name}`;
  const inNamespace = groupBy(added, ({ xr }) => keyOf(xr.name, xr.namespace));
  const anywhere = groupBy(added, ({ xr }) => xr.name);
  return givers.flatMap((giver) => {
    const { name, namespace } = giver.xr;
    const namesakes =
      inNamespace.get(keyOf(name, namespace)) ??
      (namespace === '' ? anywhere.get(name) : inNamespace.get(keyOf(name, ''))) ??
      [];
    const [taker, other] =
      namesakes.length > 1 ? namesakes.filter(({ xr }) => isAkin(xr.kind, giver.xr.kind)) : namesakes;
    return giver.standing === 'removed' && taker && !other ? [{ giver, taker }] : [];
  });
}

/** The only XR that goes and the only one that comes, if one kind stands for the other. Two of one type are just two XRs. */
function byElimination(givers: readonly Handover[], takers: readonly Handover[]): Link[] {
  const [giver, ...others] = givers.filter(({ standing }) => standing === 'removed');
  const [taker, ...rivals] = takers.filter(({ standing }) => standing === 'added');
  const isSole = giver && taker && others.length + rivals.length === 0;
  return isSole && isAkin(giver.xr.kind, taker.xr.kind) && !isOfOneType(giver, taker) ? [{ giver, taker }] : [];
}

const isOfOneType = ({ xr: left }: Handover, { xr: right }: Handover): boolean =>
  left.kind === right.kind &&
  left.apiVersion === right.apiVersion &&
  (left.namespace === '') === (right.namespace === '');

/** One warning for each key, however many XRs move. */
export function lostProtection(moves: readonly Move[]): Diagnostic[] {
  return moves
    .filter(({ losesProtection }) => losesProtection)
    .map(({ ofFormer: { successor }, ofNewcomer: { predecessor }, to: { file, line } }) => ({
      ...armedByAdoption(predecessor.resource, successor.resource),
      file,
      line,
    }));
}

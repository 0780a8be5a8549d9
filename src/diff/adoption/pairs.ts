// Which object that a change creates takes the place of which that it deletes or abandons.
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf, kindOf } from '../../manifests/kubernetes.ts';
import { namingOf } from '../../providers/naming.ts';
import { MOCK_PREFIX } from '../../providers/values.ts';
import { groupBy } from '../../support/group-by.ts';
import { placeOf, realKindOf } from '../real-resource.ts';
import type { Finding, Former, Newcomer, Pair } from './parties.ts';
import { compareUnmanaged, isUnmanaged } from './unmanaged.ts';

/** Under another value of one of these, the same name is another resource. */
const WHERE = ['region', 'zone', 'location', 'project', 'resourceGroupName', 'namespace'];
const CLOUD = /\b(aws|gcp|azure)\b/;

/** Pairs the resources of one XR, or of an XR and its successor: by external name and then, if `byKey`, by key. */
export function pairUp(formers: readonly Former[], newcomers: readonly Newcomer[], byKey: boolean): Pair[] {
  const pairs: Pair[] = [];
  const taken = new Set<Newcomer>();
  const round = (keyOf: (party: Newcomer) => string, accepts: (finding: Finding) => boolean): void => {
    const waiting = groupBy(newcomers, keyOf);
    for (const [key, rivals] of groupBy(
      formers.filter((former) => !taken.has(former)),
      keyOf,
    )) {
      for (const former of rivals) {
        const [only, other] = (waiting.get(key) ?? []).flatMap((newcomer) => {
          const finding = taken.has(newcomer) ? undefined : compare(former, newcomer);
          return finding && accepts(finding) ? [{ former, newcomer, ...finding }] : [];
        });
        if (only === undefined || other !== undefined) continue;
        pairs.push(only);
        taken.add(former).add(only.newcomer);
      }
    }
  };
  const adopts = ({ adoption }: Finding): boolean => adoption !== 'none';
  round((party) => `${likelyNameOf(party)} ${ownKeyOf(party)}`, adopts);
  round(likelyNameOf, ({ adoption }) => adoption === 'certain');
  round(likelyNameOf, adopts);
  if (byKey) for (const keyOf of [({ key }: Newcomer): string => key, ownKeyOf]) round(keyOf, () => true);
  return pairs;
}

export const likelyNameOf = ({ realName, objectName }: Newcomer): string => realName ?? objectName;

/** Without the keys of the XRs that it is nested in, which a migration often flattens. */
const ownKeyOf = ({ key }: Newcomer): string => key.slice(key.lastIndexOf('/') + 1);

/** Nothing if the two are not even the same sort of thing. */
export function compare(former: Former, newcomer: Newcomer): Finding | undefined {
  const [was, now] = [former.object, newcomer.object];
  if (isUnmanaged(was) || isUnmanaged(now)) return compareUnmanaged(former, newcomer);
  const isSameKind = realKindOf(was) === realKindOf(now);
  if (!isSameKind && !areCounterparts(was, now)) return undefined;
  const [oldName, newName] = [former, newcomer].map(
    ({ object, realName, objectName }) => realName ?? (namingOf(object) === false ? undefined : objectName),
  );
  const isSameName = oldName !== undefined && oldName === newName;
  if (!isSameName) {
    if (newcomer.realName === undefined) return { adoption: 'none', why: 'it has no external name' };
    if (former.realName !== undefined) return { adoption: 'none', why: 'its external name is another' };
  }
  const [oldPlace, newPlace] = [placeOf(was), placeOf(now)];
  const stated = (value: unknown): string | undefined =>
    typeof value === 'string' && !value.includes(MOCK_PREFIX) ? value.toLowerCase() : undefined;
  const moved = Object.keys(oldPlace).filter((field) => {
    const [from, to] = [stated(oldPlace[field]), stated(newPlace[field])];
    return from !== undefined && to !== undefined && from !== to;
  });
  const elsewhere = moved.find((field) => WHERE.includes(field));
  if (elsewhere) return { adoption: 'none', why: `its ${elsewhere} is another` };

  const doubts = [
    !isSameName && 'its external name is that of the old object, which only the cluster knows',
    newcomer.realName === undefined && 'the provider takes its metadata.name for the external name',
    !isSameKind && 'both providers name it alike',
    accountOf(was) !== accountOf(now) && 'both provider configs lead to the same place',
    moved.length > 0 && `the provider finds it under the new ${moved[0]}`,
  ].filter((doubt) => doubt !== false);
  return doubts.length > 0 ? { adoption: 'possible', why: doubts.join(', and ') } : { adoption: 'certain' };
}

export const accountOf = (resource: JsonObject): string =>
  stringAt(resource, 'spec', 'providerConfigRef', 'name') || 'default';

/** Kinds of two providers for one cloud that end in the same word, such as RDSInstance and Instance. */
function areCounterparts(left: JsonObject, right: JsonObject): boolean {
  const [one, other] = [left, right].map((resource) => {
    const group = groupOf(apiVersionOf(resource)).replace('.m.', '.');
    const cloud = CLOUD.exec(group);
    return { cloud: cloud?.[1], maker: group.slice(cloud?.index), noun: /[A-Z][a-z]*$/.exec(kindOf(resource))?.[0] };
  });
  return one?.cloud !== undefined && one.cloud === other?.cloud && one.maker !== other.maker && one.noun === other.noun;
}

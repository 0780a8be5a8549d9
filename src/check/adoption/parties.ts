// The resources that one case loses and gains.
import { applicable } from '../../config/globs.ts';
import { type Composed, composedIn, isManaged } from '../../diagnostics/resources.ts';
import type { Former, Newcomer, Parties } from '../../diff/adoption/parties.ts';
import { isRenamedUsage, type ResourceChange } from '../../diff/change.ts';
import { realNameOf } from '../../diff/real-resource.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { objectAt } from '../../manifests/json.ts';
import { apiVersionOf, identityOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { ChangeScope } from '../case/changes/scope.ts';
import { digestOf } from '../digests.ts';
import { isLoss } from './takeovers.ts';

/** They are not masked. Those that have a counterpart already are left out. */
export function partiesOf(
  changes: readonly ResourceChange[],
  before: Settlement | undefined,
  after: Settlement | undefined,
  { rules, caseNames }: Pick<ChangeScope, 'rules' | 'caseNames'>,
): Parties {
  const single = changes.filter(
    (change) => change.action !== 'update' && !change.predecessor && !change.successor && !isRenamedUsage(change),
  );
  const [earlier, later] = [before, after].map((state) => leavesOf(single.length > 0 ? state : undefined));
  // A key that is deleted and comes back has no other object for a successor.
  const returning = new Set(
    single
      .filter(({ action, resource }) => action === 'delete' && later?.has(resource))
      .map(({ resource }) => resource),
  );
  const found = (state: typeof earlier, wanted: (change: ResourceChange) => boolean): [ResourceChange, Composed][] =>
    single.filter(wanted).flatMap((change) => {
      const composed = returning.has(change.resource) ? undefined : state?.get(change.resource);
      return composed && apiVersionOf(composed.resource.desired) === change.apiVersion ? [[change, composed]] : [];
    });
  const partyOf = ({ path: key, resource }: Composed): Newcomer => {
    const { object } = resource.stored;
    const fieldsOf = (entries: typeof rules.ignore): string[] =>
      applicable(entries, caseNames, key, kindOf(object)).map(({ field }) => field);
    const realName = isManaged(resource) ? realNameOf(object) : identityOf(object);
    return {
      key,
      object,
      realName: realName && digestOf(realName),
      objectName: digestOf(nameOf(object)),
      guarded: fieldsOf(rules.policy?.protect),
      ignored: fieldsOf(rules.ignore),
    };
  };
  const formerOf = (composed: Composed, end: Former['end']): Former => {
    const { desired: written, seed } = composed.resource;
    return { ...partyOf(composed), written, reported: objectAt(seed?.object, 'status', 'atProvider'), end };
  };
  const lost = found(earlier, isLoss).map(([{ action }, composed]) => {
    const isRepointed =
      identityOf(later?.get(composed.path)?.resource.desired ?? {}) === identityOf(composed.resource.desired);
    return formerOf(composed, action === 'delete' ? 'deleted' : isRepointed ? 'repointed' : 'left-running');
  });
  // The resources of an abandoned XR have no changes, since they keep running with it.
  const succeeded = new Set(changes.map(({ predecessor }) => predecessor?.resource));
  const leftBehind = single
    .filter(({ action, resource }) => action === 'abandon' && !earlier?.has(resource))
    .flatMap(({ resource: leftIn }) =>
      [...(earlier?.values() ?? [])]
        .filter(
          ({ path, resource }) =>
            path.startsWith(`${leftIn}/`) &&
            !succeeded.has(path) &&
            later?.get(path)?.resource.incarnation !== resource.incarnation,
        )
        .filter(({ path }) => !changes.some((change) => isLoss(change) && change.resource === path))
        .map((composed) => ({ ...formerOf(composed, 'left-running'), leftIn })),
    );
  return {
    formers: [...lost, ...leftBehind],
    newcomers: found(later, ({ action }) => action === 'create').map(([, composed]) => partyOf(composed)),
  };
}

/** All but the nested XRs that were rendered, which are no more than their own resources. */
export function leavesOf(state: Settlement | undefined): Map<string, Composed> {
  const all = state ? composedIn(state.live) : [];
  return new Map(
    all.filter(({ resource }) => resource.nested === undefined).map((composed) => [composed.path, composed]),
  );
}

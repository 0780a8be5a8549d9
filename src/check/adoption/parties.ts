// The managed resources that one case loses and gains.
import { applicable } from '../../config/globs.ts';
import { type Composed, composedIn, isManaged } from '../../diagnostics/resources.ts';
import type { Newcomer, Parties } from '../../diff/adoption/pairs.ts';
import type { ResourceChange } from '../../diff/change.ts';
import { realNameOf } from '../../diff/real-resource.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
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
    ({ action, predecessor, successor }) => action !== 'update' && !predecessor && !successor,
  );
  const [earlier, later] = [before, after].map((state) => managedIn(single.length > 0 ? state : undefined));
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
  const partyOf = ({
    path: key,
    resource: {
      stored: { object },
    },
  }: Composed): Newcomer => {
    const fieldsOf = (entries: typeof rules.ignore): string[] =>
      applicable(entries, caseNames, key, kindOf(object)).map(({ field }) => field);
    const realName = realNameOf(object);
    return {
      key,
      object,
      realName: realName && digestOf(realName),
      objectName: digestOf(nameOf(object)),
      guarded: fieldsOf(rules.policy?.protect),
      ignored: fieldsOf(rules.ignore),
    };
  };
  return {
    formers: found(earlier, isLoss).map(([{ action }, composed]) => {
      const { desired } = composed.resource;
      const isRepointed = identityOf(later?.get(composed.path)?.resource.desired ?? {}) === identityOf(desired);
      const end = action === 'delete' ? 'deleted' : isRepointed ? 'repointed' : 'left-running';
      return { ...partyOf(composed), written: desired, end };
    }),
    newcomers: found(later, ({ action }) => action === 'create').map(([, composed]) => partyOf(composed)),
  };
}

export function managedIn(state: Settlement | undefined): Map<string, Composed> {
  const all = state ? composedIn(state.live) : [];
  return new Map(all.filter(({ resource }) => isManaged(resource)).map((composed) => [composed.path, composed]));
}

import type { Former, Newcomer } from '../../diff/adoption/parties.ts';
import { isUnmanaged } from '../../diff/adoption/unmanaged.ts';
import type { ResourceChange } from '../../diff/change.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { apiVersionOf, kindOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { ChangeScope } from '../case/changes/scope.ts';
import type { Handover } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { CaseReport } from '../report.ts';
import { partiesOf } from './parties.ts';

export function handoverOf(
  { id, cluster, file, line }: Pick<CaseReport, 'id' | 'cluster' | 'file' | 'line'>,
  changes: readonly ResourceChange[],
  [before, after]: readonly [Settlement | undefined, Settlement | undefined],
  scope: ChangeScope,
  plan: Plan,
): Handover[] {
  const xr = (after ?? before)?.given.manifest.object;
  if (xr === undefined || plan.base === undefined) return [];
  const standing = before === undefined ? 'added' : after === undefined ? 'removed' : 'stays';
  // Only a name ties two resources together, unless one XR takes the place of another.
  const mayPairByKey = standing !== 'stays' && plan.removesAnXr;
  const mayMove = ({ realName, object }: Newcomer): boolean =>
    mayPairByKey || (realName !== undefined && !isUnmanaged(object));
  const masked = (object: JsonObject): JsonObject => scope.masker().json(object) as JsonObject;
  const parties = partiesOf(changes, before, after, scope);
  const formers = parties.formers.filter(mayMove).map(
    (former): Former => ({
      ...former,
      object: masked(former.object),
      written: masked(former.written),
      reported: former.reported && masked(former.reported),
    }),
  );
  const newcomers = parties.newcomers
    .filter(mayMove)
    .map((newcomer) => ({ ...newcomer, object: masked(newcomer.object) }));
  if (formers.length + newcomers.length === 0) return [];
  return [
    {
      id,
      cluster,
      file,
      line,
      xr: { apiVersion: apiVersionOf(xr), kind: kindOf(xr), name: nameOf(xr), namespace: namespaceOf(xr) },
      standing,
      formers,
      newcomers,
    },
  ];
}

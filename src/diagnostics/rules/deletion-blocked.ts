import { isUsage } from '../../diff/stakes.ts';
import { type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { groupKindOf, hasLabels, nameOf } from '../../manifests/kubernetes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { composedIn, locateResource } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** The change deletes a resource that a Usage still protects. The delete is refused, and nothing is applied. */
export function* deletionBlocked({ base, head }: ChangeEvidence): Iterable<Diagnostic> {
  if (head.deleted.size === 0) return;
  const before = composedIn(base.live);
  const deleted = before.filter(({ resource }) => head.deleted.has(resource.incarnation));
  const usages = before.filter(({ resource }) => isUsage(resource.desired) && !head.deleted.has(resource.incarnation));
  for (const usage of usages) {
    for (const { path } of deleted.filter(({ resource }) =>
      holds(usage.resource.stored.object, resource.stored.object),
    )) {
      yield {
        code: 'deletion-blocked',
        severity: 'error',
        message: `The Usage "${usage.path}" holds "${path}", so its deletion is refused, and nothing else is applied until that is resolved.`,
        fix: `Keep "${path}" under that key. Only if it is meant to be deleted, remove the Usage as well.`,
        ...locateResource(head.live.lastPass, usage.path.split('/')[0] ?? ''),
      };
    }
  }
}

function holds(usage: JsonObject, resource: JsonObject): boolean {
  const target = objectAt(usage, 'spec', 'of') ?? {};
  if (groupKindOf(target) !== groupKindOf(resource)) return false;
  const name = stringAt(target, 'resourceRef', 'name');
  const selector = objectAt(target, 'resourceSelector');
  return name === ''
    ? selector !== undefined && hasLabels(resource, objectAt(selector, 'matchLabels'))
    : name === nameOf(resource);
}

import type { Settlement } from '../../../engine/settle/settle.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import { labelOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Plan } from '../../plan.ts';
import type { Clue } from './clue.ts';

/** What the steps of an XR last asked the cluster for. */
export function selectorsOf({ live }: Settlement): ResourceSelector[] {
  return live.lastPass.reconciliation.trace
    .flatMap(({ calls }) => calls.at(-1)?.requirements ?? [])
    .flatMap(({ resources, extraResources }) => Object.values({ ...extraResources, ...resources }));
}

/** The objects of a selector's kind in either revision, and whether the other has each as it is. */
export function objectsOfKind(
  { head, base }: Plan,
  { apiVersion, kind }: ResourceSelector,
): { manifest: Manifest; isChanged: boolean }[] {
  const [now = [], before = now] = [head, base].map((revision) => revision?.resources.matching({ apiVersion, kind }));
  const among = (own: readonly Manifest[], others: readonly Manifest[]): ReturnType<typeof objectsOfKind> => {
    const byName = new Map(others.map(({ object, file }) => [`${file} ${nameOf(object)}`, object]));
    return own.map((manifest) => ({
      manifest,
      isChanged: !jsonEqual(manifest.object, byName.get(`${manifest.file} ${nameOf(manifest.object)}`)),
    }));
  };
  return [...among(now, before), ...among(before, now).filter(({ isChanged }) => isChanged)];
}

/** A selector is a look-up too: another name or label would find another of the objects in the files. */
export function cluesInSelector(plan: Plan, selector: ResourceSelector): Clue[] {
  const { kind = '', matchName, matchLabels } = selector;
  return objectsOfKind(plan, selector).flatMap(({ manifest: { object }, isChanged }) => {
    const pairs: [value: string, wanted: string][] =
      matchName === undefined
        ? Object.entries(matchLabels?.labels ?? {}).map(([label, value]) => [value, labelOf(object, label)])
        : [[matchName, nameOf(object)]];
    return pairs
      .filter(([value, wanted]) => wanted !== '' && wanted !== value)
      .map(([value, wanted]): Clue => ({ test: 'equals', value, wanted, line: kind, isNearChange: isChanged }));
  });
}

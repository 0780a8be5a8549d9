import { isUsage } from '../../diff/stakes.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { hasLabels, labelOf, nameOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { mayBeMadeUp, mayGrow } from '../doubts.ts';
import { type Reference, referencesOf } from '../references.ts';
import { asAsked, locateResource } from '../resources.ts';

type Sibling = readonly [key: string, object: JsonObject];

interface Miss {
  readonly what: string;
  readonly fix: string;
}

/** A selector that is confined to the XR's own resources matches none, or a reference goes by a key. */
export function* unmatchedSelector(live: LiveComposite): Iterable<Diagnostic> {
  const { lastPass } = live;
  const all = Object.entries(lastPass.reconciliation.result?.resources ?? {}).map(
    ([key, desired]): Sibling => [key, live.resources.get(key)?.observed ?? desired],
  );
  for (const [key, { desired, nested }] of live.resources) {
    for (const reference of nested ? [] : referencesOf(desired)) {
      const { target, path } = reference;
      const miss =
        'labels' in target
          ? missOfLabels(target.labels, reference, all, live)
          : missOfName(target.name, reference, all, live);
      if (miss === undefined) continue;
      const effect = isUsage(desired) ? 'the Usage protects nothing' : `a new "${key}" is never created`;
      yield {
        code: 'unmatched-selector',
        severity: 'warning',
        message: `${formatFieldPath(path)} of "${key}" ${miss.what}, so ${effect}.`,
        fix: miss.fix,
        ...locateResource(lastPass, key, path),
      };
    }
  }
}

function missOfLabels(
  labels: JsonObject,
  { kind, isOfKind }: Reference,
  all: readonly Sibling[],
  live: LiveComposite,
): Miss | undefined {
  const isMatch = ([, object]: Sibling): boolean =>
    hasLabels(object, labels) && (kind === undefined || isOfKind(object));
  if (all.some(isMatch) || mayGrow(live)) return undefined;
  const names = Object.keys(labels);
  const ofKind = all.filter(([, object]) => isOfKind(object));
  const values = names.flatMap((name) => [
    stringAt(labels, name),
    ...ofKind.map(([, object]) => labelOf(object, name)),
  ]);
  if (values.some((value) => mayBeMadeUp(live.lastPass, value) || value.includes('<no value>'))) return undefined;

  const [nearest] = ofKind
    .map(([key, object]) => ({ key, lacking: names.filter((name) => labelOf(object, name) !== labels[name]) }))
    .sort((left, right) => left.lacking.length - right.lacking.length);
  return {
    what: 'has matchControllerRef, and matches no resource of this XR',
    fix: nearest
      ? `The nearest is "${nearest.key}", which differs in the label ${listed(nearest.lacking)}.`
      : 'Check its kind. To select a resource of another XR, even a nested or an outer one, leave out matchControllerRef.',
  };
}

/** Any other name may be that of an object from elsewhere. */
function missOfName(
  name: string,
  { isOfKind }: Reference,
  all: readonly Sibling[],
  { lastPass }: LiveComposite,
): Miss | undefined {
  const meant = all.find(([key, object]) => key === name && isOfKind(object));
  const isNamed = ([key, object]: Sibling): boolean =>
    isOfKind(object) && [object, asAsked(lastPass, key) ?? {}].some((named) => nameOf(named) === name);
  if (meant === undefined || all.some(isNamed)) return undefined;
  return {
    what: `names "${name}", which is a resource's key and not its metadata.name. Unless another object has that name, it finds nothing`,
    fix: 'Use a selector with matchControllerRef, or give both the same metadata.name.',
  };
}

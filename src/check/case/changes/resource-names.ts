import { composedIn } from '../../../diagnostics/resources.ts';
import type { ResourceChange } from '../../../diff/change.ts';
import { EXTERNAL_NAME_ANNOTATION } from '../../../engine/crossplane.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { JsonObject } from '../../../manifests/json.ts';
import { annotationOf, displayName, nameOf } from '../../../manifests/kubernetes.ts';
import type { CaseOutcome } from '../../outcome.ts';
import type { ChangeScope } from './scope.ts';

/** What the XR and its changed resources are called in any of the states, so that a history can be searched. */
export function namesOf(
  xr: JsonObject,
  changes: readonly ResourceChange[],
  states: readonly (Settlement | undefined)[],
  { masker }: ChangeScope,
): NonNullable<CaseOutcome['names']> {
  const names = new Map(changes.map(({ resource }) => [resource, new Set([resource])]));
  for (const state of changes.length > 0 ? states : []) {
    for (const { path, resource } of state ? composedIn(state.live) : []) {
      names.get(path)?.add(nameOf(resource.observed)).add(annotationOf(resource.observed, EXTERNAL_NAME_ANNOTATION));
    }
  }
  const ofResources = [...names].flatMap(([key, own]) =>
    [...own].filter((name) => name !== '' && masker().text(name) === name).map((name) => [key, name] as const),
  );
  return [['', nameOf(xr)], ['', displayName(xr)], ...ofResources];
}

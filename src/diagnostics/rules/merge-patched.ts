// In `mode: Resources`, Crossplane writes a resource with a merge patch, where a pipeline uses server-side apply.
import { prune } from '../../apiserver/prune.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isObject, jsonEqual, without } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** The API server drops a field that the CRD lacks, and nothing fails. */
export function* prunedField({ resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  if (!lastPass.input.composition.legacy) return;
  for (const [key, { desired, schema }] of resources) {
    for (const path of prune(without(desired, 'status'), schema).unknown) {
      yield {
        code: 'dropped-field',
        severity: 'warning',
        message: `${formatFieldPath(path)} of "${lastPass.prefix}${key}" has no effect, because ${kindOf(desired)} has no such field.`,
        fix: 'Check its spelling and indentation. A pipeline would fail on it.',
        ...locateResource(lastPass, key, path),
      };
    }
  }
}

/** The change stops setting a field that a merge patch wrote, so nothing takes it away. */
export function* removedFieldStays(evidence: ChangeEvidence): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    if (!before.pass.input.composition.legacy) continue;
    const { desired, stored } = after.resource;
    const kept = [...walk(without(before.resource.desired, 'status'))].filter(
      ([path, value]) =>
        !isObject(value) &&
        path.every((segment) => typeof segment === 'string') &&
        (path[0] !== 'metadata' || path[1] === 'labels' || path[1] === 'annotations') &&
        fieldAt(desired, path) === undefined &&
        jsonEqual(fieldAt(stored.object, path), value),
    );
    if (kept.length === 0) continue;
    yield {
      code: 'removed-field-stays',
      severity: 'warning',
      message: `In existing XRs, "${after.path}" keeps ${listed(kept.map(([path]) => formatFieldPath(path)))}, because nothing removes a field that mode Resources has set.`,
      fix: 'Set the value that is wanted, or remove the field from the live resources by hand.',
      ...locateResource(after.pass, after.key),
    };
  }
}

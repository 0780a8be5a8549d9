import { RUN } from '../../engine/pipeline/trace.ts';
import type { ObjectLookup } from '../../engine/reconcile/object-store.ts';
import type { ResourceSelector } from '../../functions/protocol.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { displayName, labelOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

const USUAL_VERSIONS = ['v1', 'v1alpha1', 'v1alpha2', 'v1beta1', 'v1beta2', 'v2'];

/** A step asks for a resource that it was not given. */
export function* requiredResourceNotFound({ input, reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  if (reconciliation.failure?.code === 'missing-credential') return;
  for (const { unmet = [], status, [RUN]: run } of reconciliation.trace) {
    const isOptional = stringAt(run.step.input, 'spec', 'policy', 'resolution') === 'Optional';
    for (const selector of status === 'ran' && isOptional ? [] : unmet) {
      const { kind, matchName, matchLabels, namespace } = selector;
      const which =
        matchName === undefined ? `labelled ${JSON.stringify(matchLabels?.labels ?? {})}` : `named "${matchName}"`;
      yield {
        code: 'required-resource-not-found',
        severity: 'warning',
        message: `Step "${run.step.name}" finds no ${kind} ${which}${namespace ? ` in namespace "${namespace}"` : ''}.`,
        fix: nearMisses(selector, input.store) || 'Supply it. For "render", pass it with --required-resources.',
        ...run.step.locate(),
      };
    }
  }
}

/** A sentence on the objects that a selector only just fails to match, or nothing. */
export function nearMisses(selector: ResourceSelector, store: ObjectLookup): string {
  const { apiVersion = '', kind } = selector;
  const otherVersions = USUAL_VERSIONS.map((version) => apiVersion.replace(/[^/]*$/, version)).filter(
    (other) => other !== apiVersion,
  );
  const misses = [
    ...otherVersions.flatMap((other) =>
      store
        .select({ ...selector, apiVersion: other })
        .map((object) => `${displayName(object)} has apiVersion ${other}`),
    ),
    ...store.select({ apiVersion, kind }).flatMap((object) => differenceOf(object, selector) ?? []),
  ];
  return misses.length > 0 ? `It nearly matches: ${listed(misses)}.` : '';
}

function differenceOf(object: JsonObject, { matchName, matchLabels, namespace }: ResourceSelector): string | undefined {
  const shown = displayName(object);
  const elsewhere = `${shown} is ${namespaceOf(object) === '' ? 'in no namespace' : `in the namespace "${namespaceOf(object)}"`}`;
  if (matchName === nameOf(object)) return elsewhere;
  if (matchName !== undefined) return nearMiss(matchName, [nameOf(object)]) && `${shown} has a similar name`;
  const [wrong, ...others] = Object.entries(matchLabels?.labels ?? {}).filter(
    ([key, value]) => labelOf(object, key) !== value,
  );
  if (wrong === undefined) return namespace ? elsewhere : undefined;
  const value = labelOf(object, wrong[0]);
  return others.length === 0 && value !== '' ? `${shown} has the label ${wrong[0]}: ${value}` : undefined;
}

import { nameMatcher } from '../../config/name-matcher.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { composedIn, isManaged, locateResource } from '../../diagnostics/resources.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { type JsonObject, listAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, groupOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { isInPackage } from '../../repository/packages/package-contents.ts';
import type { Revision } from '../../repository/revision.ts';
import type { XrInputs } from '../../repository/xr-inputs.ts';
import { remembered } from '../../support/remembered.ts';

const POLICY = 'ManagedResourceActivationPolicy.apiextensions.crossplane.io';
const DEFINITION = 'ManagedResourceDefinition.apiextensions.crossplane.io';

const patternsByRevision = new WeakMap<Revision, string[]>();

/** The composed managed kinds that none of the repository's activation policies activates, if it has any. */
export function inactiveKinds({ revision, anchors }: XrInputs, settlement: Settlement | undefined): Diagnostic[] {
  const patterns = remembered(patternsByRevision, revision, activationPatterns);
  if (settlement === undefined || patterns.length === 0) return [];
  return composedIn(settlement.live).flatMap((composed): Diagnostic[] => {
    const { desired } = composed.resource;
    const group = groupOf(apiVersionOf(desired));
    if (!isManaged(composed.resource) || !needsActivation(group, patterns)) return [];
    // A Configuration brings the policies for what it composes.
    if (isInPackage(composed.pass.input.composition.manifest.file)) return [];
    const plural = stringAt(revision.crdOf(groupKindOf(desired), anchors)?.object, 'spec', 'names', 'plural');
    const names = (plural === '' ? pluralsOf(desired) : [plural]).map((candidate) => `${candidate}.${group}`);
    if (patterns.some((pattern) => names.some(nameMatcher(pattern)))) return [];
    return [
      {
        code: 'kind-not-activated',
        severity: 'warning',
        message: `No activation policy of the repository activates ${groupKindOf(desired)}, so a cluster may not serve it.`,
        fix: `Add ${names[0]} to "activate" in a ManagedResourceActivationPolicy.`,
        ...locateResource(composed.pass, composed.key),
      },
    ];
  });
}

function activationPatterns({ documents }: Revision): string[] {
  const ofKind = (groupKind: string): JsonObject[] =>
    documents.byRole.required.map(({ object }) => object).filter((object) => groupKindOf(object) === groupKind);
  const patterns = ofKind(POLICY).flatMap((policy) => listAt(policy, 'spec', 'activate').map((item) => stringAt(item)));
  const activeByHand = ofKind(DEFINITION).filter((definition) => stringAt(definition, 'spec', 'state') === 'Active');
  return patterns.length === 0 ? [] : [...patterns, ...activeByHand.map(nameOf)];
}

/** Providers from before Crossplane 2 activate all their kinds. A newer one shows by its `.m.` groups, or by a policy. */
function needsActivation(group: string, patterns: readonly string[]): boolean {
  const providerOf = (name: string): string => name.replace('.m.', '.').split('.').slice(-3).join('.');
  return group.includes('.m.') || patterns.some((pattern) => providerOf(pattern) === providerOf(group));
}

/** Without a CRD the plural is a guess, so any likely one counts. The likeliest is first. */
function pluralsOf(resource: JsonObject): string[] {
  const kind = kindOf(resource).toLowerCase();
  const regular = kind.replace(/([^aeiou])y$/, '$1ie').replace(/(s|x|z|ch|sh)$/, '$1e');
  const irregular = [kind.replace(/[ei]x$/, 'ices'), kind.replace(/is$/, 'es'), kind.replace(/(um|on)$/, 'a')];
  return [
    `${regular}s`,
    `${kind}s`,
    `${kind}es`,
    ...(/(s|data)$/.test(kind) ? [kind] : []),
    ...irregular.filter((form) => form !== kind),
  ];
}

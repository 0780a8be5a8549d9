import { type Flaw, flaw, repeatsIn } from '../../../apiserver/crd/flaw.ts';
import { isComposition, isDefinition, isFunction } from '../../../engine/crossplane.ts';
import { scopeOf } from '../../../engine/definition.ts';
import { type JsonObject, listAt, objectAt, stringAt, valueAt } from '../../../manifests/json.ts';
import { apiVersionOf, versionOf } from '../../../manifests/kubernetes.ts';
import type { Major } from './kinds.ts';
import { stepsIn } from './pipelines.ts';

const QUALIFIED_PACKAGE = /^[^./]+(\.[^./]+)+(\/[^/:@]+)+(:[^:@]+(@sha256.+)?|@sha256.+)$/;

/** What Crossplane demands of its kinds beyond their schemas: by CEL rules in 2.x, and by webhooks in 1.x. */
export function* kindRuleFlaws(object: JsonObject, major: Major): Iterable<Flaw> {
  if (isComposition(object)) yield* compositionFlaws(object, major);
  yield* stepFlaws(object, major);
  if (major === 1) return;
  if (isDefinition(object)) yield* definitionFlaws(object);
  if (isFunction(object) && !QUALIFIED_PACKAGE.test(stringAt(object, 'spec', 'package'))) {
    const fix = 'Write it as "registry.example.org/organisation/name:v1.0.0".';
    yield flaw(['spec', 'package'], 'Crossplane 2 needs a registry, and a tag or digest', fix);
  }
}

function* definitionFlaws(xrd: JsonObject): Iterable<Flaw> {
  const [isV2, isLegacy] = [versionOf(apiVersionOf(xrd)) === 'v2', scopeOf(xrd) === 'LegacyCluster'];
  const toLegacy = 'use apiextensions.crossplane.io/v1 with the scope LegacyCluster';
  if (isV2 && isLegacy)
    yield flaw(['spec', 'scope'], 'v2 has no LegacyCluster', `Use Namespaced or Cluster, or ${toLegacy}.`);
  for (const [field, feature] of Object.entries({ claimNames: 'claims', connectionSecretKeys: 'connection secrets' })) {
    if ((isV2 || !isLegacy) && valueAt(xrd, 'spec', field) !== undefined)
      yield flaw(['spec', field], `only a legacy XRD can have ${feature}`, `Remove it, or ${toLegacy}.`);
  }
  if (!isV2 && valueAt(xrd, 'spec', 'conversion', 'strategy') === 'None')
    yield flaw(['spec', 'conversion'], 'Crossplane 2 takes only a webhook here', 'Remove it: None is the default.');
}

function* compositionFlaws(composition: JsonObject, major: Major): Iterable<Flaw> {
  const mode = stringAt(composition, 'spec', 'mode') || (major === 1 ? 'Resources' : 'Pipeline');
  const field = mode.toLowerCase();
  if (listAt(composition, 'spec', field).length === 0)
    yield flaw(['spec', field], `the mode ${mode} needs it`, 'Add it, or correct "mode".');

  const names = listAt(composition, 'spec', 'resources').map((resource) => stringAt(resource, 'name'));
  if (names.every((name) => name === '')) return;
  const repeats = new Set(repeatsIn(names));
  for (const [index, name] of names.entries()) {
    const path = ['spec', 'resources', index];
    if (name === '') yield flaw(path, 'it has no name, although other resources do', 'Give it a name.');
    else if (repeats.has(index)) yield flaw(path, 'two resources have the same name', 'Rename one.');
  }
}

function* stepFlaws(object: JsonObject, major: Major): Iterable<Flaw> {
  for (const { step, path } of stepsIn(object)) {
    for (const [index, credential] of (isComposition(object) ? listAt(step, 'credentials') : []).entries()) {
      const isSecret = stringAt(credential, 'source') === 'Secret';
      if (isSecret ? !objectAt(credential, 'secretRef') : major === 2)
        yield flaw(
          [...path, 'credentials', index],
          'it names no Secret',
          'Give it "source: Secret" and a "secretRef".',
        );
    }
    for (const [index, selector] of listAt(step, 'requirements', 'requiredResources').entries()) {
      if (valueAt(selector, 'name') !== undefined && valueAt(selector, 'matchLabels') !== undefined)
        yield flaw([...path, 'requirements', 'requiredResources', index], 'it has both a name and labels', 'Keep one.');
    }
  }
}

import type { Schema } from '../../apiserver/schema.ts';
import type { Keyed } from '../../functions/protocol.ts';
import { type JsonObject, listAt, objectAt, overlay, stringAt } from '../../manifests/json.ts';
import { namespaceOf, uidOf } from '../../manifests/kubernetes.ts';
import { machineryPath, RENDER_TIME } from '../crossplane.ts';
import { derivedUid } from '../reconcile/names.ts';
import { configuredComposite } from '../reconcile/observe.ts';
import { revisionNameOf, revisionPinOf } from '../revision-pin.ts';
import { inReconciledVersion } from '../xr-versions.ts';
import type { LiveComposite, Seed } from './live.ts';
import { asReported } from './mock-provider.ts';
import type { Mock, Recipe } from './world.ts';

const XR_FINALIZER = 'composite.apiextensions.crossplane.io';

const SERVER_FIELDS = {
  creationTimestamp: RENDER_TIME,
  generation: 1,
  resourceVersion: '1',
  // Which fields it lists is left out, since printing them for every resource would take longer than the apply.
  managedFields: [{ manager: 'crossplane', operation: 'Apply', fieldsType: 'FieldsV1', fieldsV1: {} }],
};

/** A stored object as the next pass observes it. What the user observed wins over mocks, and mocks over defaults. */
export function observedForm(
  stored: JsonObject,
  schema: Schema | undefined,
  mock: Mock,
  seed: Seed | undefined,
): JsonObject {
  let observed = asReported(stored, schema, mock.externalName);
  for (const status of [mock.status, objectAt(seed?.object, 'status')]) {
    if (status) observed = overlay(observed, { status });
  }
  return withServerFields(observed, uidOf(observed) || derivedUid(observed));
}

/** A stored XR as the reconciler reads it. One that exists keeps its uid, whichever version it is now written in. */
export function asReconciled(stored: JsonObject, recipe: Recipe, live: LiveComposite | undefined): JsonObject {
  const xr = inReconciledVersion(stored, recipe.definition);
  return withServerFields(withCrossplaneFields(xr, recipe), uidOf(xr) || uidOf(live?.object ?? {}) || derivedUid(xr));
}

/** An XR for which no function runs, such as a paused one, keeps what earlier reconciles configured. */
export function asIdle(xr: JsonObject, { layout, composition }: Recipe, live: LiveComposite | undefined): JsonObject {
  const wasConfigured = objectAt(live?.object, ...machineryPath(layout, 'compositionRef')) !== undefined;
  return wasConfigured ? configuredComposite(xr, layout, composition) : xr;
}

/** What Crossplane writes to an XR before any function runs. */
function withCrossplaneFields(xr: JsonObject, { composition, layout, definition }: Recipe): JsonObject {
  const chosen: JsonObject = {
    compositionUpdatePolicy: revisionPinOf(xr, definition).kind === 'manual' ? 'Manual' : 'Automatic',
    compositionRevisionRef: { name: revisionNameOf(composition.manifest.object) },
  };
  const finalizers = [...new Set([...listAt(xr, 'metadata', 'finalizers'), XR_FINALIZER])];
  return overlay(overlay({ spec: layout === 'legacy' ? chosen : { crossplane: chosen } }, xr), {
    metadata: { finalizers },
  });
}

/** What the API server adds to every object. Code that copies an observed object copies these too. */
function withServerFields(object: JsonObject, uid: string): JsonObject {
  return { ...object, metadata: { ...SERVER_FIELDS, ...objectAt(object, 'metadata'), uid } };
}

/** The Secret that a resource or a legacy XR writes its connection details to, if it asks for one. */
export function connectionSecrets(owner: JsonObject, data: Keyed<string> | undefined): JsonObject[] {
  const reference = data && objectAt(owner, 'spec', 'writeConnectionSecretToRef');
  if (!reference) return [];
  const metadata = {
    name: stringAt(reference, 'name'),
    namespace: namespaceOf(owner) || stringAt(reference, 'namespace'),
  };
  return [{ apiVersion: 'v1', kind: 'Secret', metadata, data }];
}

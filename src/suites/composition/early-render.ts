import type { Composition } from '../../engine/composition.ts';
import { conditionsOf } from '../../engine/conditions.ts';
import {
  CLAIM_NAME_LABEL,
  CLAIM_NAMESPACE_LABEL,
  COMPOSITE_LABEL,
  KEY_ANNOTATION,
  keyOf,
} from '../../engine/crossplane.ts';
import { runPipeline } from '../../engine/pipeline/pipeline.ts';
import type { Runtime } from '../../engine/pipeline/runtime.ts';
import type { Failure } from '../../engine/pipeline/trace.ts';
import { keepIdentity } from '../../engine/reconcile/composed.ts';
import { reconciledComposite } from '../../engine/reconcile/composite.ts';
import { ObjectStore } from '../../engine/reconcile/object-store.ts';
import type { ResourceSelector } from '../../functions/protocol.ts';
import { stateOf } from '../../functions/response.ts';
import {
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  overlay,
  own,
  sortedKeys,
  stringAt,
  withValueAt,
} from '../../manifests/json.ts';
import { identityOf, nameOf, namespaceOf, ownersOf, refTo, uidOf } from '../../manifests/kubernetes.ts';

export const RENDER_API = 'render.crossplane.io/v1beta1';

export interface RenderInput {
  /** With the XRD's defaults. */
  readonly composite: JsonObject;
  readonly composition: Composition;
  readonly observed: readonly JsonObject[];
  /** Extra resources and credentials. */
  readonly required: readonly JsonObject[];
  readonly context: JsonObject;
}

/** What a render prints: the whole XR, its resources, the functions' results and the context. */
export type Output = { readonly documents: readonly JsonObject[] } | { readonly failure: Failure };

/**
 * A render as Crossplane v2.1 did it, and then as v1 did, before it used the real reconciler. Functions see the XR and the observed
 * resources as they are written, so there is no uid, and a resource is given no name.
 */
export async function earlyRender(input: RenderInput, runtime: Runtime): Promise<Output[]> {
  const { composite, composition, context } = input;
  const observed = Object.fromEntries(input.observed.map((resource) => [keyOf(resource), { resource }]));
  const run = await runPipeline(
    {
      steps: composition.steps,
      observed: stateOf({ resource: composite }, observed),
      context,
      cluster: {
        store: new ObjectStore([], { select: (selector) => selected(input.required, selector) }),
        schemas: [],
      },
      seed: identityOf(composite),
    },
    runtime,
  );
  if (run.failure) return [{ failure: run.failure }];
  const desired = run.desired?.resources ?? {};
  const keys = sortedKeys(desired);
  const reconciled = reconciledComposite({
    observed: { ...composite, status: {} },
    desired: run.desired?.composite,
    layout: 'modern',
    resources: [],
    unready: keys.filter((key) => desired[key]?.ready !== 'READY_TRUE'),
    unsynced: [],
    conditions: run.trace.flatMap(({ response }) => response?.conditions ?? []),
  });
  const ofType = (wanted: boolean): JsonObject[] =>
    conditionsOf(reconciled).filter(({ type }) => type !== 'Synced' && (type === 'Ready') === wanted);
  const written = listAt(run.desired?.composite?.resource, 'status', 'conditions');
  const set = [...ofType(true), ...ofType(false)];
  const kept = written.filter((condition) => !set.some(({ type }) => type === stringAt(condition, 'type')));
  return [false, true].map((isV1) => ({
    documents: [
      withValueAt({ ...composite, status: reconciled.status ?? {} }, ['status', 'conditions'], [...kept, ...set]),
      ...keys.map((key) => composed(key, desired[key]?.resource ?? {}, own(observed, key)?.resource, composite, isV1)),
      ...run.trace.flatMap(({ step, response }) =>
        (response?.results ?? []).map(({ severity = '', message = '' }) => ({
          apiVersion: RENDER_API,
          kind: 'Result',
          step,
          severity,
          message,
        })),
      ),
      { apiVersion: RENDER_API, kind: 'Context', fields: run.context ?? {} },
    ],
  }));
}

/** It ignored the namespace that a function asks for. */
function selected(resources: readonly JsonObject[], selector: ResourceSelector): JsonObject[] {
  const namespaces = [...new Set(resources.map(namespaceOf))];
  const store = new ObjectStore(resources);
  const found = namespaces.flatMap((namespace) => store.select({ ...selector, namespace }));
  if (selector.matchName === undefined) return found;
  const exact = store.select(selector);
  return exact.length > 0 ? exact : found.slice(0, 1);
}

function composed(
  key: string,
  desired: JsonObject,
  observed: JsonObject | undefined,
  xr: JsonObject,
  isV1: boolean,
): JsonObject {
  const metadata: Record<string, Json> = { ...objectAt(desired, 'metadata') };
  if (observed) keepIdentity(metadata, observed);
  if (isV1 || (!metadata.name && !metadata.generateName)) metadata.generateName = `${nameOf(xr)}-`;
  if (namespaceOf(xr) !== '') metadata.namespace = namespaceOf(xr);
  const claim = objectAt(xr, 'spec', 'claimRef');
  const { apiVersion, kind, name } = refTo(xr);
  const owner = { apiVersion, kind, name, uid: uidOf(xr), controller: true, blockOwnerDeletion: true };
  const labels = {
    [COMPOSITE_LABEL]: name,
    ...(claim && {
      [CLAIM_NAME_LABEL]: stringAt(claim, 'name'),
      [CLAIM_NAMESPACE_LABEL]: stringAt(claim, 'namespace'),
    }),
  };
  const ownerReferences = [...ownersOf(desired).filter(({ uid }) => uid !== owner.uid), owner];
  return {
    ...desired,
    metadata: overlay(metadata, { annotations: { [KEY_ANNOTATION]: key }, labels, ownerReferences }),
  };
}

import { unappliedIn } from '../../functions/native-input.ts';
import type { Keyed, State } from '../../functions/protocol.ts';
import { stateOf } from '../../functions/response.ts';
import {
  type JsonObject,
  jsonEqual,
  objectAt,
  overlay,
  own,
  setOwn,
  sortedKeys,
  stringAt,
} from '../../manifests/json.ts';
import { controllerOf, identityOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { InputError } from '../../support/errors.ts';
import type { Composition } from '../composition.ts';
import { conditionOf, withConditions } from '../conditions.ts';
import { isPaused, type Layout, machineryPath } from '../crossplane.ts';
import { writtenToComposite } from '../legacy-composition.ts';
import { type PipelineRun, runPipeline } from '../pipeline/pipeline.ts';
import type { Runtime } from '../pipeline/runtime.ts';
import type { Failure, StepTrace } from '../pipeline/trace.ts';
import { ComposeError, Composer } from './composed.ts';
import { reconciledComposite, SYNCED } from './composite.ts';
import { COMPOSE_REASON, type Event, eventOfResult } from './events.ts';
import { type ObjectLookup, ObjectStore } from './object-store.ts';
import { configuredComposite, observeResources, storedComposite, withConnectionDetails } from './observe.ts';

export interface ReconcileInput {
  /** With the XRD's defaults. */
  readonly composite: JsonObject;
  readonly layout: Layout;
  /** The XRD's `connectionSecretKeys`. */
  readonly secretKeys?: readonly string[] | undefined;
  readonly composition: Composition;
  readonly observed: readonly JsonObject[];
  /** Required resources and credential Secrets. */
  readonly store: ObjectLookup;
  /** OpenAPI v3 documents. */
  readonly schemas: readonly JsonObject[];
  readonly context: JsonObject;
}

export type RenderResult = {
  readonly composite: JsonObject;
  /** By key. */
  readonly resources: Keyed<JsonObject>;
  /** The keys of observed resources that Crossplane deletes. */
  readonly deleted: readonly string[];
  readonly events: readonly Event[];
  readonly context?: JsonObject;
  /** In base64, and only the keys that the XRD lets through. */
  readonly connectionDetails?: Keyed<string>;
};

/** Has either a result or a failure. */
export interface Reconciliation {
  /** What every step observed. */
  readonly observed?: State;
  readonly trace: readonly StepTrace[];
  readonly result?: RenderResult;
  readonly failure?: Failure;
}

/** One pass of Crossplane's XR reconciler, as `crossplane render` runs it. */
export async function reconcile(input: ReconcileInput, runtime: Runtime): Promise<Reconciliation> {
  const { layout, composition } = input;
  const stored = storedComposite(input.composite, layout, input.observed, runtime.session);
  const idle = idleResult(stored);
  if (idle) return { trace: [], result: idle };

  const composite = configuredComposite(stored, layout, composition);
  const store = new ObjectStore([composite, ...input.observed], input.store);
  let observed: State | undefined;
  let trace: readonly StepTrace[] = [];
  try {
    observed = stateOf(
      layout === 'legacy' ? withConnectionDetails(composite, store) : { resource: composite },
      observeResources(composite, layout, input.observed, store),
    );
    const cluster = { store, schemas: input.schemas };
    const run = await runPipeline(
      { steps: composition.steps, observed, context: input.context, cluster, seed: identityOf(composite) },
      runtime,
    );
    trace = run.trace;
    if (run.failure) return { observed, trace, failure: run.failure };
    return { observed, trace, result: resultOf(input, observed, run, composite, runtime.session) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { code, message, location = locate(composition.manifest) } = error;
    const resource = error instanceof ComposeError ? error.key : undefined;
    return { observed, trace, failure: { kind: 'failed', code, message, location, resource } };
  }
}

/** No function runs for an XR that is paused or being deleted. */
function idleResult(composite: JsonObject): RenderResult | undefined {
  const nothing = { resources: {}, deleted: [] };
  if (isPaused(composite)) {
    const message = 'Reconciliation (including deletion) is paused via the pause annotation';
    return {
      ...nothing,
      composite: withConditions(composite, [conditionOf('Synced', 'False', 'ReconcilePaused', message)]),
      events: [
        {
          severity: 'Normal',
          reason: 'ReconciliationPaused',
          message: 'Reconciliation is paused via the pause annotation',
        },
      ],
    };
  }
  if (stringAt(composite, 'metadata', 'deletionTimestamp') === '') return undefined;
  return {
    ...nothing,
    composite: withConditions(composite, [conditionOf('Ready', 'False', 'Deleting'), SYNCED]),
    events: [],
  };
}

function resultOf(
  input: ReconcileInput,
  observed: State,
  run: PipelineRun,
  composite: JsonObject,
  session: object | undefined,
): RenderResult {
  const desired = run.desired?.resources ?? {};
  const { legacy } = input.composition;
  const composer = new Composer(composite, session);
  const resources: Record<string, JsonObject> = {};
  const unready: string[] = [];
  for (const key of sortedKeys(desired)) {
    const { resource = {}, ready } = desired[key] ?? {};
    const live = own(observed.resources, key)?.resource;
    // In mode Resources, a patch can give a resource that exists another name.
    const isRenamed = legacy && live !== undefined && nameOf(live) !== nameOf(resource);
    setOwn(resources, key, composer.compose(key, resource, isRenamed ? undefined : live));
    if (ready !== 'READY_TRUE') unready.push(key);
  }
  // Crossplane leaves alone an object that it does not control.
  const deleted = Object.entries(observed.resources ?? {})
    .filter(([key, { resource = {} }]) => !Object.hasOwn(desired, key) && controllerOf(resource))
    .map(([key]) => key);
  const connectionDetails = published(run.desired?.composite?.connectionDetails, input.secretKeys);
  const unsynced = legacy ? unappliedIn(run.trace.at(-1)?.response).sort() : [];
  const reconciled = reconciledComposite({
    observed: composite,
    desired: run.desired?.composite,
    layout: input.layout,
    resources: Object.values(resources),
    unready: unsynced.length > 0 ? [...new Set([...unready, ...unsynced])].sort() : unready,
    unsynced,
    conditions: run.trace.flatMap(({ response }) => response?.conditions ?? []),
    session,
  });

  return {
    composite: legacy ? overlay(writtenToComposite(run.desired), reconciled) : reconciled,
    resources,
    deleted,
    events: [
      ...selectionEvents(input),
      ...run.trace.flatMap(({ step, response }) =>
        (response?.results ?? []).map((result) => eventOfResult(step, result)),
      ),
      ...composer.events,
      ...unready.map((key) => normalEvent(COMPOSE_REASON, `Composed resource "${key}" is not yet ready`)),
    ],
    ...(run.context && { context: run.context }),
    ...(connectionDetails && { connectionDetails }),
  };
}

function published(details: Keyed<string> | undefined, allowed: readonly string[] = []): Keyed<string> | undefined {
  if (details === undefined || allowed.length === 0) return details;
  return Object.fromEntries(Object.entries(details).filter(([key]) => allowed.includes(key)));
}

function selectionEvents({ composite, layout, composition: { name } }: ReconcileInput): Event[] {
  const alreadySelected = jsonEqual(objectAt(composite, ...machineryPath(layout, 'compositionRef')), { name });
  return alreadySelected ? [] : [normalEvent('SelectComposition', `Successfully selected composition: ${name}`)];
}

function normalEvent(reason: string, message: string): Event {
  return { severity: 'Normal', reason, message };
}

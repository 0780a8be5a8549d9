import { openEndpoint } from '../../apiserver/endpoint.ts';
import type { Refusal } from '../../apiserver/refusal.ts';
import type { Keyed } from '../../functions/protocol.ts';
import { type JsonObject, jsonEqual, overlay, without } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, nameOf } from '../../manifests/kubernetes.ts';
import { InputError } from '../../support/errors.ts';
import { isConditionTrue } from '../conditions.ts';
import { ObjectStore } from '../reconcile/object-store.ts';
import { type ReconcileInput, reconcile } from '../reconcile/reconcile.ts';
import {
  applyOverSeed,
  applyResource,
  endpointOf,
  isForLackOfNamespace,
  lackOfNamespace,
  storedSeed,
  unservable,
} from './apply-resource.ts';
import { associated, isRenamed, isUnapplied, patchedInto, patchResource } from './legacy-mode.ts';
import type { LiveComposite, LiveResource, Pass, Seed, Seeds } from './live.ts';
import { asIdle, asReconciled, connectionSecrets, observedForm } from './observed-state.ts';
import { Patience } from './patience.ts';
import { providerModelOf } from './provider.ts';
import type { Recall } from './recall.ts';
import { presumedObject, resourceOfSeed } from './seeds.ts';
import { statusErrorsOf } from './status-errors.ts';
import type { Recipe, World } from './world.ts';

export const MAX_DEPTH = 8;
/** Bounds a whole case, where passes would otherwise multiply with depth. */
const MAX_RECONCILES = 5000;

/** An XR to reconcile, as the API server holds it. */
export interface Target extends Recipe {
  readonly composite: JsonObject;
  readonly prefix: string;
  readonly depth: number;
  readonly seeds: Seeds;
}

const noSeeds: Seeds = new Map();

/** Reconciles an XR again and again, feeding each result back as observed state, until nothing changes. */
export class Settler {
  readonly passes: Pass[] = [];
  /** Each resource that a pass deleted, as it then was, by its incarnation. */
  readonly deleted = new Map<object, LiveResource>();
  readonly #world: World;
  readonly #recall: Recall;
  readonly #seedsExist: boolean;
  /** The incarnations of nested XRs that get no `interim`: those that are new, and those that have had one. */
  readonly #withoutInterim = new Set<object>();

  /**
   * With `seedsExist`, the first pass observes the seeds. Without, a seed appears only once the pipeline composes its
   * key.
   */
  constructor(world: World, recall: Recall, seedsExist: boolean) {
    this.#world = world;
    this.#recall = recall;
    this.#seedsExist = seedsExist;
  }

  async settle(target: Target, from: LiveComposite | undefined): Promise<LiveComposite> {
    return (await this.#settle(target, from)).live;
  }

  /** `unready` is the XR after the first reconcile that left it unready, if there was one before the last. */
  async #settle(
    target: Target,
    from: LiveComposite | undefined,
  ): Promise<{ live: LiveComposite; unready: JsonObject | undefined }> {
    let live = await this.#pass(target, from && associated(from, target.composition));
    let unready: JsonObject | undefined;
    const patience = new Patience();
    let limit: string | undefined;
    for (let before = from; !live.settled; live = await this.#pass(target, live)) {
      const isSpent = this.passes.length >= MAX_RECONCILES;
      limit = isSpent
        ? `${MAX_RECONCILES.toLocaleString('en')} reconciles of the whole case`
        : patience.limitAfter(before, live);
      if (limit !== undefined) break;
      if (!isConditionTrue(live.object, 'Ready')) unready ??= live.object;
      before = live;
    }
    this.#recall.keepSettled(live.lastPass);
    return { live: { ...live, limit, statusErrors: await statusErrorsOf(live) }, unready };
  }

  async #pass(target: Target, before: LiveComposite | undefined): Promise<LiveComposite> {
    const world = this.#world;
    // Crossplane has saved its reference to the resource with no namespace, and cannot read that from now on.
    if (before?.world === world && [...before.lastPass.refusals.values()].some(isForLackOfNamespace))
      return { ...before, settled: true };
    const input = this.#inputOf(target, before);
    const reconciliation = this.#recall.settled(input) ?? (await reconcile(input, world.runtimeOf(target.composition)));
    const refusals = new Map<string, Refusal>();
    const sawInterim = before !== undefined && hasInterim(before);
    const existing = sawInterim ? pastInterim(before) : (before?.resources ?? new Map<string, LiveResource>());
    const { result, observed } = reconciliation;

    // A failed reconcile deletes and applies nothing, so the next would be the same.
    if (result === undefined || observed === undefined || this.#isOutOfScope(target, result.resources)) {
      const lastPass = this.#record({ prefix: target.prefix, input, reconciliation, refusals, undeclaredStatus: [] });
      return {
        object: result && !observed ? asIdle(result.composite, target, before) : input.composite,
        resources: existing,
        connectionDetails: before?.connectionDetails,
        lastPass,
        settled: !sawInterim,
        world: before?.world ?? world,
      };
    }

    for (const [key, resource] of existing) {
      if (!Object.hasOwn(result.resources, key)) this.deleted.set(resource.incarnation, resource);
    }
    const resources = new Map<string, LiveResource>();
    for (const [key, wanted] of Object.entries(result.resources)) {
      const current = existing.get(key);
      const desired =
        current && target.composition.legacy && isUnapplied(reconciliation, key) ? current.desired : wanted;
      const applied = this.#isCurrent(current, desired, before)
        ? current
        : await this.#apply(target, key, desired, current, refusals);
      if (applied) resources.set(key, applied);
    }

    const endpoint = await openEndpoint(world.typeOf(target.composite));
    const reconciled = overlay(without(observed.composite?.resource ?? {}, 'status'), result.composite);
    const { object, unknown } = endpoint.normalise(reconciled);
    const undeclaredStatus = unknown.filter(([field]) => field === 'status');
    const lastPass = this.#record({ prefix: target.prefix, input, reconciliation, refusals, undeclaredStatus });
    // Crossplane goes on past an invalid resource. Any other refusal ends the reconcile before the XR is written.
    const isCutShort = !target.composition.legacy && [...refusals.values()].some(({ reason }) => reason !== 'invalid');
    const after = {
      object: isCutShort ? { ...object, status: input.composite.status ?? {} } : object,
      connectionDetails: isCutShort ? before?.connectionDetails : result.connectionDetails,
      resources,
      lastPass,
      world,
    };
    const isInFlux = before === undefined || sawInterim || hasInterim(after);
    return { ...after, settled: !isInFlux && isObservedAlike(before, after) };
  }

  /** Crossplane checks that a namespaced XR composes nothing cluster-scoped before it deletes or applies anything. */
  #isOutOfScope({ composite }: Target, resources: Keyed<JsonObject>): boolean {
    const isNamespaced = (object: JsonObject): boolean | undefined => this.#world.typeOf(object).namespaced;
    return (
      isNamespaced(composite) === true && Object.values(resources).some((resource) => isNamespaced(resource) === false)
    );
  }

  #record(pass: Pass): Pass {
    this.passes.push(pass);
    return pass;
  }

  #inputOf(
    { composite, composition, layout, definition, seeds }: Target,
    before: LiveComposite | undefined,
  ): ReconcileInput {
    const { context, schemas, store } = this.#world;
    const common = { layout, composition, context, schemas, secretKeys: definition?.secretKeys };
    if (before === undefined) {
      const observed = this.#seedsExist
        ? [...seeds].map(([key, seed]) => this.#observedSeed(key, seed)).filter(nameOf)
        : [];
      return { ...common, composite, observed, store };
    }
    const resources = [...before.resources.values()];
    const secrets = [
      ...connectionSecrets(before.object, before.connectionDetails),
      ...resources.flatMap((resource) => connectionSecrets(resource.observed, resource.connectionDetails)),
    ];
    return {
      ...common,
      composite: { ...overlay(composite, patchedInto(before)), status: before.object.status ?? {} },
      observed: resources.map((resource) => resource.interim ?? resource.observed),
      store: secrets.length > 0 ? new ObjectStore(secrets, store) : store,
    };
  }

  #observedSeed(key: string, seed: Seed): JsonObject {
    return observedForm(seed.object, undefined, this.#world.mockOf(key, seed.object), seed);
  }

  /** Whether an apply can be left out: the same was applied before, under the same schema. */
  #isCurrent(
    current: LiveResource | undefined,
    desired: JsonObject,
    owner: LiveComposite | undefined,
  ): current is LiveResource {
    if (current === undefined || !jsonEqual(current.desired, desired)) return false;
    if (owner?.world === this.#world) return true;
    return !current.nested && current.schema === this.#world.typeOf(desired).schema && !this.#world.isXr(desired);
  }

  /** A resource that is refused stays as it was, or as it was observed, unless it was of another kind. */
  async #apply(
    owner: Target,
    key: string,
    desired: JsonObject,
    current: LiveResource | undefined,
    refusals: Map<string, Refusal>,
  ): Promise<LiveResource | undefined> {
    const isSameKind = (other: JsonObject | undefined): boolean =>
      other !== undefined && groupKindOf(other) === groupKindOf(desired);
    const { legacy } = owner.composition;
    const live =
      current && isSameKind(current.desired) && !(legacy && isRenamed(current.desired, desired)) ? current : undefined;
    const given = isSameKind(owner.seeds.get(key)?.object) ? owner.seeds.get(key) : undefined;
    const type = this.#world.typeOf(desired);
    const path = owner.prefix + key;
    const incarnation = current?.incarnation ?? {};
    const seed = given ?? live?.seed;
    const write = `${legacy ? 'patch' : 'apply'} ${given ? 'seed' : 'live'} ${path}`;
    const over = given ? undefined : live?.stored;
    const known = this.#recall.applied(write, over, { desired, schema: type.schema, seed });
    const isNew = !live && !given;
    const refusal =
      unservable(desired, type) ??
      (isNew ? lackOfNamespace(desired, type, this.#world.typeOf(owner.composite)) : undefined);
    if (known && !refusal && !this.#world.isXr(desired)) return { ...known, incarnation, seed };

    const endpoint = await endpointOf(type);
    const outcome = refusal
      ? { refusal }
      : legacy
        ? patchResource(endpoint, given ? storedSeed(presumedObject(given, desired)) : live?.stored, desired)
        : given
          ? applyOverSeed(endpoint, presumedObject(given, desired), desired)
          : applyResource(endpoint, live?.stored, desired);
    if (outcome.refusal) {
      refusals.set(key, outcome.refusal);
      return live ?? (given && resourceOfSeed(path, given, this.#world));
    }

    const { stored, unsupported: undecided } = outcome;
    const applied = { incarnation, desired, stored, schema: type.schema, undecided, seed };
    if (!this.#world.isXr(desired)) {
      const mock = this.#world.mockOf(path, desired);
      const observed = observedForm((stored.complete ?? stored).object, type.schema, mock, seed);
      const provider = await providerModelOf(desired, type.schema, !isNew);
      const resource = { ...applied, observed, connectionDetails: mock.connectionDetails, provider, nested: undefined };
      return this.#recall.keepApplied(write, over, resource);
    }
    if (owner.depth >= MAX_DEPTH) throw new TooDeepError(path);
    const past = live?.nested && { xr: live.stored.object, composition: live.nested.lastPass.input.composition };
    const recipe = this.#world.recipeOf(stored.object, past);
    const target = {
      ...recipe,
      composite: asReconciled(stored.object, recipe, live?.nested),
      prefix: `${path}/`,
      depth: owner.depth + 1,
      seeds: given?.nested ?? noSeeds,
    };
    const { live: nested, unready } = await this.#settle(target, live?.nested);
    const { status, connectionDetails: mocked } = this.#world.mockOfXr?.(path, desired) ?? {};
    const asRead = (object: JsonObject): JsonObject => ({
      ...(status ? overlay(object, { status }) : object),
      apiVersion: apiVersionOf(desired),
    });
    const wasReady = live?.nested !== undefined && isConditionTrue(live.observed, 'Ready');
    const interim = unready && wasReady && !this.#withoutInterim.has(incarnation) ? asRead(unready) : undefined;
    if (interim || !live?.nested) this.#withoutInterim.add(incarnation);
    const connectionDetails = mocked ? { ...nested.connectionDetails, ...mocked } : nested.connectionDetails;
    return { ...applied, observed: asRead(nested.object), interim, connectionDetails, nested };
  }
}

function hasInterim({ resources }: Pick<LiveComposite, 'resources'>): boolean {
  return [...resources.values()].some(({ interim }) => interim);
}

function pastInterim({ resources }: LiveComposite): Map<string, LiveResource> {
  return new Map([...resources].map(([key, resource]) => [key, { ...resource, interim: undefined }]));
}

export class TooDeepError extends InputError {
  constructor(key: string) {
    super(
      'does-not-settle',
      `XRs are nested more than ${MAX_DEPTH} deep at "${key}". Does a Composition compose its own kind?`,
    );
  }
}

function isObservedAlike(before: LiveComposite, after: Omit<LiveComposite, 'settled'>): boolean {
  if (before.resources.size !== after.resources.size) return false;
  for (const [key, { observed, connectionDetails }] of after.resources) {
    const earlier = before.resources.get(key);
    if (!jsonEqual(earlier?.observed, observed) || !jsonEqual(earlier?.connectionDetails, connectionDetails))
      return false;
  }
  return (
    jsonEqual(before.object.status, after.object.status) &&
    jsonEqual(patchedInto(before), patchedInto(after)) &&
    jsonEqual(before.connectionDetails, after.connectionDetails)
  );
}

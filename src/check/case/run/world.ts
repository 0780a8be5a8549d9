import { applicable } from '../../../config/globs.ts';
import type { Config } from '../../../config/schema.ts';
import type { Composition } from '../../../engine/composition.ts';
import type { GivenXr } from '../../../engine/given-xr.ts';
import type { EndpointCaller, FunctionSettings } from '../../../engine/pipeline/function-settings.ts';
import type { Runtime } from '../../../engine/pipeline/runtime.ts';
import type { ObjectLookup } from '../../../engine/reconcile/object-store.ts';
import type { Recall } from '../../../engine/settle/recall.ts';
import type { Mock, Past, Recipe, ResourceType, World } from '../../../engine/settle/world.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { type JsonObject, mapValues, overlay } from '../../../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { isNamespacedByProvider } from '../../../providers/kinds.ts';
import { allNearest } from '../../../repository/nearest.ts';
import { knownTypeOf } from '../../../repository/resource-type.ts';
import type { XrInputs } from '../../../repository/xr-inputs.ts';
import { remembered } from '../../../support/remembered.ts';
import type { PackagedXrs } from '../packages/packaged-xrs.ts';
import type { StandIns } from '../stand-ins/stand-ins.ts';
import type { CompositionPicker } from './composition-picker.ts';
import type { ConnectionMocks } from './connection-mocks.ts';
import type { TestMocks } from './test-mocks.ts';

/** What both sides of a case have in common. */
export interface Surroundings {
  /** See `CasePair`. */
  readonly caseNames: readonly string[];
  readonly recall: Recall;
  readonly settings: FunctionSettings;
  readonly callEndpoint: EndpointCaller;
  readonly mocks: Config['mocks'];
  readonly connectionMocks: ConnectionMocks;
  readonly testMocks: TestMocks;
  readonly packagedXrs: PackagedXrs;
  /** The kinds whose XRDs the change removes, which a cluster then no longer serves. */
  readonly removedKinds: ReadonlySet<string>;
  /** Replaces the context that each side has in its own settings. */
  readonly context?: JsonObject | undefined;
  /** For the objects that steps ask for, and that no revision has. */
  readonly standIns?: StandIns | undefined;
}

const encoded = (text: string): string => Buffer.from(text).toString('base64');

/** The simulated cluster of one case on one side. It reads its revision only through `inputs`, which keep the record. */
export class CaseWorld implements World {
  readonly inputs: XrInputs;
  readonly picker: CompositionPicker;
  readonly recall: Recall;
  readonly context: JsonObject;
  readonly schemas: readonly JsonObject[];
  readonly store: ObjectLookup = {
    select: (selector) => this.#select(selector).map(({ object }) => object),
    standInsFor: (selector, step) => this.#surroundings.standIns?.answer(selector, step) ?? [],
  };
  /** Whether a selector matched some objects that are nearer than others. */
  hadFarMatches = false;
  readonly #surroundings: Surroundings;
  readonly #nearestMatchesOnly: boolean;
  readonly #types = new Map<string, Map<string, ResourceType>>();
  readonly #runtimes = new Map<Composition, Runtime>();

  constructor(inputs: XrInputs, picker: CompositionPicker, surroundings: Surroundings, nearestMatchesOnly = false) {
    this.picker = picker;
    this.inputs = inputs;
    this.recall = surroundings.recall;
    this.#surroundings = surroundings;
    this.#nearestMatchesOnly = nearestMatchesOnly;
    this.context = { ...surroundings.testMocks.context, ...(surroundings.context ?? inputs.context) };
    this.schemas = inputs.schemas;
  }

  /** The same cluster, where a selector finds only the matches nearest the XR. */
  narrowed(): CaseWorld {
    return new CaseWorld(this.inputs, this.picker, this.#surroundings, true);
  }

  runtimeOf(composition: Composition): Runtime {
    const { settings, callEndpoint } = this.#surroundings;
    return remembered(this.#runtimes, composition, () => ({
      settings,
      callEndpoint,
      session: this.recall,
      ...this.inputs.functionsOf(composition),
    }));
  }

  typeOf(resource: JsonObject): ResourceType {
    const [apiVersion, kind] = [apiVersionOf(resource), kindOf(resource)];
    const known = this.#types.get(apiVersion)?.get(kind);
    if (known) return known;
    const type = knownTypeOf(resource, this.inputs) ?? this.#unknownTypeOf(resource);
    remembered(this.#types, apiVersion, () => new Map<string, ResourceType>()).set(kind, type);
    return type;
  }

  #unknownTypeOf(resource: JsonObject): ResourceType {
    const isRemoved = this.#surroundings.removedKinds.has(groupKindOf(resource));
    return isRemoved ? { versions: [] } : { namespaced: isNamespacedByProvider(resource) };
  }

  isXr(resource: JsonObject): boolean {
    return this.#nestedXrOf(resource) !== undefined;
  }

  recipeOf(xr: JsonObject, past: Past | undefined): Recipe {
    const given = this.#nestedXrOf(xr);
    if (given === undefined) throw new Error(`${kindOf(xr)} is no XR`);
    return this.picker.recipeOf(given, past, () => this.inputs.compositionFor(given));
  }

  mockOf(key: string, resource: JsonObject): Mock {
    const { connectionMocks, testMocks } = this.#surroundings;
    const madeUp = connectionMocks(key, resource);
    const status = testMocks.statusOf(key, resource);
    return this.#withSettings(key, resource, { status, connectionDetails: madeUp && mapValues(madeUp, encoded) });
  }

  /** Offline, the XR of a package is opaque and takes its mocks. They hold when it is rendered too. */
  mockOfXr(key: string, xr: JsonObject): Mock | undefined {
    return this.inputs.nestedXrOf(xr) ? undefined : this.#withSettings(key, xr, {});
  }

  #withSettings(key: string, resource: JsonObject, initial: Mock): Mock {
    const { mocks, caseNames } = this.#surroundings;
    return applicable(mocks, caseNames, key, kindOf(resource)).reduce<Mock>(
      (mock, { status, externalName = mock.externalName, connectionDetails }) => ({
        externalName,
        status: status ? overlay(mock.status ?? {}, status) : mock.status,
        connectionDetails: connectionDetails
          ? { ...mock.connectionDetails, ...mapValues(connectionDetails, encoded) }
          : mock.connectionDetails,
      }),
      initial,
    );
  }

  #nestedXrOf(resource: JsonObject): GivenXr | undefined {
    const own = this.inputs.nestedXrOf(resource);
    const isPackaged = !own?.definition && this.#surroundings.packagedXrs.isRendered(resource, this.inputs);
    return isPackaged ? this.inputs.packagedXrOf(resource) : own;
  }

  #select(selector: ResourceSelector): readonly Manifest[] {
    const matches = this.inputs.select(selector);
    if (matches.length === 0) return this.#surroundings.testMocks.select(selector);
    const closest = allNearest(matches, this.inputs.anchors);
    this.hadFarMatches ||= closest.length < matches.length;
    return this.#nearestMatchesOnly ? closest : matches;
  }
}

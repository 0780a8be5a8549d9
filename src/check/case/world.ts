import { applicable } from '../../config/globs.ts';
import type { Config } from '../../config/schema.ts';
import type { Composition } from '../../engine/composition.ts';
import type { EndpointCaller, FunctionSettings } from '../../engine/function-settings.ts';
import { layoutOf } from '../../engine/given-xr.ts';
import type { ObjectLookup } from '../../engine/object-store.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { Recall } from '../../engine/settle/recall.ts';
import type { Mock, Recipe, ResourceType, World } from '../../engine/settle/world.ts';
import type { ResourceSelector } from '../../functions/protocol.ts';
import { type JsonObject, mapValues, overlay } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf, versionOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { allNearest } from '../../repository/nearest.ts';
import { typeIn } from '../../repository/resource-type.ts';
import type { XrInputs } from '../../repository/xr-inputs.ts';
import { remembered } from '../../support/remembered.ts';

/** What both sides of a case have in common. */
export interface Surroundings {
  /** See `CasePair`. */
  readonly caseNames: readonly string[];
  readonly recall: Recall;
  readonly settings: FunctionSettings;
  readonly callEndpoint: EndpointCaller;
  readonly mocks: Config['mocks'];
  /** Replaces the context that each side has in its own settings. */
  readonly context?: JsonObject | undefined;
}

/** The simulated cluster of one case on one side. It reads its revision only through `inputs`, which keep the record. */
export class CaseWorld implements World {
  readonly inputs: XrInputs;
  readonly recall: Recall;
  readonly context: JsonObject;
  readonly schemas: readonly JsonObject[];
  readonly store: ObjectLookup = { select: (selector) => this.#select(selector).map(({ object }) => object) };
  /** Whether a selector matched some objects that are nearer than others. */
  hadFarMatches = false;
  readonly #surroundings: Surroundings;
  readonly #nearestMatchesOnly: boolean;
  readonly #types = new Map<string, ResourceType>();
  readonly #runtimes = new Map<Composition, Runtime>();

  constructor(inputs: XrInputs, surroundings: Surroundings, nearestMatchesOnly = false) {
    this.inputs = inputs;
    this.recall = surroundings.recall;
    this.#surroundings = surroundings;
    this.#nearestMatchesOnly = nearestMatchesOnly;
    this.context = surroundings.context ?? inputs.context;
    this.schemas = inputs.schemas;
  }

  /** The same cluster, where a selector finds only the matches nearest the XR. */
  narrowed(): CaseWorld {
    return new CaseWorld(this.inputs, this.#surroundings, true);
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
    return remembered(this.#types, `${apiVersionOf(resource)} ${kindOf(resource)}`, () => {
      const groupKind = groupKindOf(resource);
      const definition = this.inputs.xrdOf(groupKind) ?? this.inputs.crdOf(groupKind);
      return definition ? typeIn(definition, groupKind, versionOf(apiVersionOf(resource))) : {};
    });
  }

  recipeOf(resource: JsonObject): Recipe | undefined {
    const nested = this.inputs.nestedXrOf(resource);
    return nested && { composition: nested.composition, layout: layoutOf(nested.given, nested.composition) };
  }

  mockOf(key: string, resource: JsonObject): Mock {
    const { mocks, caseNames } = this.#surroundings;
    const encoded = (text: string): string => Buffer.from(text).toString('base64');
    return applicable(mocks, caseNames, key, kindOf(resource)).reduce<Mock>(
      (mock, { status, connectionDetails }) => ({
        status: status ? overlay(mock.status ?? {}, status) : mock.status,
        connectionDetails: connectionDetails
          ? { ...mock.connectionDetails, ...mapValues(connectionDetails, encoded) }
          : mock.connectionDetails,
      }),
      {},
    );
  }

  #select(selector: ResourceSelector): readonly Manifest[] {
    const matches = this.inputs.select(selector);
    const closest = allNearest(matches, this.inputs.anchors);
    this.hadFarMatches ||= closest.length < matches.length;
    return this.#nearestMatchesOnly ? closest : matches;
  }
}

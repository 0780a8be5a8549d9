import { applicable } from '../../config/globs.ts';
import type { Config } from '../../config/schema.ts';
import type { Composition } from '../../engine/composition.ts';
import { machineryOf } from '../../engine/crossplane.ts';
import type { EndpointCaller, FunctionSettings } from '../../engine/function-settings.ts';
import { type GivenXr, layoutOf } from '../../engine/given-xr.ts';
import type { ObjectLookup } from '../../engine/object-store.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { Recall } from '../../engine/settle/recall.ts';
import type { Mock, Recipe, ResourceType, World } from '../../engine/settle/world.ts';
import type { ResourceSelector } from '../../functions/protocol.ts';
import { type JsonObject, mapValues, overlay } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf, versionOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { allNearest, nearest, oneForEachIdentity } from '../../repository/nearest.ts';
import { typeIn } from '../../repository/resource-type.ts';
import { definitionOf } from '../../repository/revision.ts';
import { remembered } from '../../support/remembered.ts';
import type { CaseInputs } from './inputs.ts';

/** What both sides of a case have in common. */
export interface Surroundings {
  readonly caseId: string;
  readonly recall: Recall;
  readonly settings: FunctionSettings;
  readonly callEndpoint: EndpointCaller;
  readonly mocks: Config['mocks'];
}

/** The cluster of one case on one side. All that it tells comes through `inputs`, which keeps the record. */
export class CaseWorld implements World {
  readonly inputs: CaseInputs;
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

  constructor(inputs: CaseInputs, surroundings: Surroundings, nearestMatchesOnly = false) {
    this.inputs = inputs;
    this.recall = surroundings.recall;
    this.#surroundings = surroundings;
    this.#nearestMatchesOnly = nearestMatchesOnly;
    this.context = inputs.revision.config.context ?? {};
    this.schemas = inputs
      .read('openapi', ({ revision }) => revision.documents.byRole.openapi)
      .map(({ object }) => object);
  }

  /** The same cluster, where a selector finds only the matches nearest the XR. */
  narrowed(): CaseWorld {
    return new CaseWorld(this.inputs, this.#surroundings, true);
  }

  givenXrOf(xr: Manifest): GivenXr {
    this.#xrdOf(groupKindOf(xr.object));
    return this.inputs.revision.givenXrOf(xr, this.inputs.anchors);
  }

  compositionOf(manifest: Manifest): Composition {
    return this.inputs.codeOf(manifest).composition;
  }

  runtimeOf(composition: Composition): Runtime {
    const { settings, callEndpoint } = this.#surroundings;
    return remembered(this.#runtimes, composition, () => ({
      settings,
      callEndpoint,
      session: this.recall,
      ...this.inputs.codeOf(composition.manifest).functions((name) => {
        this.inputs.functionNamed(name);
        return this.inputs.revision.functions.named(name, this.inputs.anchors);
      }),
    }));
  }

  typeOf(resource: JsonObject): ResourceType {
    return remembered(this.#types, `${apiVersionOf(resource)} ${kindOf(resource)}`, () => {
      const groupKind = groupKindOf(resource);
      const definition = this.#xrdOf(groupKind) ?? this.inputs.crdOf(groupKind);
      return definition ? typeIn(definition, groupKind, versionOf(apiVersionOf(resource))) : {};
    });
  }

  recipeOf(resource: JsonObject): Recipe | undefined {
    const groupKind = groupKindOf(resource);
    const xrd = this.#xrdOf(groupKind);
    const definition = xrd && definitionOf(xrd);
    const manifest = { ...this.inputs.case.xr, object: resource };
    const given: GivenXr = { manifest, isClaim: false, definition, submitted: resource, composite: resource };
    const selection = ['compositionRef', 'compositionSelector'].map((field) => machineryOf(resource, field) ?? null);
    const [chosen] = this.inputs.read(
      `recipe ${apiVersionOf(resource)} ${groupKind} ${JSON.stringify(selection)}`,
      ({ revision, anchors }) => [
        revision.composedKinds.has(groupKind) ? nearest(revision.compositionsFor(given, anchors), anchors) : undefined,
      ],
    );
    const composition = chosen && this.compositionOf(chosen);
    return composition && { composition, layout: layoutOf(given, composition) };
  }

  mockOf(key: string, resource: JsonObject): Mock {
    const { mocks, caseId } = this.#surroundings;
    const encoded = (text: string): string => Buffer.from(text).toString('base64');
    return applicable(mocks, caseId, key, kindOf(resource)).reduce<Mock>(
      (mock, { status, connectionDetails }) => ({
        status: status ? overlay(mock.status ?? {}, status) : mock.status,
        connectionDetails: connectionDetails
          ? { ...mock.connectionDetails, ...mapValues(connectionDetails, encoded) }
          : mock.connectionDetails,
      }),
      {},
    );
  }

  #xrdOf(groupKind: string): Manifest | undefined {
    return this.inputs.read(`xrd ${groupKind}`, ({ revision, anchors }) => [revision.xrdOf(groupKind, anchors)])[0];
  }

  #select(selector: ResourceSelector): readonly Manifest[] {
    const matches = this.inputs.read(`select ${JSON.stringify(selector)}`, ({ revision, anchors, case: { xr } }) =>
      // The case's own XR is there already, as the reconciler has it.
      oneForEachIdentity(revision.resources.matching(selector), anchors).filter((found) => found !== xr),
    );
    const closest = allNearest(matches, this.inputs.anchors);
    this.hadFarMatches ||= closest.length < matches.length;
    return this.#nearestMatchesOnly ? closest : matches;
  }
}

import { mergeObjects } from '../../manifests/fieldpath-merge.ts';
import { type Json, type JsonObject, mapValues, objectAt, setOwn, stringAt, without } from '../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { sessionTable } from '../../support/session-table.ts';
import { asComposed } from '../composed.ts';
import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import type {
  Condition,
  Ready,
  Resource,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { type Change, changeNaming, lacks } from '../releases/history.ts';
import { failsWithout, missesChange } from '../releases/missed-change.ts';
import { stateOf } from '../response.ts';
import { JsonTypeError, listFrom, objectFrom } from '../typed-json.ts';
import { NAME_ANNOTATION, READY_ANNOTATION } from './annotations.ts';
import { readClaimCondition } from './conditions.ts';
import { Context } from './context.ts';
import { OutputFault } from './output-fault.ts';
import { readRequirements } from './requirements.ts';

export const META_API_VERSION = 'meta.gotemplating.fn.crossplane.io/v1alpha1';
const { changes } = goTemplating;
const reservedConditions = ['Ready', 'Synced', 'Healthy', 'UpToDate'];
const readiness: ReadonlyMap<string, Ready | undefined> = new Map([
  ['True', 'READY_TRUE'],
  ['False', 'READY_FALSE'],
  ['Unspecified', undefined],
]);

/** A document that comes again gives the very same resource, which spares the work on it that follows. */
const resourcesByDocument = sessionTable<JsonObject, JsonObject>();

/** Builds a response from rendered documents: composed resources, the XR's status and the function's meta kinds. */
export class Composer {
  /** Whether two documents had the same key, of which only the last counts. */
  repeatsKey = false;
  private readonly request: RunFunctionRequest;
  private readonly origin: Origin;
  private readonly host: FunctionHost;
  private readonly resources: Record<string, Resource>;
  private readonly context: Context;
  private readonly conditions: Condition[] = [];
  private readonly connectionDetails: Record<string, string>;
  private readonly selectors = new Map<string, ResourceSelector>();
  private readonly legacySelectors = new Map<string, ResourceSelector>();
  private readonly keysWritten = new Set<string>();
  private readonly known: Map<JsonObject, JsonObject> | undefined;
  private document = -1;
  private composite: JsonObject;
  /** Upstream forgets what an earlier step said of the XR's readiness. */
  private compositeReady: Ready | undefined;

  /** `origin` is the template, which any mistake in a document is laid to. */
  constructor(request: RunFunctionRequest, origin: Origin, host: FunctionHost) {
    const { composite, resources = {} } = request.desired ?? {};
    this.request = request;
    this.origin = origin;
    this.host = host;
    this.known = resourcesByDocument(host.session);
    this.resources = mapValues(resources, (resource) => asComposed(resource, resource.ready));
    this.context = new Context(request.context);
    this.composite = composite?.resource ?? {};
    this.connectionDetails = { ...composite?.connectionDetails };
  }

  /** Throws a `Fatal`. */
  add(document: JsonObject): void {
    this.document++;
    if (document.apiVersion === META_API_VERSION) this.addMeta(document);
    else this.addResource(document);
  }

  /** What upstream has already written to its response if a document fails. */
  partial(): RunFunctionResponse {
    const { conditions, context } = this;
    return { ...(context.current && { context: context.current }), ...(conditions.length > 0 && { conditions }) };
  }

  finish(): RunFunctionResponse {
    const { request, connectionDetails, compositeReady, selectors, legacySelectors } = this;
    if (!lacks(this.host.pinned, changes.resourcesInContext)) {
      this.context.addResources(request.extraResources);
      this.context.addResources(request.requiredResources);
    }
    const composite = {
      resource: this.composite,
      ...(Object.keys(connectionDetails).length > 0 && { connectionDetails }),
      ...(compositeReady && { ready: compositeReady }),
    };
    const requirements = selectors.size > 0 && {
      ...(legacySelectors.size > 0 && { extraResources: Object.fromEntries(legacySelectors) }),
      ...(!lacks(this.host.pinned, changes.requiredResources) && { resources: Object.fromEntries(selectors) }),
    };
    return { ...this.partial(), desired: stateOf(composite, this.resources), ...(requirements && { requirements }) };
  }

  private fail(message: string, path: Path = []): never {
    throw new OutputFault(message, this.origin, { document: this.document, path });
  }

  private missesChange(change: Change): boolean {
    return missesChange(this.host, change, this.origin);
  }

  private addResource(document: JsonObject): void {
    const annotations = objectAt(document, 'metadata', 'annotations') ?? {};
    const readyText = annotations[READY_ANNOTATION];
    if (typeof readyText === 'string' && !readiness.has(readyText)) {
      this.fail(
        `invalid function input: invalid "${READY_ANNOTATION}" annotation value ${quoteText(readyText)}: must be True, False, or Unspecified`,
        ['metadata', 'annotations', READY_ANNOTATION],
      );
    }
    const ready = typeof readyText === 'string' ? readiness.get(readyText) : undefined;

    const name = annotations[NAME_ANNOTATION];
    if (typeof name === 'string' && !(this.isComposite(document) && this.missesChange(changes.ownKind))) {
      const resource = this.known
        ? remembered(this.known, document, withoutOwnAnnotations)
        : withoutOwnAnnotations(document);
      this.repeatsKey ||= this.keysWritten.has(name);
      this.keysWritten.add(name);
      setOwn(this.resources, name, asComposed({ resource }, ready));
    } else if (this.isComposite(document)) {
      this.mergeStatus(document.status);
      if (readyText !== undefined && !this.missesChange(changes.compositeReady)) this.compositeReady = ready;
    } else {
      this.fail(
        `${quoteText(stringAt(document, 'kind'))} template is missing required "${NAME_ANNOTATION}" annotation`,
      );
    }
  }

  private isComposite(document: JsonObject): boolean {
    const observed = this.request.observed?.composite?.resource ?? {};
    return kindOf(document) === kindOf(observed) && apiVersionOf(document) === apiVersionOf(observed);
  }

  private mergeStatus(rendered: Json | undefined): void {
    const { status } = this.composite;
    if (status === undefined && rendered === undefined && !lacks(this.host.pinned, changes.noEmptyStatus)) return;
    const existing = this.decode('cannot get desired composite status', status ?? null, objectFrom);
    const incoming = this.decode('cannot get templated composite status', rendered ?? null, objectFrom);
    this.composite = { ...this.composite, status: mergeObjects(existing, incoming, {}) };
  }

  private addMeta(document: JsonObject): void {
    const isKnown = !failsWithout(this.host, changeNaming(goTemplating, stringAt(document, 'kind')), this.origin);
    switch (isKnown && document.kind) {
      case 'CompositeConnectionDetails':
        return this.addConnectionDetails(objectAt(document, 'data') ?? {});
      case 'ClaimConditions':
        return this.addConditions(document);
      case 'Context':
        return this.context.merge(this.decodeField('cannot get Contexts from input', document, 'data', objectFrom));
      case 'ExtraResources':
        return this.addRequirements(document);
      default:
        return this.fail(
          `invalid kind ${quoteText(stringAt(document, 'kind'))} for apiVersion "${META_API_VERSION}" - must be one of CompositeConnectionDetails, Context or ExtraResources`,
        );
    }
  }

  /** Upstream ignores errors here: one value that is no string drops them all, and bad base64 is cut short. */
  private addConnectionDetails(data: JsonObject): void {
    if (!Object.values(data).every((value) => typeof value === 'string')) return;
    for (const key of Object.keys(data)) setOwn(this.connectionDetails, key, validBase64Prefix(stringAt(data, key)));
  }

  private addConditions(document: JsonObject): void {
    const conditions = this.decodeField('cannot get Conditions from input', document, 'conditions', (json) =>
      listFrom(json, '[]main.TargetedCondition').map(readClaimCondition),
    );
    for (const condition of conditions) {
      if (reservedConditions.includes(condition.type ?? '')) {
        this.fail(`cannot set ClaimCondition type: ${condition.type} is a reserved Crossplane Condition`);
      }
      this.conditions.push(condition);
    }
  }

  private addRequirements(document: JsonObject): void {
    const activity = 'cannot get extra resources requirements';
    const requirements = this.decodeField(activity, document, 'requirements', readRequirements);
    for (const [key, requirement] of Object.entries(requirements)) {
      const { namespace: _, ...anywhere } = requirement.selector;
      const isNamespaced = requirement.isNamespaced && !this.missesChange(changes.namespaces);
      const selector = isNamespaced ? requirement.selector : anywhere;
      if (this.legacySelectors.has(key)) this.fail(`duplicate extra resource key ${quoteText(key)}`);
      this.selectors.set(key, selector);
      if (!isNamespaced) this.legacySelectors.set(key, selector);
    }
  }

  private decodeField<T>(activity: string, document: JsonObject, field: string, read: (json: Json) => T): T {
    const json = document[field];
    return json === undefined ? this.fail(`${activity}: ${field}: no such field`) : this.decode(activity, json, read);
  }

  private decode<T>(activity: string, json: Json, read: (json: Json) => T): T {
    try {
      return read(json);
    } catch (error) {
      if (!(error instanceof JsonTypeError)) throw error;
      return this.fail(`${activity}: cannot unmarshal value from JSON: ${error.message}`);
    }
  }
}

function withoutOwnAnnotations(document: JsonObject): JsonObject {
  const metadata = objectAt(document, 'metadata');
  const annotations = without(objectAt(metadata, 'annotations') ?? {}, NAME_ANNOTATION, READY_ANNOTATION);
  return { ...document, metadata: { ...metadata, annotations } };
}

/** What Go has decoded by the time that it meets a fault, encoded again. */
function validBase64Prefix(text: string): string {
  const [, digits = '', padding = ''] = /^([A-Za-z\d+/]*)(=*)/.exec(text.replace(/[\r\n]/g, '')) ?? [];
  const spare = digits.length % 4;
  const isPadded = spare >= 2 && spare + padding.length >= 4;
  return Buffer.from(isPadded ? digits : digits.slice(0, digits.length - spare), 'base64').toString('base64');
}

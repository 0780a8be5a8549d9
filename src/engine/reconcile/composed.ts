import { type Json, type JsonObject, mapValues, objectAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, kindOf, labelOf, nameOf, namespaceOf, ownersOf, uidOf } from '../../manifests/kubernetes.ts';
import { InputError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { sessionTable } from '../../support/session-table.ts';
import { CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL, COMPOSITE_LABEL, KEY_ANNOTATION } from '../crossplane.ts';
import type { Event } from './events.ts';
import { generatedName, isValidName } from './names.ts';

export const IDENTITY_FIELDS = ['name', 'namespace', 'generateName'];

/** What a desired resource last became. */
interface Composed {
  readonly key: string;
  readonly resource: JsonObject;
  /** Whether it would also become that if it did not exist yet, and with no event. */
  readonly isAsNew: boolean;
}

/** By all that ties a resource to its XR, and then by the desired resource. */
const composedFor = sessionTable<string, Map<JsonObject, Composed>>();

/** Gives the resources that a pipeline desires the metadata that ties them to their XR. */
export class Composer {
  readonly events: Event[] = [];
  readonly #namespace: string;
  readonly #root: string;
  readonly #labels: JsonObject;
  readonly #owner: JsonObject & { readonly uid: string };
  readonly #known: Map<JsonObject, Composed> | undefined;

  /** Within a session, the same desired resource gives the very same object. */
  constructor(composite: JsonObject, session?: object) {
    this.#namespace = namespaceOf(composite);
    this.#root = labelOf(composite, COMPOSITE_LABEL);
    const claimName = labelOf(composite, CLAIM_NAME_LABEL);
    const claimNamespace = labelOf(composite, CLAIM_NAMESPACE_LABEL);
    this.#labels = {
      [COMPOSITE_LABEL]: this.#root,
      ...(claimName && claimNamespace && { [CLAIM_NAME_LABEL]: claimName, [CLAIM_NAMESPACE_LABEL]: claimNamespace }),
    };
    this.#owner = {
      apiVersion: apiVersionOf(composite),
      kind: kindOf(composite),
      name: nameOf(composite),
      uid: uidOf(composite),
      controller: true,
      blockOwnerDeletion: true,
    };
    const table = composedFor(session);
    this.#known =
      table && remembered(table, JSON.stringify([this.#namespace, this.#labels, this.#owner]), () => new Map());
  }

  compose(key: string, desired: JsonObject, observed: JsonObject | undefined): JsonObject {
    const known = this.#known?.get(desired);
    if (known?.key === key && (observed ? hasIdentityOf(known.resource, observed) : known.isAsNew))
      return known.resource;
    const events = this.events.length;
    const resource = this.#composeAfresh(key, desired, observed);
    this.#known?.set(desired, { key, resource, isAsNew: !observed && this.events.length === events });
    return resource;
  }

  #composeAfresh(key: string, desired: JsonObject, observed: JsonObject | undefined): JsonObject {
    const metadata: Record<string, Json> = { ...objectAt(desired, 'metadata') };
    if (observed) keepIdentity(metadata, observed);
    this.#confineToNamespace(key, metadata);
    if (key !== '') metadata.annotations = { ...stringMap(objectAt(metadata, 'annotations')), [KEY_ANNOTATION]: key };
    metadata.labels = { ...stringMap(objectAt(metadata, 'labels')), ...this.#labels };
    metadata.ownerReferences = this.#owners(key, desired);

    if (stringAt(metadata, 'name') === '') {
      const prefix = stringAt(metadata, 'generateName') || `${this.#root}-`;
      metadata.generateName = prefix;
      metadata.name = generatedName(prefix, this.#owner.uid, key);
    }
    const name = stringAt(metadata, 'name');
    if (!isValidName(name, apiVersionOf(desired), kindOf(desired))) {
      throw new ComposeError(
        'invalid-name',
        key,
        `cannot apply composed resource "${key}" because it has an invalid name "${name}". Must be a valid RFC 1123 subdomain name.`,
      );
    }
    return { ...desired, metadata };
  }

  #confineToNamespace(key: string, metadata: Record<string, Json>): void {
    if (this.#namespace === '') return;
    const wanted = stringAt(metadata, 'namespace');
    if (wanted !== '' && wanted !== this.#namespace) {
      this.events.push({
        severity: 'Warning',
        reason: 'NamespaceOverridden',
        message: `cannot create composed resource "${key}" in namespace "${wanted}", using XR namespace "${this.#namespace}" instead`,
      });
    }
    metadata.namespace = this.#namespace;
  }

  #owners(key: string, desired: JsonObject): JsonObject[] {
    const owners = ownersOf(desired);
    const controller = owners.find((owner) => owner.controller === true);
    if (controller && controller.uid !== this.#owner.uid) {
      const rival = `${kindOf(controller)} ${stringAt(controller, 'name')} (UID ${stringAt(controller, 'uid')})`;
      throw new ComposeError(
        'already-controlled',
        key,
        `cannot render metadata for composed resource "${key}": cannot set controller reference: ${nameOf(desired)} is already controlled by ${rival}`,
      );
    }
    const index = owners.findIndex((owner) => owner.uid === this.#owner.uid);
    return index < 0 ? [...owners, this.#owner] : owners.with(index, this.#owner);
  }
}

/** A desired resource that Crossplane refuses. */
export class ComposeError extends InputError {
  readonly key: string;

  constructor(code: string, key: string, message: string) {
    super(code, message);
    this.key = key;
  }
}

/** An object that exists keeps its name, whatever the pipeline now asks for. */
export function keepIdentity(metadata: Record<string, Json>, observed: JsonObject): void {
  for (const field of IDENTITY_FIELDS) {
    const live = stringAt(observed, 'metadata', field);
    if (live !== '') metadata[field] = live;
    else if (field in metadata) delete metadata[field];
  }
}

function hasIdentityOf(resource: JsonObject, observed: JsonObject): boolean {
  const [own, live] = [objectAt(resource, 'metadata'), objectAt(observed, 'metadata')];
  return IDENTITY_FIELDS.every((field) => own?.[field] === (stringAt(live, field) || undefined));
}

/** Kubernetes' accessors read null as an empty string, and lose the whole map to any other value that is no string. */
function stringMap(entries: JsonObject | undefined): JsonObject | undefined {
  if (entries === undefined) return undefined;
  const values = Object.values(entries);
  if (values.some((value) => value !== null && typeof value !== 'string')) return undefined;
  return values.includes(null) ? mapValues(entries, (value) => value ?? '') : entries;
}

import { type JsonObject, objectAt, stringAt, valueAt, without, withValueAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { refitFields } from './apply/fields.ts';
import { withoutManagedFields } from './apply/managed-fields.ts';
import { findMisfits } from './apply/misfits.ts';
import {
  isRepeatedApply,
  mergeApply,
  type Owned,
  ownerOf,
  ownersAfterUpdate,
  type Write,
  type Writer,
} from './apply/ownership.ts';
import { metadataShape, shapeOfResource, shapeWithoutSchema } from './apply/schema-shapes.ts';
import { type Shape, struct } from './apply/shape.ts';
import { applyDefaults } from './defaults.ts';
import type { Undecided } from './field-error.ts';
import { type Pruned, prune } from './prune.ts';
import { badRequest, conflict, describe, invalidObject, misfit, notFound, type Refusal } from './refusal.ts';
import type { Schema } from './schema.ts';
import { loadValidator, type Validate } from './validation/validate.ts';

/** An object in the cluster. `readManagedFields` makes one from a manifest, and `withManagedFields` prints one. */
export interface Stored extends Owned {
  /** The endpoint that admitted `object`. Leave it out if you replace `object` yourself. */
  readonly admittedBy?: Endpoint;
  /** For one of Kubernetes' own kinds, the same with the server's defaults. Leave it out likewise. */
  readonly complete?: Stored;
}

export interface Request {
  readonly manager: string;
  readonly object: JsonObject;
  /** For an apply: take over fields that others own, rather than conflict. */
  readonly force?: boolean;
  readonly subresource?: 'status';
  /** It only rebuilds what a user saw in a cluster, so the rules of Kubernetes' own kinds do not apply. */
  readonly observed?: boolean;
}

export type Outcome = Accepted | Refused;

export interface Accepted {
  readonly refusal?: undefined;
  /** The very `Stored` that was given, if an apply changed nothing. */
  readonly stored: Stored;
  /** Undeclared fields that were dropped in silence. */
  readonly pruned: readonly Path[];
  /** Constraints that could not be evaluated, so a cluster might still refuse the write. */
  readonly unsupported: readonly Undecided[];
}

export interface Refused {
  readonly refusal: Refusal;
  /** Constraints that could not be evaluated, so a cluster might give more causes. */
  readonly unsupported: readonly Undecided[];
}

export interface EndpointOptions {
  /** Without one, nothing is pruned or defaulted, only `metadata` is validated, and lists are atomic. */
  readonly schema?: Schema | undefined;
  /** Whether `status` is written apart from the rest, as it is for XRs and managed resources. The default is true. */
  readonly statusSubresource?: boolean;
}

/** How a server treats one kind. */
export interface KindModel {
  readonly shape: Shape;
  readonly hasStatus: boolean;
  /** Prunes and defaults. */
  normalise(object: JsonObject): Pruned;
  /** What the result of a merge goes through before it is validated. */
  defaulted(object: JsonObject): JsonObject;
  readonly validate: Validate;
}

export type Writable = Pick<Endpoint, 'apply' | 'update'>;

const noSchema = {};
const opened = {
  withStatus: new WeakMap<object, Promise<Endpoint>>(),
  plain: new WeakMap<object, Promise<Endpoint>>(),
};

/** The same options give the same endpoint, so this is cheap to call for each resource. */
export function openEndpoint({ schema, statusSubresource = true }: EndpointOptions = {}): Promise<Endpoint> {
  const endpoints = statusSubresource ? opened.withStatus : opened.plain;
  let endpoint = endpoints.get(schema ?? noSchema);
  if (endpoint === undefined) {
    endpoint = loadValidator(schema).then((validate) => new Endpoint(modelOf(schema, statusSubresource, validate)));
    endpoints.set(schema ?? noSchema, endpoint);
  }
  return endpoint;
}

function modelOf(schema: Schema | undefined, hasStatus: boolean, validate: Validate): KindModel {
  const defaulted = (object: JsonObject): JsonObject => (schema?.hasDefaults ? applyDefaults(object, schema) : object);
  const normalise = (object: JsonObject): Pruned => {
    const pruned = prune(object, schema);
    return { object: defaulted(pruned.object), unknown: pruned.unknown };
  };
  return { shape: schema ? shapeOfResource(schema) : shapeWithoutSchema, hasStatus, normalise, defaulted, validate };
}

/** Set by the server, so that a client can neither change nor remove them. Crosscheck invents none. */
const serverSetFields = ['uid', 'creationTimestamp', 'generation', 'resourceVersion', 'deletionTimestamp'];

/**
 * Answers writes to one kind of resource as an API server would. It stores nothing: the caller hands in the live
 * object, or undefined if there is none, and keeps what comes back.
 */
export class Endpoint {
  readonly #model: KindModel;

  constructor(model: KindModel) {
    this.#model = model;
  }

  /** Server-side apply. */
  apply(stored: Stored | undefined, request: Request): Outcome {
    if (request.subresource && !(stored && this.#model.hasStatus)) return refused(notFound());
    if (valueAt(request.object, 'metadata', 'managedFields') != null) {
      return refused(badRequest('metadata.managedFields must be nil'));
    }
    const write = this.#writeOf(request, 'Apply');
    if (stored?.admittedBy === this && isRepeatedApply(stored, write)) return this.#admit(stored, stored, request);
    const misfits = findMisfits(write.object, write.shape, 'sent');
    if (misfits.length > 0) return refused(misfit(write.object, 'patch', misfits));

    const live = stored && this.#read(stored, write.shape);
    if (live !== undefined && (live !== stored || live.owners.length === 0)) {
      const liveMisfits = findMisfits(live.object, write.shape, 'stored');
      if (liveMisfits.length > 0) return refused(misfit(live.object, 'live', liveMisfits));
    }
    const merged = mergeApply(live ? this.#tracked(live, write) : absent, write, request.force === true);
    if (Array.isArray(merged)) return refused(conflict(merged));
    const object = merged.object === live?.object ? live.object : this.#model.defaulted(merged.object);
    return this.#admit(live, { object, owners: merged.owners }, request);
  }

  /** A create, or the replacement of the whole object. Any `managedFields` in the request are ignored. */
  update(stored: Stored | undefined, request: Request): Outcome {
    if (request.subresource && !(stored && this.#model.hasStatus)) return refused(notFound());
    const { object, unknown } = this.normalise(withoutManagedFields(request.object));
    const unreadable = findMisfits({ metadata: object.metadata ?? null }, metadataOnly, 'stored');
    if (unreadable.length > 0) return refused(badRequest(describe(unreadable).join(', '), unreadable));

    const write = this.#writeOf({ ...request, object }, 'Update');
    const live = stored && this.#read(stored, write.shape);
    // The server tracks no object that has lost its owners, and forgets those of one that it cannot walk.
    const tracks = live?.owners.length !== 0 && findMisfits(object, write.shape, 'stored').length === 0;
    const owners = tracks ? ownersAfterUpdate(live ?? absent, write) : [];
    const outcome = this.#admit(live, { object, owners }, request);
    return outcome.refusal ? outcome : { ...outcome, pruned: unknown };
  }

  /** Prunes and defaults, as the server does to whatever it reads, from a client or from storage. */
  normalise(object: JsonObject): Pruned {
    return this.#model.normalise(object);
  }

  #writeOf({ manager, object, subresource }: Request, operation: Writer['operation']): Write {
    const apiVersion = stringAt(object, 'apiVersion');
    return {
      writer: { manager, operation, subresource: subresource ?? '', apiVersion },
      object,
      shape: this.#model.shape,
      ignoredField: subresource ? 'spec' : this.#model.hasStatus ? 'status' : undefined,
    };
  }

  /** What was stored under another schema, or observed, is read under this one. */
  #read(stored: Stored, shape: Shape): Stored {
    if (stored.admittedBy === this) return stored;
    const owners = stored.owners.map((owner) => ownerOf(owner, refitFields(owner.fields, shape)));
    return { object: this.normalise(stored.object).object, owners };
  }

  /** The first apply to an object with no owners credits its content to a stand-in. */
  #tracked(live: Owned, write: Write): Owned {
    if (live.owners.length > 0) return live;
    const writer: Writer = { ...write.writer, manager: 'before-first-apply', operation: 'Update' };
    return { object: live.object, owners: ownersAfterUpdate(absent, { ...write, writer, object: live.object }) };
  }

  #admit(live: Stored | undefined, written: Owned, { subresource }: Request): Outcome {
    const object = this.#confine(written.object, live?.object, subresource);
    const wasAccepted = live?.admittedBy === this;
    const old = live && { object: live.object, wasAccepted, statusOnly: subresource !== undefined };
    const { errors, unsupported } = this.#model.validate(object, old);
    if (errors.length > 0) return { refusal: invalidObject(object, errors), unsupported };

    const { owners } = written;
    if (wasAccepted && object === live.object) {
      return { stored: owners === live.owners ? live : { ...live, owners }, pruned: [], unsupported };
    }
    const kept = this.normalise(object);
    // A write to the status does not vouch for the rest.
    const admittedBy = subresource && !wasAccepted ? undefined : this;
    return { stored: { object: kept.object, owners, admittedBy }, pruned: kept.unknown, unsupported };
  }

  /** Undoes the changes that this request has no say in. */
  #confine(object: JsonObject, live: JsonObject | undefined, subresource: Request['subresource']): JsonObject {
    if (live !== undefined && subresource) return withStatusOf(object, live);
    let confined = this.#model.hasStatus ? withStatusOf(live, object) : object;
    const liveMetadata = objectAt(live, 'metadata');
    if (liveMetadata === undefined || liveMetadata === object.metadata) return confined;
    for (const name of serverSetFields) {
      const value = liveMetadata[name];
      if (value !== undefined && value !== valueAt(object, 'metadata', name)) {
        confined = withValueAt(confined, ['metadata', name], value);
      }
    }
    return confined;
  }
}

const absent: Owned = { object: {}, owners: [] };
const metadataOnly = struct({ metadata: metadataShape });

function withStatusOf(source: JsonObject | undefined, object: JsonObject): JsonObject {
  const status = source?.status;
  if (status === object.status) return object;
  return status === undefined ? without(object, 'status') : { ...object, status };
}

export function refused(refusal: Refusal): Refused {
  return { refusal, unsupported: [] };
}

import { isObject, type JsonObject, mapValues, objectAt, without } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import { findMisfits } from '../apply/misfits.ts';
import type { Shape } from '../apply/shape.ts';
import { Endpoint, type Outcome, type Request, refused, type Stored, type Writable } from '../endpoint.ts';
import { badRequest, describe, invalidObject, undecodable } from '../refusal.ts';
import { validateMetadata } from '../validation/metadata.ts';
import { type Completion, decode } from './decode.ts';
import { completionOf } from './defaults.ts';
import { validateBuiltIn } from './rules/validate.ts';
import { shapeOfType } from './shapes.ts';
import { loaders } from './tables/loaders.ts';
import type { TypeTable } from './types.ts';

const opened = new Map<string, Promise<Writable>>();

/** The endpoint of one of Kubernetes' own kinds, by the name of its type. Only the tables that it needs are loaded. */
export function openBuiltInEndpoint(type: string): Promise<Writable> {
  return remembered(opened, type, async () => {
    const tables = await Promise.all(['core', type.slice(0, type.indexOf('.'))].map(async (name) => loaders[name]?.()));
    const table: TypeTable = Object.fromEntries(tables.flatMap((loaded) => Object.entries(loaded?.default ?? {})));
    return new BuiltInEndpoint(type, table);
  });
}

/**
 * Keeps an object in two forms. The complete one has the server's defaults, and decides what is refused: a default
 * that is spelt out changes nothing, and one that was filled in earlier stays. The other has only what its writers
 * sent, which is what a reader of a report wants to see.
 */
class BuiltInEndpoint implements Writable {
  readonly #type: string;
  readonly #table: TypeTable;
  readonly #shape: Shape;
  readonly #written: Endpoint;
  readonly #complete: Endpoint;

  constructor(type: string, table: TypeTable) {
    this.#type = type;
    this.#table = table;
    this.#shape = shapeOfType(type, table);
    const endpointWith = (completion: Completion | undefined): Endpoint => {
      const normalise: Endpoint['normalise'] = (object) => {
        const decoded = decode(object, type, table, completion);
        const isStatusMadeUp = object.status === undefined && decoded.object.status !== undefined;
        return isStatusMadeUp ? { ...decoded, object: without(decoded.object, 'status') } : decoded;
      };
      return new Endpoint({
        shape: this.#shape,
        hasStatus: table[type]?.fields.status !== undefined,
        normalise,
        defaulted: (object) => normalise(object).object,
        validate: () => ({ errors: [], unsupported: [] }),
      });
    };
    this.#written = endpointWith(undefined);
    this.#complete = endpointWith(completionOf(table));
  }

  apply(stored: Stored | undefined, request: Request): Outcome {
    const before = stored?.complete ?? stored;
    const complete = this.#complete.apply(before, request);
    if (complete.refusal) return complete;
    if (stored && complete.stored === before) return { ...complete, stored };
    const { errors } = decode(request.object, this.#type, this.#table);
    if (errors.length > 0 && !request.observed) return refused(undecodable(errors));
    return this.#admit(stored, request, complete.stored, this.#written.apply(stored, request));
  }

  /** The request is based on the written form, so the defaults that it does not mention stay as they are. */
  update(stored: Stored | undefined, request: Request): Outcome {
    const decoded = decode(request.object, this.#type, this.#table);
    const errors = [...findMisfits(decoded.object, this.#shape, 'stored'), ...decoded.errors];
    if (errors.length > 0 && !request.observed) return refused(badRequest(describe(errors).join(', '), errors));
    const object = stored?.complete
      ? withAdditions(request.object, stored.object, stored.complete.object)
      : request.object;
    const complete = this.#complete.update(stored?.complete ?? stored, { ...request, object });
    if (complete.refusal) return complete;
    return this.#admit(stored, request, complete.stored, this.#written.update(stored, request));
  }

  #admit(stored: Stored | undefined, request: Request, complete: Stored, written: Outcome): Outcome {
    const { object } = complete;
    const old = stored && this.#complete.normalise((stored.complete ?? stored).object).object;
    const isOldPartial = stored?.complete === undefined && stored?.owners.length === 0;
    const ofKind = request.observed ? [] : validateBuiltIn(object, old, isOldPartial);
    const errors = [...validateMetadata(object, false), ...ofKind];
    if (errors.length > 0) return refused(invalidObject(object, errors));
    return written.refusal ? written : { ...written, stored: { ...written.stored, complete } };
  }
}

/** Adds to an object the fields that `complete` has and `written` has not, outside lists. */
function withAdditions(object: JsonObject, written: JsonObject | undefined, complete: JsonObject): JsonObject {
  const added = without(complete, ...Object.keys(written ?? {}));
  return {
    ...added,
    ...mapValues(object, (value, name) => {
      const inner = objectAt(complete, name);
      return inner && isObject(value) ? withAdditions(value, objectAt(written, name), inner) : value;
    }),
  };
}

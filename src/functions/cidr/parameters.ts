import { FieldPathError, getField, parseFieldPath } from '../../manifests/fieldpath.ts';
import { canonicalJson, type JsonObject, own, stringAt } from '../../manifests/json.ts';
import { messageOf } from '../../support/errors.ts';
import { Fatal } from '../fatal.ts';
import { lenientReader, type Shape } from '../input.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { selectByGjson } from './gjson.ts';
import { type Input, type MultiPrefixes, multiPrefixShape, netNumItemsShape, newBitsShape } from './input.ts';

type NumberName = 'hostNum' | 'netNum' | 'netNumCount' | 'offset';
export type ParameterName = NumberName | 'cidrFunc' | 'multiPrefix' | 'netNumItems' | 'newBits' | 'prefix';

/** The value of each parameter, from the input itself or from the field that it names. A failure is a `Fatal`. */
export class Parameters {
  readonly input: Input;
  /** The XR's kind, which messages name. */
  readonly kind: string;
  readonly #request: RunFunctionRequest;
  readonly #composite: JsonObject;

  constructor(input: Input, request: RunFunctionRequest) {
    this.input = input;
    this.#request = request;
    this.#composite = request.observed?.composite?.resource ?? {};
    this.kind = stringAt(this.#composite, 'kind');
  }

  cidrFunc(): string {
    return this.#fromField('cidrFunc', textAt) ?? this.input.cidrFunc ?? '';
  }

  number(name: NumberName): number {
    return this.#fromField(name, integerAt) ?? this.input[name] ?? 0;
  }

  newBits(): readonly number[] {
    return this.#fromField('newBits', decodedAs(newBitsShape)) ?? this.input.newBits ?? [];
  }

  netNumItems(): readonly string[] {
    return this.#fromField('netNumItems', decodedAs(netNumItemsShape)) ?? this.input.netNumItems ?? [];
  }

  multiPrefix(): MultiPrefixes {
    return this.#fromField('multiPrefix', decodedAs(multiPrefixShape)) ?? this.input.multiPrefix ?? [];
  }

  /** Unlike the others, it can also come from the desired state or the context. */
  prefix(): string {
    const { prefix = '', prefixField: path } = this.input;
    if (!path) return prefix;
    if (path.startsWith('context.')) return this.#prefixInContext(path.slice('context.'.length));
    if (path.startsWith('desired.resources.')) return this.#prefixInComposed(path);
    const isDesired = path.startsWith('desired.composite.');
    if (path.startsWith('desired.') && !isDesired) return '';
    const composite = isDesired ? (this.#request.desired?.composite?.resource ?? {}) : this.#composite;
    const failure = `cannot get prefix from field ${path} for ${stringAt(composite, 'kind')}`;
    return attempt('prefix', failure, () => textAt(composite, path.replace(/^desired\.composite\.resource\./, '')));
  }

  #prefixInContext(path: string): string {
    const { context } = this.#request;
    if (!context) throw fieldFailure('prefix', 'No context available');
    const found = selectByGjson(context, path);
    if (found !== undefined) return typeof found === 'string' ? found : '';
    throw fieldFailure('prefix', `Failed to extract value for ${path} from json context ${canonicalJson(context)}`);
  }

  #prefixInComposed(path: string): string {
    const key = /^desired\.resources\.((?:'[^']*'|[^.])*)/.exec(path)?.[1]?.replaceAll("'", '') ?? '';
    const composed = own(this.#request.desired?.resources, key);
    if (!composed) throw fieldFailure('prefix', `No composed resource with name ${key} found for field ${path}`);
    return attempt('prefix', `cannot get prefix for resource with name ${key} from field ${path}`, () =>
      textAt(composed.resource ?? {}, path.replace(`desired.resources.${key}.resource.`, '')),
    );
  }

  #fromField<T>(name: ParameterName, read: (object: JsonObject, path: string) => T): T | undefined {
    const path = this.input[`${name}Field`];
    if (!path) return undefined;
    const owner = `${name === 'newBits' ? 'of' : 'for'} ${this.kind}`;
    const failure = `cannot get ${name.toLowerCase()} from field ${path} ${owner}`;
    return attempt(name, failure, () => read(this.#composite, path));
  }
}

function attempt<T>(name: ParameterName, failure: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FieldPathError ? fieldFailure(name, `${failure}: ${error.message}`) : error;
  }
}

function fieldFailure(name: ParameterName, message: string): Fatal {
  return new Fatal(message, { path: [`${name}Field`] });
}

function textAt(object: JsonObject, path: string): string {
  const value = getField(object, parseFieldPath(path));
  if (typeof value !== 'string') throw new FieldPathError(`${path}: not a string`);
  return value;
}

function integerAt(object: JsonObject, path: string): number {
  const value = getField(object, parseFieldPath(path));
  if (typeof value !== 'number') throw new FieldPathError(`${path}: not a (int64) number`);
  return Math.trunc(value);
}

function decodedAs<T>(shape: Shape<T>): (object: JsonObject, path: string) => T {
  return (object, path) => {
    const value = getField(object, parseFieldPath(path));
    try {
      return value === null ? shape.zero : shape.decode(value, [], lenientReader);
    } catch (error) {
      throw new FieldPathError(`cannot unmarshal value from JSON: ${messageOf(error)}`);
    }
  };
}

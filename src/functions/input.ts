import { isList, isObject, type Json, type JsonObject, own, setOwn, sortedKeys } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';

/*
 * Reads a step's input as Crossplane's Go SDK decodes it into a struct:
 *
 *   const rule = struct('v1beta1.Rule', { names: listOf(text), strict: flag });
 *   const shape = inputOf('v1beta1.Input', { rules: listOf(rule) });
 *   const decoded = decodeInput(shape, request.input);
 *
 * Every field is optional and null reads as absent. Types are named as in Go, because upstream's errors quote them.
 */

/** A Go type, and how JSON becomes one. */
export interface Shape<T> {
  readonly goType: string;
  /** What a null becomes where it cannot be absent: in a list or a map. */
  readonly zero: T;
  /** Throws a `ShapeError` if the value does not fit. */
  readonly decode: (value: NonNullable<Json>, path: Path, reader: FieldReader) => T;
  /** Of a struct, or of a list of them. */
  readonly fields?: Fields | undefined;
}

export type Infer<S> = S extends Shape<infer T> ? T : never;
type Fields = Readonly<Record<string, Shape<unknown>>>;
type Struct<F extends Fields> = { readonly [Name in keyof F]?: Infer<F[Name]> };

/** Decides on a field of a struct. `isDeclared` tells whether the struct has it today. */
export type FieldReader = (goType: string, path: Path, isDeclared: boolean) => 'read' | 'ignore' | 'refuse';

const strictReader: FieldReader = (_type, _path, isDeclared) => (isDeclared ? 'read' : 'refuse');
export const lenientReader: FieldReader = (_type, _path, isDeclared) => (isDeclared ? 'read' : 'ignore');

export interface InputFailure {
  /** The SDK's whole error, from "cannot get function input". Each function puts its own prefix on it. */
  readonly message: string;
  /** The offending field, within the input. */
  readonly path: Path;
  /** For an unknown field, the names that its object may have. Otherwise empty. */
  readonly allowed: readonly string[];
  /** Those of the whole input. */
  readonly fields: Fields | undefined;
}

/** The fields of the struct at a path, from those of the input. */
export function fieldsAt({ fields }: InputFailure, path: Path): Fields {
  return path.reduce<Fields>(
    (held, step) => (typeof step === 'number' ? held : (own(held, step)?.fields ?? {})),
    fields ?? {},
  );
}

export type Decoded<T> =
  { readonly value: T; readonly failure?: undefined } | { readonly value?: undefined; readonly failure: InputFailure };

export interface InputShape<T> extends Shape<T> {
  readonly sdk: SdkVersion;
  readonly cache: WeakMap<JsonObject, Decoded<T>>;
}

/** How the SDK that a function was built with differs from today's. */
export interface SdkVersion {
  readonly protocol?: 'v1' | 'v1beta1';
  /** The SDK ignored them before v0.2.0. */
  readonly unknownFields?: 'ignore';
}

class ShapeError extends Error {
  readonly path: Path;
  readonly allowed: readonly string[];

  constructor(message: string, path: Path, allowed: readonly string[] = []) {
    super(`json: cannot unmarshal ${message}`);
    this.path = path;
    this.allowed = allowed;
  }
}

/** Refuses a value. For shapes of Go types that decode themselves, `cause` is their own error. */
export function refuseValue(value: NonNullable<Json>, goType: string, path: Path, cause?: string): never {
  const kind = isList(value) ? 'array' : typeof value;
  throw new ShapeError(`JSON ${kind} into Go value of type ${goType}${cause ? `: ${cause}` : ''}`, path);
}

/** A named string type, such as an enumeration. Decoding does not check its values. */
export function textNamed(goType: string): Shape<string> {
  return {
    goType,
    zero: '',
    decode: (value, path) => (typeof value === 'string' ? value : refuseValue(value, goType, path)),
  };
}

export const text: Shape<string> = textNamed('string');

export const flag: Shape<boolean> = {
  goType: 'bool',
  zero: false,
  decode: (value, path) => (typeof value === 'boolean' ? value : refuseValue(value, 'bool', path)),
};

export function integer(goType: 'int' | 'int64' | 'uint64'): Shape<number> {
  const signed = goType !== 'uint64';
  return {
    goType,
    zero: 0,
    decode(value, path) {
      if (typeof value !== 'number') return refuseValue(value, goType, path);
      const isDigits = (signed ? /^-?\d+$/ : /^\d+$/).test(String(value));
      if (isDigits && Math.abs(value) < 2 ** (signed ? 63 : 64)) return value;
      const reason = isDigits ? 'value out of range' : 'invalid syntax';
      const cause = `cannot parse "${value}" as ${signed ? 'signed' : 'unsigned'} integer: ${reason}`;
      return refuseValue(value, goType, path, cause);
    },
  };
}

/** Any value, kept as it is: `runtime.RawExtension`, or `JSON` of the apiextensions API. */
export const anyJson: Shape<Json> = { goType: 'v1.JSON', zero: null, decode: (value) => value };

function decodeItem<T>(shape: Shape<T>, value: Json | undefined, path: Path, reader: FieldReader): T {
  return value == null ? shape.zero : shape.decode(value, path, reader);
}

export function listOf<T>(item: Shape<T>): Shape<readonly T[]> {
  const goType = `[]${item.goType}`;
  return {
    goType,
    zero: [],
    fields: item.fields,
    decode(value, path, reader) {
      if (!isList(value)) return refuseValue(value, goType, path);
      return value.map((element, index) => decodeItem(item, element, [...path, index], reader));
    },
  };
}

export function mapOf<T>(item: Shape<T>): Shape<Readonly<Record<string, T>>> {
  const goType = `map[string]${item.goType}`;
  return {
    goType,
    zero: {},
    decode(value, path, reader) {
      if (!isObject(value)) return refuseValue(value, goType, path);
      const decoded: Record<string, T> = {};
      for (const key of sortedKeys(value)) {
        setOwn(decoded, key, decodeItem(item, value[key], [...path, key], reader));
      }
      return decoded;
    },
  };
}

export function struct<F extends Fields>(goType: string, fields: F): Shape<Struct<F>> {
  return {
    goType,
    fields,
    zero: {},
    decode(value, path, reader) {
      if (!isObject(value)) return refuseValue(value, goType, path);
      const decoded: Record<string, unknown> = {};
      // Upstream meets the keys sorted, which decides the fault that it reports when there are several.
      for (const name of sortedKeys(value)) {
        const field = own(fields, name);
        const member = value[name];
        const at = [...path, name];
        const treatment = reader(goType, at, field !== undefined);
        if (treatment === 'refuse') {
          const message = `Go value of type ${goType}: unknown name ${JSON.stringify(name)}`;
          throw new ShapeError(message, at, Object.keys(fields));
        }
        if (treatment === 'read' && field && member != null) decoded[name] = field.decode(member, at, reader);
      }
      return decoded as Struct<F>;
    },
  };
}

const objectFields = {
  apiVersion: text,
  kind: text,
  metadata: struct('v1.ObjectMeta', {
    name: text,
    generateName: text,
    namespace: text,
    labels: mapOf(text),
    annotations: mapOf(text),
    finalizers: listOf(text),
    uid: textNamed('types.UID'),
    selfLink: text,
    resourceVersion: text,
    generation: integer('int64'),
    creationTimestamp: anyJson,
    deletionTimestamp: anyJson,
    deletionGracePeriodSeconds: integer('int64'),
    ownerReferences: listOf(anyJson),
    managedFields: listOf(anyJson),
  }),
};

/** The shape of a whole input: the given fields beside `apiVersion`, `kind` and `metadata`. */
export function inputOf<F extends Fields>(
  goType: string,
  fields: F,
  sdk: SdkVersion = {},
): InputShape<Struct<typeof objectFields & F>> {
  return { ...struct(goType, { ...objectFields, ...fields }), sdk, cache: new WeakMap() };
}

const noInput: JsonObject = {};
/** Several built-ins may decode one input, as when a change maps its Function to another. */
const failures = new WeakMap<JsonObject, InputFailure[]>();

/** Why a built-in could not decode a step's input, if that is what its `message` is about. */
export function inputFailureIn(message: string, input: JsonObject | undefined): InputFailure | undefined {
  return input && failures.get(input)?.find((failure) => message.includes(failure.message));
}

/** The same input gives the very same result, so work derived from its `value` can be kept in a `WeakMap`. */
export function decodeInput<T>(shape: InputShape<T>, input: JsonObject = noInput): Decoded<T> {
  const reader = shape.sdk.unknownFields === 'ignore' ? lenientReader : strictReader;
  return remembered(shape.cache, input, () => decodeAfresh(shape, input, reader));
}

export function decodeAfresh<T>(
  { goType, decode, sdk, fields }: InputShape<T>,
  input: JsonObject,
  reader: FieldReader,
): Decoded<T> {
  try {
    return { value: decode(input, [], reader) };
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    const message =
      `cannot get function input *${goType} from *${sdk.protocol ?? 'v1'}.RunFunctionRequest: ` +
      `cannot unmarshal JSON from *structpb.Struct into *${goType}: ${error.message}`;
    const failure = { message, path: error.path, allowed: error.allowed, fields };
    remembered(failures, input, () => []).push(failure);
    return { failure };
  }
}

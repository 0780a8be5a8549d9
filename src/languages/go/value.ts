import { isList, type Json, type JsonObject, own, setOwn } from '../../manifests/json.ts';
import { noteAllocation, VALUE_BYTES } from '../../support/allocations.ts';
import { toBytes, toText } from './bytes.ts';
import { GoError } from './errors.ts';
import type { GoFunction } from './function.ts';

/**
 * What a Go `interface{}` can hold. `null` is nil, a `number` is always a float64, a `bigint` is an int64, and a
 * `string` holds bytes (see bytes.ts). Every other type is boxed: an int is `int(3)`.
 */
export type Value = null | boolean | number | bigint | string | Boxed;

/** Go's spelling of `any` in type names and messages. */
export const ANY = 'interface {}';

export abstract class Boxed {
  /** The type as `%T` prints it. */
  abstract readonly type: string;

  /** A method that templates may call, bound to this value. */
  method(_name: string): GoFunction | undefined {
    return undefined;
  }

  /** What the type's `String` method returns, if it has one. Printing prefers it. */
  stringer(): string | undefined {
    return undefined;
  }
}

type IntegerKind = `${'' | 'u'}int${'' | 8 | 16 | 32 | 64}`;

/** Any integer but a plain int64. A defined type such as `time.Duration` is a subclass with a `type` of its own. */
export class Integer extends Boxed {
  readonly value: bigint;
  readonly kind: IntegerKind;
  readonly type: string;

  constructor(value: bigint, kind: IntegerKind, type: string = kind) {
    super();
    this.value = value;
    this.kind = kind;
    this.type = type;
  }
}

export function int(value: number | bigint): Integer {
  return new Integer(BigInt(value), 'int');
}

/** The value of an integer of any type. */
export function integerOf(value: Value | undefined): bigint | undefined {
  if (typeof value === 'bigint') return value;
  return value instanceof Integer ? value.value : undefined;
}

export class Complex extends Boxed {
  readonly type = 'complex128';
  readonly real: number;
  readonly imaginary: number;

  constructor(real: number, imaginary: number) {
    super();
    this.real = real;
    this.imaginary = imaginary;
  }
}

/** A value of a type defined as a string. It prints and compares as one, but is no argument for a `string`. */
export class DefinedString extends Boxed {
  readonly value: string;
  readonly type: string;

  constructor(value: string, type: string) {
    super();
    this.value = value;
    this.type = type;
  }
}

export class Slice<Item extends Value = Value> extends Boxed {
  readonly items: Item[];
  readonly elementType: string;
  readonly isNil: boolean;

  /** Null items make a nil slice. */
  constructor(items: Item[] | null, elementType: string = ANY) {
    super();
    this.items = items ?? [];
    this.elementType = elementType;
    this.isNil = items === null;
  }

  get type(): string {
    return `[]${this.elementType}`;
  }
}

/** Go's `[]byte(bytes)`. */
export function byteSlice(bytes: string): Slice<Integer> {
  return new Slice(
    Array.from(bytes, (byte) => new Integer(BigInt(byte.charCodeAt(0)), 'uint8')),
    'uint8',
  );
}

/** Go's `string(value)`, if the value is a `[]byte`. */
export function bytesOf(value: Value): string | undefined {
  if (!(value instanceof Slice) || value.elementType !== 'uint8') return undefined;
  return Buffer.from(value.items.map((item) => Number(integerOf(item)))).toString('latin1');
}

export abstract class GoMap extends Boxed {
  abstract readonly keyType: string;
  abstract readonly elementType: string;
  abstract readonly isNil: boolean;
  abstract readonly size: number;
  abstract lookup(key: Value): Value | undefined;
  /** In the order in which Go prints a map and templates range over it. */
  abstract entries(): (readonly [Value, Value])[];

  get type(): string {
    return `map[${this.keyType}]${this.elementType}`;
  }
}

/** A map with string keys. One made from JSON converts each member when it is first read, and never alters the JSON. */
export class StringMap extends GoMap {
  readonly keyType = 'string';
  readonly elementType: string;
  readonly isNil: boolean;
  private readonly members: Map<string, Value>;
  protected unconverted: JsonObject | undefined;

  /** Null entries make a nil map. */
  constructor(entries?: Iterable<readonly [string, Value]> | null, elementType: string = ANY) {
    super();
    this.members = entries ? new Map(entries) : new Map<string, Value>();
    this.elementType = elementType;
    this.isNil = entries === null;
  }

  static over(json: JsonObject): StringMap {
    const map = new StringMap();
    map.unconverted = json;
    return map;
  }

  get size(): number {
    return this.converted().size;
  }

  /** A caller that asks for one key often can give it as ordinary text too, which spares converting it. */
  get(key: string, text?: string): Value | undefined {
    const known = this.members.get(key);
    if (known !== undefined || this.unconverted === undefined) return known;
    const name = text ?? toText(key);
    const json = own(this.unconverted, name);
    if (json === undefined) return undefined;
    const value = this.convert(json, name);
    this.members.set(key, value);
    return value;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  set(key: string, value: Value): void {
    if (this.isNil) throw new GoError('assignment to entry in nil map');
    this.members.set(key, value);
  }

  delete(key: string): void {
    this.converted().delete(key);
  }

  /** Sorted. */
  keys(): string[] {
    return [...this.converted().keys()].sort();
  }

  lookup(key: Value): Value | undefined {
    return typeof key === 'string' ? this.get(key) : undefined;
  }

  entries(): (readonly [string, Value])[] {
    return this.keys().map((key) => [key, this.members.get(key) ?? null]);
  }

  /** Shares whatever was never read with the JSON that the map was made from. */
  toJson(): JsonObject {
    return this.jsonWith(toJson);
  }

  protected jsonWith(jsonOf: (member: Value, name: string) => Json): JsonObject {
    if (this.unconverted && this.members.size === 0) return this.unconverted;
    const object = { ...this.unconverted };
    for (const [key, member] of this.members) {
      const name = toText(key);
      setOwn(object, name, jsonOf(member, name));
    }
    return object;
  }

  /** Makes the value for a member of the JSON, when it is first read. */
  protected convert(json: Json, _name: string): Value {
    return fromJson(json);
  }

  protected converted(): Map<string, Value> {
    const { members, unconverted } = this;
    if (unconverted === undefined) return members;
    for (const text of Object.keys(unconverted)) {
      const key = toBytes(text);
      const json = unconverted[text];
      if (json !== undefined && !members.has(key)) members.set(key, this.convert(json, text));
    }
    this.unconverted = undefined;
    return members;
  }
}

/** A `map[interface{}]interface{}`, which YAML gives for a mapping with a key that is not a string. */
export class InterfaceMap extends GoMap {
  readonly keyType = ANY;
  readonly elementType = ANY;
  readonly isNil = false;
  private readonly members = new Map<string, readonly [Value, Value]>();

  get size(): number {
    return this.members.size;
  }

  set(key: Value, value: Value): void {
    this.members.set(identityOf(key), [key, value]);
  }

  lookup(key: Value): Value | undefined {
    return this.members.get(identityOf(key))?.[1];
  }

  entries(): (readonly [Value, Value])[] {
    return [...this.members.values()].sort(([left], [right]) => compareKeys(left, right));
  }
}

function scalarOf(key: Value): string | number | bigint {
  if (key instanceof Boxed) return integerOf(key) ?? key.stringer() ?? '';
  return typeof key === 'boolean' || key === null ? Number(key) : key;
}

function identityOf(key: Value): string {
  return `${typeOf(key)} ${scalarOf(key)}`;
}

// Go orders keys of different types by where the types lie in memory. This is the order that its linker gives them.
const keyTypeOrder = ['<nil>', 'string', 'uint64', 'int64', 'int', 'float64', 'bool', 'time.Time'];

function compareKeys(left: Value, right: Value): number {
  const byType = keyTypeOrder.indexOf(typeOf(left)) - keyTypeOrder.indexOf(typeOf(right));
  return byType || (scalarOf(left) < scalarOf(right) ? -1 : 1);
}

export interface Field {
  readonly name: string;
  readonly value: Value;
}

/** Only these fields are seen by templates, JSON and YAML. */
export function isExported({ name }: Field): boolean {
  return /^[A-Z]/.test(name);
}

/** A struct, or a pointer to one if its type starts with `*`. Subclasses add methods. */
export abstract class Struct extends Boxed {
  abstract fields(): readonly Field[];

  /** What JSON encodes in its place, where `MarshalJSON` or field tags make that differ from the exported fields. */
  marshalJson(): Value | undefined {
    return undefined;
  }
}

/** The type as `%T` prints it. */
export function typeOf(value: Value): string {
  if (typeof value === 'object') return value === null ? '<nil>' : value.type;
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'bigint' ? 'int64' : 'float64';
}

/** The name of the value's `reflect.Kind`. */
export function kindOf(value: Value): string {
  if (value === null) return 'invalid';
  if (value instanceof GoMap) return 'map';
  if (value instanceof Slice) return 'slice';
  if (value instanceof Integer) return value.kind;
  if (value instanceof DefinedString) return 'string';
  if (value instanceof Struct) return value.type.startsWith('*') ? 'ptr' : 'struct';
  return typeOf(value);
}

/** The zero value of an element or parameter type. */
export function zeroOf(type: string): Value {
  if (type === 'string') return '';
  if (type === 'int') return int(0);
  if (type.startsWith('[]')) return new Slice(null, type.slice('[]'.length));
  return type.startsWith('map[string]') ? new StringMap(null, type.slice('map[string]'.length)) : null;
}

/** JSON as Kubernetes decodes it: a whole number that fits is an int64, and any other a float64. */
export function fromJson(json: Json): Value {
  if (typeof json === 'string') return toBytes(json);
  if (typeof json === 'number') return Number.isInteger(json) && Math.abs(json) < 2 ** 63 ? BigInt(json) : json;
  if (typeof json !== 'object' || json === null) return json;
  return isList(json) ? new Slice(json.map(fromJson)) : StringMap.over(json);
}

/** Plain data as JSON. Integers become doubles, as they do in a protobuf `Struct`. */
export function toJson(value: Value): Json {
  if (typeof value === 'string') return toText(value);
  if (typeof value === 'bigint') return Number(value);
  if (!(value instanceof Boxed)) return value;
  noteAllocation(VALUE_BYTES);
  if (value instanceof Integer) return Number(value.value);
  if (value instanceof DefinedString) return toText(value.value);
  if (value instanceof Slice) return value.isNil ? null : value.items.map(toJson);
  if (value instanceof StringMap) return value.isNil ? null : value.toJson();
  const marshalled = value instanceof Struct ? value.marshalJson() : undefined;
  if (marshalled === undefined) throw new GoError(`json: unsupported type: ${value.type}`);
  return toJson(marshalled);
}

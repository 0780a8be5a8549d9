import { type CelList, type CelMap, type CelValue, celList, celMap } from '@bufbuild/cel';
import { isList, isObject, type Json, own } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';

/** JSON as CEL sees a protobuf `Struct`: every number is a double. Only what an expression reads is converted. */
export function fromJson(value: Json): CelValue {
  if (isList(value)) return lazyList(value, fromJson);
  return isObject(value) ? lazyMap(value, fromJson) : value;
}

/** Converts one level of a list. `convert` should be lazy in its turn. */
export function lazyList<T>(items: readonly T[], convert: (item: T) => CelValue): CelList {
  return celList(items.map((item) => convert(item)));
}

/** A map that converts each value when it is first read. Keys such as `constructor` are ordinary keys. */
export function lazyMap<T>(record: Readonly<Record<string, T>>, convert: (value: T, key: string) => CelValue): CelMap {
  return celMap(new LazyEntries(record, convert));
}

/**
 * A protobuf message, as a map in which every field can be read but `has` finds only those that are set.
 * The type checker keeps expressions from using it as a map.
 */
export function lazyMessage(fields: Readonly<Record<string, MessageField>>): CelMap {
  const map = lazyMap(fields, (field) => field.read());
  map.has = (key) => typeof key === 'string' && own(fields, key)?.isSet === true;
  return map;
}

interface MessageField {
  readonly isSet: boolean;
  readonly read: () => CelValue;
}

class LazyEntries<T> implements ReadonlyMap<string, CelValue> {
  readonly #record: Readonly<Record<string, T>>;
  readonly #convert: (value: T, key: string) => CelValue;
  #converted: Map<string, CelValue> | undefined;
  #keys: string[] | undefined;

  constructor(record: Readonly<Record<string, T>>, convert: (value: T, key: string) => CelValue) {
    this.#record = record;
    this.#convert = convert;
  }

  get size(): number {
    return this.#allKeys().length;
  }

  has(key: unknown): key is string {
    return typeof key === 'string' && Object.hasOwn(this.#record, key);
  }

  get(key: unknown): CelValue | undefined {
    return this.has(key) ? this.#read(key) : undefined;
  }

  keys(): MapIterator<string> {
    return this.#allKeys().values();
  }

  values(): MapIterator<CelValue> {
    return this.#whole().values();
  }

  entries(): MapIterator<[string, CelValue]> {
    return this.#whole().entries();
  }

  [Symbol.iterator](): MapIterator<[string, CelValue]> {
    return this.entries();
  }

  forEach(visit: (value: CelValue, key: string, map: ReadonlyMap<string, CelValue>) => void): void {
    this.#whole().forEach(visit);
  }

  #allKeys(): string[] {
    this.#keys ??= Object.keys(this.#record);
    return this.#keys;
  }

  #whole(): Map<string, CelValue> {
    return new Map(this.#allKeys().map((key) => [key, this.#read(key)]));
  }

  #read(key: string): CelValue {
    this.#converted ??= new Map();
    return remembered(this.#converted, key, () => this.#convert(this.#record[key] as T, key));
  }
}

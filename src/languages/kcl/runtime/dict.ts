import { isList, isObject, type Json, type JsonObject, sortedKeys } from '../../../manifests/json.ts';
import type { EntryOperator } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { spend } from './limits.ts';
import type { Instance } from './schema.ts';
import { deepCopy, Float, truncate, type Value } from './values.ts';

/** Up to this many keys, a scan is faster than a map. */
const MAX_SCANNED_KEYS = 8;
/** Even an empty dict takes the memory of several values. */
const STEPS_PER_DICT = 8;

/** The line that supplied a value, or one for each item of a list that several lines built. */
export type Supplier = Place | readonly (Place | undefined)[] | undefined;

/** A dict's keys in order, and how each was written. Copies of a dict, and all that one literal makes, share one. */
export class Layout {
  readonly keys: string[];
  /** A key without an operator has `:`. */
  readonly operators: (EntryOperator | undefined)[];
  /** The `2` of an entry written as `key[2] = value`. */
  indexes: ReadonlyMap<string, number> | undefined;
  /** The JSON that the dict was read from, and, for a recorder, where each key was written and what supplied its value. */
  json: JsonObject | undefined;
  places: Map<string, Place> | undefined;
  suppliers: Map<string, Supplier> | undefined;
  private positions: Map<string, number> | undefined;

  constructor(keys: string[], operators: (EntryOperator | undefined)[] = [], indexes?: ReadonlyMap<string, number>) {
    this.keys = keys;
    this.operators = operators;
    this.indexes = indexes;
  }

  positionOf(key: string): number {
    if (this.keys.length <= MAX_SCANNED_KEYS) return this.keys.indexOf(key);
    this.positions ??= new Map(this.keys.map((name, position) => [name, position]));
    return this.positions.get(key) ?? -1;
  }

  append(key: string): number {
    this.positions?.set(key, this.keys.length);
    return this.keys.push(key) - 1;
  }

  /** The last key takes the place of the one removed, as in KCL, where the order shows in loops and encoded text. */
  removeAt(position: number): void {
    const last = this.keys.length - 1;
    const moved = this.keys[last] as string;
    this.positions?.set(moved, position).delete(this.keys[position] as string);
    this.keys[position] = moved;
    this.operators[position] = this.operators[last];
    this.keys.length = this.operators.length = last;
  }

  clone(): Layout {
    const clone = new Layout([...this.keys], [...this.operators], this.indexes);
    clone.json = this.json;
    clone.places = this.places && new Map(this.places);
    clone.suppliers = this.suppliers && new Map(this.suppliers);
    return clone;
  }
}

const NO_KEYS = new Layout([]);
const NO_PLACES: ReadonlyMap<string, Place> = new Map();

/** A dict, or a schema instance. Each entry remembers its operator, which decides how it merges into another dict. */
export class Dict {
  instance: Instance | undefined = undefined;
  private layout: Layout;
  private items: Value[];
  private ownsLayout = false;
  /** JSON that no one has looked into. Most of a request stays so, and copying it costs nothing. */
  private unread: JsonObject | undefined = undefined;

  constructor(layout = NO_KEYS, values: Value[] = []) {
    this.layout = layout;
    this.items = values;
    spend(STEPS_PER_DICT);
  }

  static fromJson(object: JsonObject): Dict {
    const dict = new Dict();
    dict.unread = object;
    return dict;
  }

  static of(entries: Iterable<readonly [string, Value]>): Dict {
    const dict = new Dict();
    for (const [key, value] of entries) dict.set(key, value);
    return dict;
  }

  get keys(): readonly string[] {
    return this.read().layout.keys;
  }

  get values(): readonly Value[] {
    return this.read().items;
  }

  get size(): number {
    return this.values.length;
  }

  get json(): JsonObject | undefined {
    return this.read().layout.json;
  }

  get places(): ReadonlyMap<string, Place> {
    return this.layout.places ?? NO_PLACES;
  }

  placeOf(key: string): Place | undefined {
    return this.layout.places?.get(key);
  }

  place(key: string, at: Place | undefined): void {
    if (at) (this.read().ownLayout().places ??= new Map()).set(key, at);
  }

  supplierOf(key: string): Supplier {
    return this.layout.suppliers?.get(key);
  }

  supply(key: string, supplier: Supplier): void {
    (this.read().ownLayout().suppliers ??= new Map()).set(key, supplier);
  }

  /** Where a key stands in `keys` and `values`, or -1. */
  positionOf(key: string): number {
    return this.read().layout.positionOf(key);
  }

  has(key: string): boolean {
    return this.positionOf(key) >= 0;
  }

  get(key: string): Value {
    const position = this.positionOf(key);
    return position < 0 ? undefined : this.items[position];
  }

  operatorAt(position: number): EntryOperator {
    return this.layout.operators[position] ?? ':';
  }

  indexOf(key: string): number | undefined {
    return this.layout.indexes?.get(key);
  }

  /** Without an operator, an existing entry keeps its own. */
  set(key: string, value: Value, operator?: EntryOperator, index?: number): void {
    const found = this.positionOf(key);
    const position = found < 0 ? this.ownLayout().append(key) : found;
    this.items[position] = value;
    if (operator && operator !== this.operatorAt(position)) this.ownLayout().operators[position] = operator;
    if (index !== undefined) this.ownLayout().indexes = new Map(this.layout.indexes).set(key, index);
  }

  remove(key: string): void {
    const position = this.positionOf(key);
    if (position < 0) return;
    this.ownLayout().removeAt(position);
    this.items[position] = this.items.at(-1);
    this.items.pop();
  }

  /** The same keys, operators and schema, with each value changed. */
  map(change: (value: Value) => Value): Dict {
    const values = this.values.map(change);
    spend(values.length);
    const changed = new Dict(this.layout, values);
    changed.instance = this.instance;
    this.ownsLayout = false;
    return changed;
  }

  deepCopy(): Dict {
    return this.unread ? Dict.fromJson(this.unread) : this.map(deepCopy);
  }

  private read(): this {
    const object = this.unread;
    if (object === undefined) return this;
    this.unread = undefined;
    this.layout = new Layout(sortedKeys(object));
    this.layout.json = object;
    this.items = this.layout.keys.map((key) => fromJson(object[key]));
    return this;
  }

  private ownLayout(): Layout {
    if (!this.ownsLayout) this.layout = this.layout.clone();
    this.ownsLayout = true;
    return this.layout;
  }
}

/** JSON as KCL receives it from Go, which sorts keys and writes whole numbers without a fraction. */
export function fromJson(json: Json | undefined): Value {
  if (typeof json === 'number')
    return Number.isInteger(json) && Math.abs(json) < 2 ** 63 ? truncate(json) : new Float(json);
  if (isList(json)) return json.map(fromJson);
  return isObject(json) ? Dict.fromJson(json) : json;
}

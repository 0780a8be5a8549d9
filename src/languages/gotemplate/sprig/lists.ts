import { UnsupportedError } from '../../../support/errors.ts';
import { remembered } from '../../../support/remembered.ts';
import { GoError } from '../../go/errors.ts';
import { define, type FunctionTable } from '../../go/function.ts';
import { isEmpty } from '../../go/truth.ts';
import { ANY, GoMap, Integer, kindOf, Slice, type Value, zeroOf } from '../../go/value.ts';
import { checkListSize } from '../../limits.ts';
import { toInt64 } from './convert.ts';
import { withMustForms } from './must-forms.ts';
import { nilDereference, runtimeError } from './panics.ts';
import { deepEqual } from './reflection.ts';

/** A list for which Go allocates a known capacity, which decides how far `slice` may reach. */
class AllocatedSlice extends Slice {
  readonly capacity: number;

  constructor(items: Value[], capacity = items.length, elementType = ANY) {
    super(items, elementType);
    checkListSize(items.length);
    this.capacity = capacity;
  }
}

const list = define(['...any'], (items) => new AllocatedSlice(items));
const append = define(['any', 'any'], (value, item) => {
  const items = itemsOf(value, 'push on');
  return new AllocatedSlice([...items, item], Math.max(2 * items.length, 1));
});

export const listFunctions: FunctionTable = {
  list,
  tuple: list,
  concat: define(['...any'], concat),
  ...withMustForms({
    append,
    push: append,
    prepend: define(['any', 'any'], (value, item) => new AllocatedSlice([item, ...itemsOf(value, 'prepend on')])),
    first: define(['any'], (value) => itemsOf(value, 'find first on')[0] ?? null),
    last: define(['any'], (value) => itemsOf(value, 'find last on').at(-1) ?? null),
    rest: define(['any'], (value) => allButOne(itemsOf(value, 'find rest on'), 1)),
    initial: define(['any'], (value) => allButOne(itemsOf(value, 'find initial on'), 0, -1)),
    reverse: define(['any'], (value) => new AllocatedSlice(itemsOf(value, 'find reverse on').toReversed())),
    compact: define(['any'], (value) => new Slice(itemsOf(value, 'compact on').filter((item) => !isEmpty(item)))),
    uniq: define(['any'], (value) => new Slice(unique(itemsOf(value, 'find uniq on')))),
    without: define(
      ['any', '...any'],
      (value, unwanted) => new Slice(itemsOf(value, 'find without on').filter((item) => !contains(unwanted, item))),
    ),
    has: define(['any', 'any'], (item, value) => value !== null && contains(itemsOf(value, 'find has on'), item)),
    slice: define(['any', '...any'], slice),
    chunk: define(['int', 'any'], (size, value) => chunk(itemsOf(value, 'chunk'), size)),
  }),
};

function asSlice(value: Value, complaint: (kind: string) => string): Slice {
  if (value instanceof Slice) return value as Slice;
  throw value === null ? nilDereference() : new GoError(complaint(kindOf(value)));
}

function itemsOf(value: Value, action: string): Value[] {
  return asSlice(value, (kind) => `Cannot ${action} type ${kind}`).items;
}

function allButOne(items: readonly Value[], start: number, end?: number): Slice {
  return items.length === 0 ? new Slice(null) : new AllocatedSlice(items.slice(start, end));
}

function contains(items: readonly Value[], wanted: Value): boolean {
  return items.some((item) => deepEqual(item, wanted));
}

/** Compares each item only with those that look alike, so that a long list does not take quadratic time. */
function unique(items: readonly Value[]): Value[] {
  const kept = new Map<string, Value[]>();
  return items.filter((item) => {
    const alike = remembered(kept, outlineOf(item, 3), () => []);
    if (contains(alike, item)) return false;
    alike.push(item);
    return true;
  });
}

/** Equal values have the same outline. */
function outlineOf(value: Value, depth: number): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Integer) return String(value.value);
  if (depth === 0) return '';
  const parts = value instanceof GoMap ? value.entries().flat() : value instanceof Slice ? (value as Slice).items : [];
  return parts.map((part) => outlineOf(part, depth - 1)).join();
}

function concat(values: readonly Value[]): Slice {
  const lists = values.map((value) => asSlice(value, (kind) => `Cannot concat type ${kind} as list`).items);
  const length = lists.reduce((sum, items) => sum + items.length, 0);
  checkListSize(length);
  return new Slice(length === 0 ? null : ([] as Value[]).concat(...lists));
}

/** As in Go, the end may lie past the last item, as long as it is within the capacity. */
function slice(value: Value, indexes: readonly Value[]): Value {
  const source = asSlice(value, (kind) => `list should be type of slice or array but ${kind}`);
  const { items, elementType } = source;
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = indexes.map((index) => Number(toInt64(index)));
  const capacity = capacityOf(source, end);
  if (start < 0 || start > end || end > capacity) throw new GoError('reflect.Value.Slice: slice index out of bounds');
  const taken = Array.from({ length: end - start }, (_, index) => items[start + index] ?? zeroOf(elementType));
  return new AllocatedSlice(taken, capacity - start, elementType);
}

/** A list that grows an item at a time, as one decoded from JSON does, doubles its capacity while it is small. */
function capacityOf(source: Slice, wantedEnd: number): number {
  const { length } = source.items;
  if (length > 16 && wantedEnd > length && wantedEnd < 2 * length) {
    throw new UnsupportedError(
      `whether Go can slice a list of ${length} items up to ${wantedEnd} depends on its allocator`,
    );
  }
  if (source instanceof AllocatedSlice) return source.capacity;
  return source.elementType === 'string' ? length : 2 ** Math.ceil(Math.log2(length));
}

function chunk(items: readonly Value[], size: number): Slice {
  const count = Math.floor((items.length - 1) / size) + 1;
  if (size <= 0 && count !== 0) throw runtimeError('makeslice: len out of range');
  const chunks = Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
  return new AllocatedSlice(
    chunks.map((part) => new AllocatedSlice(part)),
    count,
    `[]${ANY}`,
  );
}

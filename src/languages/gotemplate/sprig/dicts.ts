import { noteAllocation, VALUE_BYTES } from '../../../support/allocations.ts';
import { GoError } from '../../go/errors.ts';
import { type CallContext, define, type FunctionTable, type GoFunction } from '../../go/function.ts';
import { mergeInto } from '../../go/merge.ts';
import { ANY, InterfaceMap, Slice, StringMap, type Value } from '../../go/value.ts';
import { stringSlice, toGoString } from './convert.ts';
import { withMustForms } from './must-forms.ts';
import { failedAssertion } from './panics.ts';

export const dictFunctions: FunctionTable = {
  dict: define(['...any'], dict),
  get: define(['map[string]any', 'string'], (map, key) => orElse(map.get(key), '')),
  set: define(['map[string]any', 'string', 'any'], (map, key, value) => {
    map.set(key, value);
    return map;
  }),
  unset: define(['map[string]any', 'string'], (map, key) => {
    map.delete(key);
    return map;
  }),
  hasKey: define(['map[string]any', 'string'], (map, key) => map.has(key)),
  dig: define(['...any'], dig),
  pluck: define(
    ['string', '...map[string]any'],
    (key, maps) => new Slice(maps.map((map) => map.get(key)).filter((value) => value !== undefined)),
  ),
  // Go leaves the order of these two open. Sorting makes renders repeat.
  keys: define(['...map[string]any'], (maps, context) =>
    stringSlice(maps.flatMap((map) => context.inMapOrder(map.keys()))),
  ),
  values: define(
    ['map[string]any'],
    (map, context) => new Slice(context.inMapOrder(map.entries().map(([, value]) => value))),
  ),
  pick: define(
    ['map[string]any', '...string'],
    (map, keys) => new StringMap(keys.filter((key) => map.has(key)).map((key) => [key, map.get(key) ?? null])),
  ),
  omit: define(
    ['map[string]any', '...string'],
    (map, keys) => new StringMap(map.entries().filter(([key]) => !keys.includes(key))),
  ),
  ...withMustForms({
    merge: merging({ overwrite: false }),
    mergeOverwrite: merging({ overwrite: true }),
    deepCopy: define(['any'], (value) => {
      if (value === null) throw new GoError('reflect: call of reflect.Value.Type on zero Value');
      return deepCopy(value);
    }),
  }),
};

/** Unlike `??`, this keeps a member that is present but nil. */
function orElse(member: Value | undefined, fallback: Value): Value {
  return member === undefined ? fallback : member;
}

function dict(keysAndValues: readonly Value[]): StringMap {
  const map = new StringMap();
  for (let i = 0; i < keysAndValues.length; i += 2) {
    map.set(toGoString(keysAndValues[i] ?? null), orElse(keysAndValues[i + 1], ''));
  }
  return map;
}

/** The arguments are the keys, a default and the map. */
function dig(operands: readonly Value[], context: CallContext): Value {
  if (operands.length < 3) throw new GoError('dig needs at least three arguments');
  let found: Value | undefined = assertMap(operands.at(-1) ?? null);
  const keys = operands.slice(0, -2).map(assertString);
  for (const key of keys) {
    found = assertMap(found).get(key);
    if (found === undefined) return operands.at(-2) ?? null;
  }
  const fallback = operands.at(-2);
  if (found instanceof StringMap && fallback && typeof fallback === 'string' && found.keys().includes(fallback))
    context.noteShortDig(fallback);
  return found;
}

function assertMap(value: Value): StringMap {
  if (value instanceof StringMap && value.elementType === ANY) return value;
  throw failedAssertion(value, `map[string]${ANY}`);
}

function assertString(value: Value): string {
  if (typeof value === 'string') return value;
  throw failedAssertion(value, 'string');
}

function merging({ overwrite }: { readonly overwrite: boolean }): GoFunction {
  return define(['map[string]any', '...map[string]any'], (first, sources) => {
    const target = first.isNil && sources.some((source) => !source.isNil) ? new StringMap() : first;
    for (const source of sources) mergeInto(target, source, overwrite);
    return target;
  });
}

function deepCopy(value: Value): Value {
  noteAllocation(VALUE_BYTES);
  if (value instanceof StringMap && !value.isNil) {
    return new StringMap(
      value.entries().map(([key, member]) => [key, deepCopy(member)]),
      value.elementType,
    );
  }
  if (value instanceof Slice && !value.isNil) return new Slice((value as Slice).items.map(deepCopy), value.elementType);
  if (!(value instanceof InterfaceMap)) return value;
  const copy = new InterfaceMap();
  for (const [key, member] of value.entries()) copy.set(key, deepCopy(member));
  return copy;
}

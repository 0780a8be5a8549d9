import { own } from '../../../manifests/json.ts';
import { checkListSize } from '../../limits.ts';
import { describeType } from '../checks/types.ts';
import { fail } from '../errors.ts';
import { compare, equals } from '../runtime/comparison.ts';
import { Dict } from '../runtime/dict.ts';
import { LambdaValue } from '../runtime/lambda.ts';
import { spend } from '../runtime/limits.ts';
import { LITERAL, mergeEntry } from '../runtime/merge.ts';
import { add } from '../runtime/operators.ts';
import type { Run } from '../runtime/run.ts';
import { display } from '../runtime/text.ts';
import {
  asText,
  Callable,
  deepCopy,
  elementsOf,
  isInt,
  isTruthy,
  type Keywords,
  typeName,
  type Value,
} from '../runtime/values.ts';
import { listArgument, type Members, native } from './native.ts';
import { numberFunctions } from './numbers.ts';
import { option } from './option.ts';

let builtins: Members | undefined;

const allBuiltins = (): Members => (builtins ??= { ...numberFunctions(), ...generalFunctions() });

export const builtinNames = (): string[] => Object.keys(allBuiltins());

/** The function that a name means where nothing else defines it. */
export function builtinFunction(name: string): Value {
  return own(allBuiltins(), name);
}

function generalFunctions(): Members {
  return {
    option: native(['key', 'type?', 'required?', 'default?', 'help?'], option),
    // What a program prints goes to the function's log, and is no part of its result.
    print: native([], () => null),
    len: native(['inval'], ([value]) => lengthOf(value)),
    bool: native(['x'], ([value]) => isTruthy(value)),
    str: native(['x?'], (args) => (args.length === 0 ? '' : display(args[0]))),
    list: native(['x?'], (args) => (args.length === 0 ? [] : [...elementsOf(args[0])])),
    dict: new Callable(dict),
    typeof: native(['x', 'full_name?'], ([value, inFull]) => typeOf(value, isTruthy(inFull))),
    isnullish: native(['inval'], ([value]) => value == null),
    isunique: native(['inval'], ([list]) => Array.isArray(list) && isUnique(list)),
    all_true: native(['inval'], ([collection]) => valuesOf(collection)?.every(isTruthy) ?? false),
    any_true: native(['inval'], ([collection]) => valuesOf(collection)?.some(isTruthy) ?? false),
    max: native([], (args) => extreme(args, 1)),
    min: native([], (args) => extreme(args, -1)),
    sum: native(['iterable', 'start?'], ([list, start = 0], run) => sum(list, start, run)),
    sorted: native(['inval', 'reverse?'], ([collection, reverse]) => sorted(collection, isTruthy(reverse) ? -1 : 1)),
    range: native(['start', 'stop?', 'step?'], range),
    zip: native([], zip),
    ord: native(['c'], ([character]) => ord(character)),
    reduce: native(['reducer', 'list', 'initial?'], reduce),
  };
}

/** The length of a string counts its UTF-8 bytes. */
function lengthOf(value: Value): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return valuesOf(value)?.length ?? fail(`object of type '${typeName(value)}' has no len()`);
}

function valuesOf(collection: Value): readonly Value[] | undefined {
  if (collection instanceof Dict) return collection.values;
  return Array.isArray(collection) ? collection : undefined;
}

function dict(args: Value[], keywords: Keywords, run: Run): Value {
  const source = args.length === 0 ? [] : args[0];
  const result = new Dict();
  const entries =
    source instanceof Dict ? source.keys.map((key) => [key, source.get(key)]) : elementsOf(source).map(elementsOf);
  for (const entry of [...entries, ...(keywords ?? [])]) {
    if (entry.length !== 2) fail(`dictionary update sequence element has length ${entry.length}; 2 is required`);
    mergeEntry(result, asText(entry[0]), deepCopy(entry[1]), ':', undefined, LITERAL, run);
  }
  return result;
}

function typeOf(value: Value, inFull: boolean): string {
  const path = inFull && value instanceof Dict ? value.instance?.schema.declaration.module.owner.path : undefined;
  return value === null ? 'None' : [path, typeName(value)].filter(Boolean).join('.');
}

function isUnique(list: readonly Value[]): boolean {
  if (list.every((item) => typeof item !== 'object')) return new Set(list).size === list.length;
  spend(list.length ** 2 / 2);
  return list.every((item, position) => list.findIndex((other) => other === item || equals(other, item)) === position);
}

function extreme(args: Value[], sign: number): Value {
  const candidates = args.length > 1 ? args : elementsOf(args[0]);
  if (candidates.length === 0) fail(`arg is an empty ${typeName(args[0])}`);
  return candidates.reduce((best, candidate) => (compare(candidate, best) * sign > 0 ? candidate : best));
}

function sum(list: Value, start: Value, run: Run): Value {
  if (!Array.isArray(list)) return undefined;
  if (typeof start === 'string') fail("sum() can't sum strings");
  return list.reduce((total, item) => add(total, item, run), start);
}

function sorted(collection: Value, sign: number): Value {
  const elements = elementsOf(collection);
  spend(elements.length);
  return elements.toSorted((left, right) => compare(left, right) * sign);
}

function range(args: Value[]): Value {
  const [start, stop, step = 1] = args.length === 1 ? [0, args[0]] : args;
  if (!isInt(start) || !isInt(stop) || !isInt(step)) return undefined;
  if (step === 0) fail('range() step argument must not be zero');
  const length = Math.max(0, Math.ceil((Number(stop) - Number(start)) / Number(step)));
  checkListSize(length);
  spend(length);
  return Array.from({ length }, (_, position) => Number(start) + position * Number(step));
}

function zip(args: Value[]): Value {
  const columns = args.map(elementsOf);
  const length = columns.length === 0 ? 0 : Math.min(...columns.map((column) => column.length));
  spend(length);
  return Array.from({ length }, (_, row) => columns.map((column) => column[row]));
}

function ord(character: Value): Value {
  if (typeof character !== 'string') return undefined;
  const { length } = [...character];
  return length === 1 ? character.codePointAt(0) : fail(`ord() expected string of length 1, but got length ${length}`);
}

function reduce([reducer, list, ...initial]: Value[], run: Run): Value {
  if (!(reducer instanceof LambdaValue)) fail("reduce() argument 'reducer' must be a function");
  const values = [...initial, ...listArgument(list)];
  if (values.length > 0) return values.reduce((total, item) => reducer.invoke([total, item], undefined, run));
  const type = describeType(reducer.parameterTypes[0] ?? { kind: 'any' });
  if (type === 'any' || type.includes('None')) return null;
  return fail(`reduce() empty list with no initial value and non-nullable accumulator type '${type}'`);
}

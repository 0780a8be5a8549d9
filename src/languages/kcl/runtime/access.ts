import { fail } from '../errors.ts';
import { stringMethod } from '../library/strings.ts';
import { Dict } from './dict.ts';
import { spendInBulk } from './limits.ts';
import { positionIn } from './merge.ts';
import type { Run } from './run.ts';
import { Schema } from './schema.ts';
import { Callable, isInt, isTruthy, typeName, type Value } from './values.ts';

/** `object.name` */
export function memberOf(object: Value, name: string): Value {
  if (object instanceof Dict) {
    const value = object.get(name);
    if (value !== undefined || !object.instance || object.has(name)) return value;
    return fail(`schema '${typeName(object)}' attribute '${name}' not found`);
  }
  if (typeof object === 'string') return stringMethod(object, name) ?? fail(`str object attr '${name}' not found`);
  if (object instanceof Schema && name === 'instances') {
    return new Callable(([everywhere], keywords, run) =>
      object.instances(isTruthy(everywhere ?? keywords?.get('full_pkg')), run),
    );
  }
  return fail(`invalid value '${typeName(object)}' to load attribute '${name}'`);
}

/** `object[index]` */
export function itemOf(object: Value, index: Value): Value {
  if (object instanceof Dict && typeof index === 'string') return object.get(index);
  if (object instanceof Dict && !object.instance) return undefined;
  const items = isInt(index) ? sequenceOf(object) : undefined;
  if (!items) return refuseSubscript(object, index);
  const position = Number(index);
  if (position >= -items.length && position < items.length) return items.at(position);
  return fail(`${typeof object === 'string' ? 'string' : 'list'} index out of range: ${position}`);
}

/** `object[start:stop:step]`, with Python's rules. A bound that is not an int counts as left out. */
export function sliceOf(object: Value, bounds: readonly Value[]): Value {
  const items = sequenceOf(object) ?? fail(`invalid slice object ${typeName(object)}`);
  const [start, stop, step = 1] = bounds.map((bound) => (isInt(bound) ? Number(bound) : undefined));
  if (step === 0) fail('slice step cannot be zero');
  const [least, most] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (bound: number): number => Math.min(Math.max(bound < 0 ? bound + items.length : bound, least), most);
  const [defaultStart, defaultStop] = step > 0 ? [least, most] : [most, least];
  const first = start === undefined ? defaultStart : clamp(start);
  const end = stop === undefined ? defaultStop : clamp(stop);
  const taken: Value[] = [];
  for (let position = first; step > 0 ? position < end : position > end; position += step) taken.push(items[position]);
  spendInBulk(taken.length);
  return typeof object === 'string' ? (taken as string[]).join('') : taken;
}

function sequenceOf(object: Value): readonly Value[] | undefined {
  if (typeof object !== 'string') return Array.isArray(object) ? object : undefined;
  spendInBulk(object.length);
  return [...object];
}

/** `object.name = value`. A schema instance is worked out again, so that what depends on the attribute follows. */
export function setMember(object: Value, name: string, value: Value, run: Run): void {
  if (!(object instanceof Dict))
    fail(`failed to update the attribute '${name}': expected a dict, got ${typeName(object)}`);
  const { instance } = object;
  const staysAsBuilt = !instance || (instance.positional.length > 0 && object.has(name) && run.schemaDepth === 0);
  object.set(name, value);
  if (run.recorder) {
    object.place(name, run.at);
    object.supply(name, run.at);
  }
  if (staysAsBuilt) return;
  const configured = [...new Set([...instance.configured, name])];
  const rebuilt = instance.schema.rebuild(object, { ...instance, configured }, run);
  for (const [position, key] of rebuilt.keys.entries()) {
    object.set(key, rebuilt.values[position], rebuilt.operatorAt(position));
  }
  object.instance = rebuilt.instance;
}

/** `object[index] = value` */
export function setItem(object: Value, index: Value, value: Value, run: Run): void {
  if (Array.isArray(object) && isInt(index)) object[positionIn(object, Number(index), object.length - 1)] = value;
  else if (object instanceof Dict && typeof index === 'string') setMember(object, index, value, run);
  else refuseSubscript(object, index);
}

function refuseSubscript(object: Value, index: Value): never {
  return fail(`'${typeName(object)}' object is not subscriptable with '${typeName(index)}'`);
}

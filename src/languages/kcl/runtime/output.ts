import { compareBytewise, type Json, type JsonObject, setOwn } from '../../../manifests/json.ts';
import { Dict } from './dict.ts';
import { spend } from './limits.ts';
import { inModelOrder, isOpen } from './open-schemas.ts';
import { floatLiteral } from './text.ts';
import { Callable, Float, isTruthy, Unit, type Value } from './values.ts';

/** What to leave out when a value is written as data. Undefined and functions are always left out. */
export interface Omissions {
  readonly sortKeys: boolean;
  /** Keys that start with `_`. */
  readonly omitsPrivate: boolean;
  readonly omitsNone: boolean;
}

export const NO_OMISSIONS: Omissions = { sortKeys: false, omitsPrivate: false, omitsNone: false };

/** From the arguments `sort_keys`, `ignore_private` and `ignore_none`. */
export function omissionsFrom([sortKeys, omitsPrivate, omitsNone]: readonly Value[]): Omissions {
  return { sortKeys: isTruthy(sortKeys), omitsPrivate: isTruthy(omitsPrivate), omitsNone: isTruthy(omitsNone) };
}

function isWritten(value: Value, { omitsNone }: Omissions): boolean {
  return value === null ? !omitsNone : value !== undefined && !(value instanceof Callable);
}

function isEntryWritten(key: string, value: Value, omissions: Omissions): boolean {
  return isWritten(value, omissions) && !(omissions.omitsPrivate && key[0] === '_');
}

export function writtenItems(list: readonly Value[], omissions: Omissions): Value[] {
  spend(list.length);
  return list.filter((item) => isWritten(item, omissions));
}

export function writtenKeys(dict: Dict, omissions: Omissions): string[] {
  const { keys, values } = dict;
  spend(keys.length);
  const written = keys.filter((key, position) => isEntryWritten(key, values[position], omissions));
  return omissions.sortKeys ? written.sort(compareBytewise) : written;
}

export function toJson(value: Value, omissions: Omissions): Json {
  if (typeof value !== 'object') return typeof value === 'bigint' ? Number(value) : (value ?? null);
  if (Array.isArray(value)) return writtenItems(value, omissions).map((item) => toJson(item, omissions));
  if (value instanceof Dict)
    return isOpen(value)
      ? inModelOrder(toJsonObject(value, { ...omissions, sortKeys: true }))
      : toJsonObject(value, omissions);
  return (value instanceof Float || value instanceof Unit) && Number.isFinite(value.value) ? reread(value.value) : null;
}

function toJsonObject(dict: Dict, omissions: Omissions): JsonObject {
  const object: Record<string, Json> = {};
  const { values } = dict;
  const keys = omissions.sortKeys ? dict.keys.toSorted(compareBytewise) : dict.keys;
  spend(keys.length);
  for (let position = 0; position < keys.length; position++) {
    const key = keys[position] as string;
    const value = omissions.sortKeys ? dict.get(key) : values[position];
    if (isEntryWritten(key, value, omissions)) setOwn(object, key, toJson(value, omissions));
  }
  return object;
}

/** KCL makes its YAML from JSON text, with a parser that rounds twice and so can move a long float's last digit. */
export function reread(value: number): number {
  const [, whole = 'NaN', fraction = '', written = 0] =
    /^(-?\d+)(?:\.(\d+))?(?:e(-?\d+))?$/.exec(floatLiteral(value)) ?? [];
  const digits = Number(whole + fraction);
  const exponent = Number(written) - fraction.length;
  const scale = Number(`1e${Math.abs(exponent)}`);
  if (!Number.isFinite(scale)) return value;
  return exponent < 0 ? digits / scale : digits * scale;
}

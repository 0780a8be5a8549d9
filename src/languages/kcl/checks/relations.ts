import { KclError } from '../errors.ts';
import type { Place } from '../syntax/source.ts';
import { lineageOf } from './hierarchy.ts';
import { ANY, describeType, membersOf, type Type } from './types.ts';

/** A union of more members than this is taken for `any`, which keeps long lists quick to check. */
const MAX_JOINED_MEMBERS = 32;

/** Like `isSubtype`, except that `any` goes anywhere, and a dict goes where a schema is wanted. */
export function isAssignable(actual: Type, expected: Type): boolean {
  if (actual.kind === 'any') return true;
  if (actual.kind === 'union') return actual.members.every((member) => isAssignable(member, expected));
  if (expected.kind === 'union') return expected.members.some((member) => isAssignable(actual, member));
  if (actual.kind === 'dict' && expected.kind === 'schema') return true;
  return relates(actual, expected, isAssignable);
}

/** Whether every value of one type is also of another. */
export function isSubtype(narrow: Type, wide: Type): boolean {
  if (narrow.kind === 'union') return narrow.members.every((member) => isSubtype(member, wide));
  return membersOf(wide).some((member) => relates(narrow, member, isSubtype));
}

export function requireAssignable(actual: Type, expected: Type, at: Place): void {
  if (isAssignable(actual, expected)) return;
  throw new KclError('TypeError', `expected ${describeType(expected)}, got ${describeType(actual)}`, at);
}

/** Compares two types that are not unions. `fits` compares their parts. */
function relates(from: Type, to: Type, fits: (from: Type, to: Type) => boolean): boolean {
  if (from === to || to.kind === 'any' || from.kind === 'none') return true;
  switch (from.kind) {
    case 'any':
    case 'union':
      return false;
    case 'list':
      return to.kind === 'list' && fits(from.item, to.item);
    case 'dict':
      return to.kind === 'dict' && fits(from.key, to.key) && fits(from.value, to.value);
    case 'schema':
      return to.kind === 'schema' && lineageOf(from.declaration).includes(to.declaration);
    case 'function':
      return (
        to.kind === 'function' &&
        from.parameters.length === to.parameters.length &&
        to.parameters.every(({ type }, position) => fits(type, from.parameters[position]?.type ?? ANY)) &&
        fits(from.result, to.result)
      );
    default: {
      const isNumeric = from.kind === 'int' || (from.kind === 'bool' && from.literal !== undefined);
      if (isNumeric && to.kind === 'float') return true;
      const literal = 'literal' in to ? to.literal : undefined;
      // KCL lets any string go where certain strings are wanted, and checks it when the program runs.
      const isOpenString = from.kind === 'str' && from.literal === undefined;
      return from.kind === to.kind && (literal === undefined || literal === from.literal || isOpenString);
    }
  }
}

/** The narrowest type that covers them all. Of two that cover each other, the later stays. */
export function join(types: readonly Type[]): Type {
  let members: Type[] = [];
  for (const type of types.flatMap(membersOf)) {
    members = members.filter((member) => !isSubtype(member, type));
    if (!members.some((member) => isSubtype(type, member))) members.push(type);
    if (members.length > MAX_JOINED_MEMBERS) return ANY;
  }
  return members.length > 1 ? { kind: 'union', members } : (members[0] ?? ANY);
}

/** The type that a variable takes from its first value. */
export function widen(type: Type): Type {
  switch (type.kind) {
    case 'none':
      return ANY;
    case 'bool':
    case 'int':
    case 'float':
    case 'str':
      return { kind: type.kind };
    case 'list':
      return { kind: 'list', item: widen(type.item) };
    case 'dict':
      return { ...type, key: widen(type.key), value: widen(type.value) };
    case 'union':
      return join(type.members.map(widen));
    default:
      return type;
  }
}

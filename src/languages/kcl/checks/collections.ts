import { KclError } from '../errors.ts';
import type { Branch, Entry, Expression, Item, NamedEntry } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { requireType, typeExpecting, typeOf } from './expressions.ts';
import { membersOfSchema } from './members.ts';
import { isAll } from './operators.ts';
import { isSubtype, join, requireAssignable, widen } from './relations.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, type DictType, describeType, dictOf, listOf, membersOf, STR, type Type } from './types.ts';

/** KCL does not work out the type of a list of more instances than this. */
const MAX_TYPED_INSTANCES = 10;

export function typeOfList(items: readonly Item[], scope: TypeScope): Type {
  const item = scope.expecting(expectedUnder(scope.expected), () => typeOfItems(items, scope));
  const isUntyped = items.length > MAX_TYPED_INSTANCES && items.every(({ kind }) => kind === 'instantiation');
  return listOf(isUntyped ? ANY : item);
}

function typeOfItems(items: readonly Item[], scope: TypeScope): Type {
  const types = items.map((item): Type => {
    if (item.kind === 'if') return typeOfConditionalItems(item, scope);
    if (item.kind !== 'spread') return typeOf(item, scope);
    const source = typeOf(item.value, scope);
    if (isAll(source, 'list', 'dict', 'schema', 'none', 'any')) {
      return join(membersOf(source).map((member) => (member.kind === 'list' ? member.item : entryTypesOf(member).key)));
    }
    const reason = `only list, dict, schema object can be used * unpacked, got ${describeType(source)}`;
    throw new KclError('CompileError', reason, item.at);
  });
  return join(types);
}

/** Without an `else`, the type is unknown. */
function typeOfConditionalItems({ test, whenTrue, whenFalse }: Branch<Item>, scope: TypeScope): Type {
  typeOf(test, scope);
  return join([scope.expecting(ANY, () => typeOfItems(whenFalse, scope)), typeOfItems(whenTrue, scope)]);
}

export function typeOfConfig(entries: readonly Entry[], outer: TypeScope): DictType {
  return outer.within((scope) => {
    const keys: Type[] = [];
    const values: Type[] = [];
    const fields = new Map<string, Type>();
    for (const entry of entries) {
      if (entry.kind === 'named') {
        const { name, bare, index, operator, at } = entry;
        const value = typeOfEntry(entry, scope);
        const isVariable = bare && scope.loopVariables.has(name);
        keys.push(isVariable ? checkKey({ kind: 'name', name, at }, scope) : { kind: 'str', literal: name });
        values.push(index === undefined || operator === '+=' ? value : listOf(value));
        if (index !== undefined) continue;
        const earlier = fields.get(name);
        const field = earlier ? join([earlier, value]) : value;
        fields.set(name, widen(field));
        scope.types.set(name, field);
      } else if (entry.kind === 'computed') {
        keys.push(checkKey(entry.key, scope));
        values.push(typeExpecting(entry.value, ANY, scope));
      } else {
        const source = typeOfSpread(entry, scope);
        if (source.kind === 'any' || source.kind === 'none') values.push(source);
        else {
          const members = membersOf(source).map(entryTypesOf);
          keys.push(...members.map(({ key }) => key));
          values.push(...members.map(({ value }) => value));
          for (const [name, type] of fieldsOf(source)) fields.set(name, type);
        }
      }
    }
    return { kind: 'dict', key: join(keys), value: join(values), fields };
  });
}

/** The types of the keys and values of a dict or an instance. */
export function entryTypesOf(type: Type): DictType {
  if (type.kind === 'schema') return dictOf(STR, membersOfSchema(type.declaration).value);
  return type.kind === 'dict' ? type : dictOf(ANY, ANY);
}

function fieldsOf(type: Type): Iterable<readonly [string, Type]> {
  return type.kind === 'dict' ? (type.fields ?? []) : [];
}

/** The entries under an `if` count as a dict that is spread. */
function typeOfSpread(entry: Entry & { kind: 'if' | 'spread' }, scope: TypeScope): Type {
  const source = typeOf(entry.kind === 'if' ? entry.test : entry.value, scope);
  const sides = entry.kind === 'if' ? [entry.whenTrue, entry.whenFalse].filter((side) => side.length > 0) : undefined;
  const spread = sides ? join(sides.map((side) => typeOfConfig(side, scope))) : source;
  if (!isAll(spread, 'dict', 'schema', 'none', 'any')) {
    const reason = `only dict and schema can be used ** unpack, got '${describeType(spread)}'`;
    throw new KclError('CompileError', reason, entry.at);
  }
  checkFields(spread, scope.expected, entry.at);
  return spread;
}

function checkFields(source: Type, holder: Type, at: Place): void {
  if (holder.kind === 'any') return;
  for (const [name, type] of fieldsOf(source)) {
    requireKey(holder, name, at);
    const expected = expectedUnder(holder, name);
    requireAssignable(type, expected, at);
    checkFields(type, expected, at);
  }
}

function typeOfEntry({ name, index, operator, value, at }: NamedEntry, scope: TypeScope): Type {
  const holder = index === undefined ? scope.expected : ANY;
  requireKey(holder, name, at);
  const type = requireType(value, expectedUnder(holder, name), scope);
  if (operator !== '+=' || type.kind === 'list' || type.kind === 'any') return type;
  throw new KclError('IllegalAttributeError', `only list type can in inserted, got '${describeType(type)}'`, at);
}

/** What a key must hold or, without a name, what the items of a list must be. */
export function expectedUnder(holder: Type, name = ''): Type {
  if (holder.kind === 'list') return holder.item;
  const choices = membersOf(holder).flatMap((member) => {
    if (member.kind !== 'schema') return member.kind === 'dict' ? [member.value] : [];
    const { types, isOpen, value } = membersOfSchema(member.declaration);
    return types.get(name) ?? (isOpen ? value : []);
  });
  return holder.kind === 'union' ? join(choices) : (choices[0] ?? ANY);
}

function requireKey(holder: Type, name: string, at: Place): void {
  const configs = membersOf(holder).filter((member) => member.kind === 'schema' || member.kind === 'dict');
  const admits = (config: (typeof configs)[number]): boolean => {
    if (config.kind === 'dict') return true;
    const { types, isOpen, key } = membersOfSchema(config.declaration);
    return (isOpen || types.has(name)) && isSubtype({ kind: 'str', literal: name }, key);
  };
  if (configs.length === 0 || configs.some(admits)) return;
  throw new KclError('CompileError', `Cannot add member '${name}' to schema '${describeType(holder)}'`, at);
}

export function checkKey(key: Expression, scope: TypeScope): Type {
  const type = typeExpecting(key, ANY, scope);
  if (isAll(type, 'str', 'any')) return type;
  throw new KclError('IllegalAttributeError', `A attribute must be string type, got '${describeType(type)}'`, key.at);
}

import { KclError } from '../errors.ts';
import {
  type DictComprehension,
  dottedNames,
  type ListComprehension,
  type Loop,
  type Quantifier,
} from '../syntax/ast.ts';
import { checkKey, entryTypesOf, expectedUnder } from './collections.ts';
import { typeExpecting, typeOf } from './expressions.ts';
import { isIterable } from './operators.ts';
import { join, widen } from './relations.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, BOOL, describeType, dictOf, INT, listOf, membersOf, STR, type Type } from './types.ts';

export function typeOfListComprehension({ loops, item }: ListComprehension, outer: TypeScope): Type {
  return outer.within((scope) => {
    scope.expected = expectedUnder(scope.expected);
    for (const loop of loops) enterLoop(loop, scope);
    return listOf(typeOf(item, scope));
  });
}

export function typeOfDictComprehension({ loops, key, value }: DictComprehension, outer: TypeScope): Type {
  return outer.within((scope) => {
    for (const loop of loops) enterLoop(loop, scope);
    // KCL takes a key that is a variable for an attribute of that name.
    const expected = dottedNames(key)?.reduce((holder, name) => expectedUnder(holder, name), scope.expected) ?? ANY;
    return dictOf(checkKey(key, scope), typeExpecting(value, expected, scope));
  });
}

export function typeOfQuantifier({ operator, loop, body }: Quantifier, outer: TypeScope): Type {
  return outer.within((scope) => {
    const collection = enterLoop(loop, scope);
    const item = typeOf(body, scope);
    if (operator === 'map') return listOf(item);
    return operator === 'filter' ? collection : BOOL;
  });
}

/** Declares the loop's variables, and gives the type of what it runs over. */
function enterLoop({ variables, over, condition }: Loop, scope: TypeScope): Type {
  const collection = typeOf(over, scope);
  const choices = membersOf(collection).map((member) => {
    if (isIterable(member)) return typesOfVariables(member, variables.length);
    throw new KclError('CompileError', `'${describeType(member)}' object is not iterable`, over.at);
  });
  for (const [position, name] of variables.entries()) {
    scope.types.set(name, widen(join(choices.map((types) => types[position] ?? ANY))));
    scope.loopVariables.add(name);
  }
  if (condition) typeOf(condition, scope);
  return collection;
}

function typesOfVariables(collection: Type, count: number): readonly Type[] {
  if (collection.kind === 'list') return [INT, collection.item].slice(-count);
  if (collection.kind === 'str') return [INT, STR].slice(-count);
  const { key, value } = entryTypesOf(collection);
  return [key, value];
}

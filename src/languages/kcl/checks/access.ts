import { KclError } from '../errors.ts';
import { systemMember } from '../library/modules.ts';
import { dottedNames, type Index, type Member, type Slice } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { requireType, typeOf } from './expressions.ts';
import { membersOfSchema } from './members.ts';
import { isAll } from './operators.ts';
import { NOT_IN_LEGACY, typeOfStringMethod, typeOfSystemMember } from './signatures.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, describeType, INT, STR, type Type } from './types.ts';

export function typeOfMember(node: Member, scope: TypeScope): Type {
  const { object, name, at } = node;
  const alias = object.kind === 'name' ? object.name : '';
  const imported = scope.owner.imports.get(alias);
  if (!imported) {
    const type = typeOfAttribute(typeOf(object, scope), name, at);
    // After `"{}".format(…)`, KCL takes a variable named `format` for that method.
    if (type.kind === 'function' && !dottedNames(node) && scope.types.has(name)) scope.types.set(name, type);
    return type;
  }
  if (!scope.isTopLevel(alias)) return ANY;
  if (imported.kind === 'package' && imported.declarations.has(name)) return imported.variableTypes.get(name) ?? ANY;
  if (imported.kind === 'system' && systemMember(imported.name, name) !== undefined) {
    const isTooNew = at.source.isLegacy && NOT_IN_LEGACY.has(`${imported.name}.${name}`);
    if (!isTooNew) return typeOfSystemMember(imported.name, name);
  }
  return refuseAttribute(name, `module '${alias}'`, at);
}

function typeOfAttribute(object: Type, name: string, at: Place): Type {
  if (object.kind === 'any' || object.kind === 'union') return ANY;
  if (object.kind === 'str') return typeOfStringMethod(name) ?? refuseAttribute(name, `'${describeType(object)}'`, at);
  if (object.kind === 'dict') return object.fields?.get(name) ?? object.value;
  const members = object.kind === 'schema' ? membersOfSchema(object.declaration) : undefined;
  if (members?.isOpen || members?.types.has(name)) return members.types.get(name) ?? ANY;
  return refuseAttribute(name, `'${describeType(object)}'`, at);
}

function refuseAttribute(name: string, holder: string, at: Place): never {
  throw new KclError('TypeError', `attribute '${name}' not found in ${holder}`, at);
}

export function typeOfIndex(node: Index, scope: TypeScope): Type {
  const object = typeOf(node.object, scope);
  // KCL does not look at the index of a value whose type it does not know, so even a name there may be undefined.
  if (object.kind === 'any') return ANY;
  if (object.kind === 'list' || object.kind === 'str') {
    requireType(node.index, INT, scope);
    return object.kind === 'list' ? object.item : STR;
  }
  if (object.kind !== 'dict' && object.kind !== 'schema') return refuseSubscript(object, node.at);
  const key = typeOf(node.index, scope);
  if (key.kind === 'str' && typeof key.literal === 'string') return typeOfAttribute(object, key.literal, node.at);
  if (isAll(key, 'str', 'none', 'any'))
    return object.kind === 'dict' ? object.value : membersOfSchema(object.declaration).value;
  throw new KclError('CompileError', `invalid dict/schema key type: '${describeType(key)}'`, node.index.at);
}

export function typeOfSlice(node: Slice, scope: TypeScope): Type {
  const object = typeOf(node.object, scope);
  if (object.kind === 'any') return ANY;
  if (object.kind !== 'list' && object.kind !== 'str') return refuseSubscript(object, node.at);
  for (const bound of node.bounds) if (bound) requireType(bound, INT, scope);
  return object.kind === 'list' ? object : STR;
}

function refuseSubscript(object: Type, at: Place): never {
  throw new KclError('CompileError', `'${describeType(object)}' object is not subscriptable`, at);
}

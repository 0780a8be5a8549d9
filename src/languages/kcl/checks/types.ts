import { KclError } from '../errors.ts';
import type { Constant, TypeNode } from '../syntax/ast.ts';
import type { AliasDeclaration, Declaration, Package, SchemaDeclaration } from './packages.ts';

type Primitive = 'bool' | 'int' | 'float' | 'str';

export interface ParameterType {
  readonly name: string;
  readonly type: Type;
  readonly optional: boolean;
}

export interface DictType {
  readonly kind: 'dict';
  readonly key: Type;
  readonly value: Type;
  /** The keys that a literal spells out. Any other key is taken to hold a `value`. */
  readonly fields?: ReadonlyMap<string, Type>;
}

export interface FunctionType {
  readonly kind: 'function';
  readonly parameters: readonly ParameterType[];
  readonly result: Type;
  /** Whether it takes any further arguments too. */
  readonly isVariadic?: boolean;
}

/** A type with its names resolved. The checker infers these, and the runtime holds values to those that are written. */
export type Type =
  | { readonly kind: 'any' }
  | { readonly kind: 'none' }
  | { readonly kind: Primitive; readonly literal?: boolean | number | bigint | string }
  | { readonly kind: 'unit'; readonly literal?: string }
  | { readonly kind: 'list'; readonly item: Type }
  | DictType
  | { readonly kind: 'union'; readonly members: readonly Type[] }
  | { readonly kind: 'schema'; readonly declaration: SchemaDeclaration }
  | FunctionType;

export const ANY: Type = { kind: 'any' };
export const BOOL: Type = { kind: 'bool' };
export const INT: Type = { kind: 'int' };
export const FLOAT: Type = { kind: 'float' };
export const STR: Type = { kind: 'str' };

export const listOf = (item: Type): Type => ({ kind: 'list', item });
export const dictOf = (key: Type, value: Type): DictType => ({ kind: 'dict', key, value });

export const BUILTIN_TYPES: ReadonlyMap<string, Type> = new Map(
  [ANY, BOOL, INT, FLOAT, STR].map((type) => [type.kind, type]),
);

/** `aliases` holds those being expanded, to stop one that names itself. */
export function resolveType(node: TypeNode | undefined, owner: Package, aliases: AliasDeclaration[] = []): Type {
  const resolve = (inner: TypeNode | undefined): Type => resolveType(inner, owner, aliases);
  switch (node?.kind) {
    case undefined:
      return ANY;
    case 'literal':
      return typeOfConstant(node.constant);
    case 'list':
      return { kind: 'list', item: resolve(node.item) };
    case 'dict':
      return { kind: 'dict', key: resolve(node.key), value: resolve(node.value) };
    case 'union':
      return { kind: 'union', members: node.members.map(resolve).flatMap(membersOf) };
    case 'function': {
      const parameters = node.parameters.map((type) => ({ name: '', type: resolve(type), optional: false }));
      return { kind: 'function', parameters, result: resolve(node.result) };
    }
    case 'named':
      return resolveName(node, owner, aliases);
  }
}

function resolveName(node: TypeNode & { kind: 'named' }, owner: Package, aliases: AliasDeclaration[]): Type {
  const [first = '', second] = node.names;
  const builtin = BUILTIN_TYPES.get(first);
  if (builtin) return builtin;
  const imported = second === undefined ? undefined : owner.imports.get(first);
  if (imported?.kind === 'system' && imported.name === 'units' && second === 'NumberMultiplier')
    return { kind: 'unit' };
  const declaration =
    imported?.kind === 'package' ? imported.declarations.get(second ?? '') : owner.declarations.get(first);
  if (declaration) return typeDeclaredBy(declaration, aliases);
  if (imported) throw new KclError('TypeError', `attribute '${second}' not found in '${first}'`, node.at);
  // These two are functions, and as types they stand for a function like them, which no list or dict is.
  if (first === 'list' || first === 'dict') {
    const result = first === 'list' ? listOf(ANY) : dictOf(ANY, ANY);
    return { kind: 'function', parameters: [{ name: 'x', type: ANY, optional: true }], result };
  }
  throw new KclError('CompileError', `name '${first}' is not defined`, node.at);
}

export function typeDeclaredBy(declaration: Declaration, aliases: AliasDeclaration[] = []): Type {
  if (declaration.kind === 'schema') return { kind: 'schema', declaration };
  if (declaration.kind === 'variable' || aliases.includes(declaration)) return ANY;
  return resolveType(declaration.node.type, declaration.module.owner, [...aliases, declaration]);
}

export function typeOfConstant(constant: Constant): Type {
  if (constant.kind === 'float') return { kind: 'float', literal: constant.value };
  if (constant.kind === 'unit') return { kind: 'unit', literal: `${constant.count}${constant.suffix}` };
  const literal = constant.value;
  if (literal === null || literal === undefined) return { kind: 'none' };
  if (typeof literal === 'string') return { kind: 'str', literal };
  return { kind: typeof literal === 'boolean' ? 'bool' : 'int', literal };
}

export function membersOf(type: Type): readonly Type[] {
  return type.kind === 'union' ? type.members : [type];
}

export function describeType(type: Type): string {
  switch (type.kind) {
    case 'any':
      return 'any';
    case 'none':
      return 'None';
    case 'unit':
      return type.literal === undefined ? 'number_multiplier' : `number_multiplier(${type.literal})`;
    case 'list':
      return `[${describeType(type.item)}]`;
    case 'dict':
      return `{${describeType(type.key)}:${describeType(type.value)}}`;
    case 'union':
      return type.members.map(describeType).join(' | ');
    case 'schema':
      return type.declaration.node.name;
    case 'function': {
      const parameters = type.parameters.map((parameter) => describeType(parameter.type));
      return `(${parameters.join(', ')}) -> ${describeType(type.result)}`;
    }
    case 'bool':
      return type.literal === undefined ? 'bool' : `bool(${type.literal ? 'True' : 'False'})`;
    default:
      return type.literal === undefined ? type.kind : `${type.kind}(${type.literal})`;
  }
}

import { KclError } from '../errors.ts';
import {
  type Arguments,
  type Call,
  dottedNames,
  type Instantiation,
  type Lambda,
  type Parameter,
} from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { typeOfConfig } from './collections.ts';
import { requireType, typeExpecting, typeOf } from './expressions.ts';
import { typeOfOperation } from './operators.ts';
import type { Package, SchemaDeclaration } from './packages.ts';
import { requireAssignable } from './relations.ts';
import { checkStatements } from './statements.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, describeType, type FunctionType, type ParameterType, resolveType, type Type } from './types.ts';

export function parameterTypes(parameters: readonly Parameter[], owner: Package): ParameterType[] {
  return parameters.map(({ name, type, fallback }) => ({
    name,
    type: resolveType(type, owner),
    optional: fallback !== undefined,
  }));
}

export function typeOfCall(node: Call, scope: TypeScope): Type {
  const schema = scope.schemaNamedBy(node.callee);
  if (schema) return checkSchemaArguments(schema, node, scope);
  const callee = typeOf(node.callee, scope);
  const name = dottedNames(node.callee)?.join('.') ?? 'the function';
  if (callee.kind === 'function') {
    checkArguments(name, callee, node.arguments, node.at, scope);
    return callee.result;
  }
  if (callee.kind !== 'any')
    throw new KclError('CompileError', `'${describeType(callee)}' object is not callable`, node.at);
  for (const argument of node.arguments.positional) typeOf(argument, scope);
  return ANY;
}

export function typeOfInstantiation(node: Instantiation, scope: TypeScope): Type {
  const schema = scope.schemaNamedBy(node.schema);
  const type = schema ? checkSchemaArguments(schema, node, scope) : typeOf(node.schema, scope);
  // KCL does not look into the entries where it does not know what they are for.
  if (type.kind === 'any') return ANY;
  if (type.kind !== 'schema' && type.kind !== 'dict') {
    throw new KclError('CompileError', `Invalid schema type '${describeType(type)}'`, node.at);
  }
  const config = scope.expecting(type, () => typeOfConfig(node.config.entries, scope));
  return type.kind === 'schema' ? type : typeOfOperation('|', type, config, node.at);
}

function checkSchemaArguments(declaration: SchemaDeclaration, site: Call | Instantiation, scope: TypeScope): Type {
  const { node, module } = declaration;
  const parameters = parameterTypes(node.parameters, module.owner);
  const asCalled =
    node.role === 'rule' ? parameters.map((parameter) => ({ ...parameter, optional: true })) : parameters;
  checkArguments(node.name, { parameters: asCalled }, site.arguments, site.at, scope);
  return { kind: 'schema', declaration };
}

function checkArguments(
  callee: string,
  { parameters, isVariadic }: Pick<FunctionType, 'parameters' | 'isVariadic'>,
  { positional, keywords }: Arguments,
  at: Place,
  scope: TypeScope,
): void {
  if (isVariadic) {
    for (const argument of positional) typeOf(argument, scope);
    return;
  }
  const count = (number: number): string => `${number} positional argument${number > 1 ? 's' : ''}`;
  if (positional.length > parameters.length) {
    throw new KclError(
      'CompileError',
      `"${callee}" takes ${count(parameters.length)} but ${positional.length} were given`,
      at,
    );
  }
  for (const [position, argument] of positional.entries())
    requireType(argument, parameters[position]?.type ?? ANY, scope);
  let found = positional.length;
  for (const keyword of keywords) {
    const parameter = parameters.find(({ name }) => name === keyword.name);
    if (!parameter) {
      throw new KclError(
        'CompileError',
        `"${callee}" got an unexpected keyword argument '${keyword.name}'`,
        keyword.at,
      );
    }
    requireType(keyword.value, parameter.type, scope);
    if (!parameter.optional) found++;
  }
  const required = parameters.filter(({ optional }) => !optional).length;
  if (found < required) throw new KclError('CompileError', `expected ${count(required)}, found ${found}`, at);
}

export function typeOfLambda(node: Lambda, outer: TypeScope): Type {
  const parameters = parameterTypes(node.parameters, outer.owner);
  for (const { fallback } of node.parameters) if (fallback) typeOf(fallback, outer);
  const declared = resolveType(node.result, outer.owner);
  const last = node.body.at(-1);
  if (last && !['expression', 'assign', 'update', 'assert'].includes(last.kind)) {
    throw new KclError(
      'CompileError',
      'The last statement of the lambda body must be a expression e.g., x, 1, etc.',
      last.at,
    );
  }
  const actual = outer.within((scope) => {
    for (const { name, type } of parameters) scope.types.set(name, type);
    if (last?.kind !== 'expression') return checkStatements(node.body, scope);
    checkStatements(node.body.slice(0, -1), scope);
    return typeExpecting(last.value, declared, scope);
  });
  requireAssignable(actual, declared, last?.at ?? node.at);
  return { kind: 'function', parameters, result: node.result ? declared : actual };
}

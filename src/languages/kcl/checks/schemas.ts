import { type ErrorClass, KclError } from '../errors.ts';
import type { Attribute, Decorator, IndexSignature, SchemaStatement } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { parameterTypes } from './calls.ts';
import { relativesOf } from './hierarchy.ts';
import { membersOfSchema } from './members.ts';
import type { SchemaDeclaration } from './packages.ts';
import { isAssignable, isSubtype } from './relations.ts';
import { checkAssertion, checkDefault, checkStatements } from './statements.ts';
import type { TypeScope } from './type-scope.ts';
import { describeType, resolveType, STR, type Type } from './types.ts';

export function checkSchema(declaration: SchemaDeclaration, outer: TypeScope): void {
  const { node } = declaration;
  const attributes = node.body.filter((statement) => statement.kind === 'attribute');
  checkHeader(node, attributes);
  checkRedeclarations(declaration, attributes);
  outer.within((scope) => {
    for (const { name, type } of parameterTypes(node.parameters, scope.owner)) scope.types.set(name, type);
    if (node.indexSignature) checkIndexSignature(node.indexSignature, attributes, scope);
    checkStatements(node.body, scope);
    for (const check of node.checks) checkAssertion(check, scope);
  }, declaration);
}

function refuse(errorClass: ErrorClass, reason: string, { at }: { readonly at: Place }): never {
  throw new KclError(errorClass, reason, at);
}

function checkHeader(node: SchemaStatement, attributes: readonly Attribute[]): void {
  if (node.role === 'protocol' && !node.name.endsWith('Protocol')) {
    refuse('CompileError', "schema protocol name must end with 'Protocol'", node);
  }
  if (node.protocol && node.role !== 'mixin' && node.role !== 'rule') {
    refuse('IllegalInheritError', 'only schema mixin can inherit from protocol', node.protocol);
  }
  for (const mixin of node.mixins) {
    const name = mixin.kind === 'named' ? mixin.names.join('.') : '';
    if (!name.endsWith('Mixin'))
      refuse('NameError', `a valid mixin name should end with 'Mixin', got '${name}'`, mixin);
  }
  for (const parameter of node.parameters) {
    if (!attributes.some(({ name }) => name === parameter.name)) continue;
    refuse(
      'CompileError',
      `Unexpected parameter name '${parameter.name}' with the same name as the schema attribute`,
      parameter,
    );
  }
  const decorators: Decorator[] = [...node.decorators, ...attributes.flatMap((attribute) => attribute.decorators)];
  const unknown = decorators.find(({ name }) => name !== 'deprecated' && name !== 'info');
  if (unknown) refuse('CompileError', `UnKnown decorator ${unknown.name}`, unknown);
}

/** An attribute that is declared again may only be narrowed. */
function checkRedeclarations(declaration: SchemaDeclaration, attributes: readonly Attribute[]): void {
  const [parent] = relativesOf(declaration).parents;
  const inherited = parent && membersOfSchema(parent);
  const firstTypes = new Map<string, Type>();
  for (const attribute of attributes) {
    const { name } = attribute;
    const type = resolveType(attribute.type, declaration.module.owner);
    const earlier = firstTypes.get(name) ?? inherited?.types.get(name) ?? type;
    if (!firstTypes.has(name)) firstTypes.set(name, type);
    if (!isAssignable(type, earlier)) {
      const change = `from ${describeType(earlier)} to ${describeType(type)}`;
      refuse('TypeError', `can't change schema field type of '${name}' ${change}`, attribute);
    }
    if (attribute.optional && parent && isRequiredThroughout(parent, name)) {
      refuse('TypeError', `can't change the required schema attribute of '${name}' to optional`, attribute);
    }
  }
}

/** The eldest declaration decides. */
function isRequiredThroughout(declaration: SchemaDeclaration, name: string): boolean {
  const [parent] = relativesOf(declaration).parents;
  if (parent && membersOfSchema(parent).declared.has(name)) return isRequiredThroughout(parent, name);
  return membersOfSchema(declaration).declared.get(name)?.optional === false;
}

function checkIndexSignature(signature: IndexSignature, attributes: readonly Attribute[], scope: TypeScope): void {
  const { keyName, othersOnly, fallback } = signature;
  const key = resolveType(signature.key, scope.owner);
  const value = resolveType(signature.value, scope.owner);
  if (!isSubtype(key, STR))
    refuse('IndexSignatureError', `invalid index signature key type: '${describeType(key)}'`, signature);
  for (const attribute of attributes) {
    const type = resolveType(attribute.type, scope.owner);
    if (attribute.name === keyName) {
      const reason = `index signature attribute name '${keyName}' cannot have the same name as schema attributes`;
      refuse('IndexSignatureError', reason, signature);
    }
    if (!othersOnly && !isAssignable(type, value)) {
      const subject = `the type '${describeType(type)}' of schema attribute '${attribute.name}'`;
      refuse('IndexSignatureError', `${subject} does not meet the index signature definition`, attribute);
    }
  }
  if (keyName !== undefined) scope.types.set(keyName, key);
  if (fallback) checkDefault(fallback, value, scope);
}

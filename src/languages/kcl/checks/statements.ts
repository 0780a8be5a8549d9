import { KclError, KclUnsupportedError } from '../errors.ts';
import type { Assertion, Assignment, Expression, Statement, Target, Update } from '../syntax/ast.ts';
import { requireType, typeExpecting, typeOf } from './expressions.ts';
import { membersOfSchema } from './members.ts';
import { typeOfOperation } from './operators.ts';
import { requireAssignable, widen } from './relations.ts';
import { checkSchema } from './schemas.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, BUILTIN_TYPES, resolveType, STR, type Type } from './types.ts';

/** Gives the type of the last statement. */
export function checkStatements(statements: readonly Statement[], scope: TypeScope): Type {
  return statements.map((statement) => checkStatement(statement, scope)).at(-1) ?? ANY;
}

function checkStatement(statement: Statement, scope: TypeScope): Type {
  switch (statement.kind) {
    case 'expression':
      return typeOf(statement.value, scope);
    case 'assign':
      return statement.targets.map((target) => checkAssignment(statement, target, scope)).at(-1) ?? ANY;
    case 'update':
      return checkUpdate(statement, scope);
    case 'unify':
      typeOf(statement.value, scope);
      if (scope.parent) scope.types.set(statement.name, ANY);
      break;
    case 'assert':
      checkAssertion(statement, scope);
      break;
    case 'if':
      typeOf(statement.test, scope);
      checkStatements([...statement.whenTrue, ...statement.whenFalse], scope);
      break;
    case 'attribute':
      if (statement.value) {
        checkDefault(statement.value, statement.merges ? ANY : resolveType(statement.type, scope.owner), scope);
      }
      break;
    default:
      checkDeclaration(statement, scope);
  }
  return ANY;
}

function checkDeclaration(statement: Statement & { kind: 'import' | 'alias' | 'schema' }, scope: TypeScope): void {
  if (scope.parent) {
    throw new KclUnsupportedError('imports, types and schemas are supported only at the top level', statement.at);
  }
  if (statement.kind === 'import') return;
  if (BUILTIN_TYPES.has(statement.name)) {
    throw new KclError('CompileError', `'${statement.name}' cannot be the same as the built-in types`, statement.at);
  }
  const declaration = scope.owner.declarations.get(statement.name);
  if (statement.kind === 'alias') resolveType(statement.type, scope.owner);
  else if (declaration?.kind === 'schema') checkSchema(declaration, scope);
}

/** KCL looks at the keys of a default only if the attribute is itself a schema. */
export function checkDefault(value: Expression, type: Type, scope: TypeScope): void {
  scope.loopVariables.clear();
  requireAssignable(typeExpecting(value, type.kind === 'schema' ? type : ANY, scope), type, value.at);
}

export function checkAssertion({ test, guard, message }: Assertion, scope: TypeScope): void {
  typeOf(test, scope);
  if (guard) typeOf(guard, scope);
  if (message) requireType(message, STR, scope);
}

/** A variable keeps the type that it was declared with, or else that of the first value whose type is known. */
function checkAssignment({ type, value }: Assignment, target: Target, scope: TypeScope): Type {
  if (target.path.length > 0) {
    const actual = typeOf(value, scope);
    requireAssignable(actual, typeOfTarget(target, scope), value.at);
    return actual;
  }
  const { name } = target;
  const declared = type && resolveType(type, scope.owner);
  if (scope.schema) {
    // Directly in a schema's body the name is an attribute. In a lambda there, KCL confuses the two.
    const isAttribute = scope.parent?.parent === undefined;
    if (!isAttribute) scope.types.set(name, ANY);
    const ofAttribute = isAttribute ? membersOfSchema(scope.schema).types.get(name) : undefined;
    return requireType(value, declared ?? ofAttribute ?? ANY, scope);
  }
  const earlier = scope.types.get(name) ?? ANY;
  scope.types.set(name, earlier);
  const holdsEntries = ['schema', 'list', 'dict', 'union'].includes(earlier.kind);
  const actual = typeExpecting(value, holdsEntries ? earlier : scope.expected, scope);
  if (earlier.kind === 'any') scope.types.set(name, declared ?? widen(actual));
  requireAssignable(actual, earlier.kind === 'any' ? (declared ?? ANY) : earlier, value.at);
  return actual;
}

function checkUpdate({ target, operator, value, at }: Update, scope: TypeScope): Type {
  const current = typeOfTarget(target, scope);
  const updated = typeOfOperation(operator, current, typeOf(value, scope), at);
  const makesLocal = scope.parent && !scope.schema && target.path.length === 0 && !scope.types.has(target.name);
  if (makesLocal) scope.types.set(target.name, ANY);
  else requireAssignable(updated, current, at);
  return updated;
}

function typeOfTarget({ name, expression }: Target, scope: TypeScope): Type {
  if (scope.owner.imports.has(name) && scope.isTopLevel(name)) {
    throw new KclError('CompileError', 'only schema and dict object can be updated attribute', expression.at);
  }
  return typeOf(expression, scope);
}

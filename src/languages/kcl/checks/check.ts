import { KclError, placed } from '../errors.ts';
import { flatten, namesSetBy, type Statement, type Unification } from '../syntax/ast.ts';
import type { Package } from './packages.ts';
import { isAssignable } from './relations.ts';
import { checkStatements } from './statements.ts';
import { TypeScope } from './type-scope.ts';
import { ANY, describeType, resolveType, type Type } from './types.ts';

/**
 * Refuses what KCL refuses before it runs anything, even in code that never would run. The packages that this one
 * imports must have been checked.
 */
export function checkPackage(owner: Package): void {
  const statements = owner.modules.flatMap((module) => module.statements);
  checkImmutability(flatten(statements), owner);
  declareVariables(flatten(statements), owner);
  const scope = new TypeScope(owner);
  for (const statement of statements) {
    try {
      checkStatements([statement], scope);
    } catch (error) {
      throw placed(error, statement.at);
    }
  }
}

/** A top-level name without a leading `_` is assigned once. Even the two sides of an `if` cannot both assign it. */
function checkImmutability(statements: readonly Statement[], owner: Package): void {
  const assigned = new Set<string>();
  for (const statement of statements) {
    const extendsInstance =
      statement.kind === 'unify' || (statement.kind === 'update' && statement.value.kind === 'instantiation');
    for (const name of namesSetBy(statement)) {
      const isTaken =
        assigned.has(name) || owner.imports.has(name) || owner.declarations.get(name)?.kind !== 'variable';
      if (isTaken && !extendsInstance && !name.startsWith('_')) {
        const reason = `Can not change the value of '${name}', because it was declared immutable`;
        throw new KclError(
          'ImmutableError',
          `${reason}: change the name to '_${name}' to make it mutable`,
          statement.at,
        );
      }
      assigned.add(name);
    }
  }
}

function typeOfUnified({ value }: Unification, owner: Package): Type {
  const declaration = new TypeScope(owner).schemaNamedBy(value.schema);
  return declaration ? { kind: 'schema', declaration } : ANY;
}

/** A written type holds from the start of the package. Of several, each may only narrow the one before. */
function declareVariables(statements: readonly Statement[], owner: Package): void {
  const { variableTypes } = owner;
  for (const statement of statements) {
    const written = statement.kind === 'assign' ? statement.type : undefined;
    if (!written && statement.kind !== 'unify') continue;
    for (const name of namesSetBy(statement)) {
      const type = statement.kind === 'unify' ? typeOfUnified(statement, owner) : resolveType(written, owner);
      const earlier = variableTypes.get(name);
      if (written && earlier && !isAssignable(type, earlier)) {
        const change = `from ${describeType(earlier)} to ${describeType(type)}`;
        throw new KclError('TypeError', `can not change the type of '${name}' ${change}`, statement.at);
      }
      variableTypes.set(name, type);
      if (type.kind === 'schema') owner.writtenSchemas.set(name, type.declaration);
    }
  }
}

import { KclError } from '../errors.ts';
import type { Expression } from '../syntax/ast.ts';
import { typeOfIndex, typeOfMember, typeOfSlice } from './access.ts';
import { typeOfCall, typeOfInstantiation, typeOfLambda } from './calls.ts';
import { typeOfConfig, typeOfList } from './collections.ts';
import { typeOfDictComprehension, typeOfListComprehension, typeOfQuantifier } from './loops.ts';
import { asOperand, checkComparison, typeOfOperation, typeOfUnary } from './operators.ts';
import { isAssignable, join, requireAssignable, widen } from './relations.ts';
import type { TypeScope } from './type-scope.ts';
import { ANY, BOOL, describeType, resolveType, STR, type Type, typeOfConstant } from './types.ts';

/** Checks an expression and gives its type. */
export function typeOf(node: Expression, scope: TypeScope): Type {
  switch (node.kind) {
    case 'constant':
    case 'float':
    case 'unit':
      return typeOfConstant(node);
    case 'template':
      for (const part of node.parts) if (typeof part !== 'string') typeOf(part.value, scope);
      return STR;
    case 'name':
      return scope.typeOf(node);
    case 'member':
      return typeOfMember(node, scope);
    case 'index':
      return typeOfIndex(node, scope);
    case 'slice':
      return typeOfSlice(node, scope);
    case 'call':
      return typeOfCall(node, scope);
    case 'unary':
      return typeOfUnary(node.operator, typeOf(node.operand, scope), node.at);
    case 'binary':
      return typeOfOperation(node.operator, typeOf(node.left, scope), typeOf(node.right, scope), node.at);
    case 'logical': {
      const sides = [typeOf(node.left, scope), typeOf(node.right, scope)].map(asOperand);
      if (sides.some(({ kind }) => kind === 'any')) return ANY;
      return node.operator === 'and' ? BOOL : join(sides);
    }
    case 'comparison': {
      const first = typeOf(node.first, scope);
      const [second = ANY] = node.rest.map(({ operand }) => typeOf(operand, scope));
      checkComparison(node.rest[0]?.operator ?? '==', first, second, node.at);
      return BOOL;
    }
    case 'cast':
      return typeOfCast(node, scope);
    case 'conditional':
      typeOf(node.test, scope);
      return join([typeOf(node.whenTrue, scope), typeOf(node.whenFalse, scope)]);
    case 'list':
      return typeOfList(node.items, scope);
    case 'config':
      return typeOfConfig(node.entries, scope);
    case 'listComprehension':
      return typeOfListComprehension(node, scope);
    case 'dictComprehension':
      return typeOfDictComprehension(node, scope);
    case 'quantifier':
      return typeOfQuantifier(node, scope);
    case 'lambda':
      return typeOfLambda(node, scope);
    case 'instantiation':
      return typeOfInstantiation(node, scope);
  }
}

export function typeExpecting(node: Expression, expected: Type, scope: TypeScope): Type {
  return scope.expecting(expected, () => typeOf(node, scope));
}

export function requireType(node: Expression, expected: Type, scope: TypeScope): Type {
  const actual = typeExpecting(node, expected, scope);
  requireAssignable(actual, expected, node.at);
  return actual;
}

function typeOfCast(node: Expression & { kind: 'cast' }, scope: TypeScope): Type {
  const from = typeOf(node.value, scope);
  const to = resolveType(node.type, scope.owner);
  if (from.kind === 'any') return ANY;
  if (isAssignable(to, widen(from))) return to;
  const conversion = `Conversion of type '${describeType(from)}' to type '${describeType(to)}'`;
  const reason = `${conversion} may be a mistake because neither type sufficiently overlaps with the other`;
  throw new KclError('TypeError', reason, node.at);
}

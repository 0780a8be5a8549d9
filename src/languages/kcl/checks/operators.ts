import { KclError } from '../errors.ts';
import type { ArithmeticOperator, ComparisonOperator, UnaryOperator } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { join, widen } from './relations.ts';
import { ANY, describeType, FLOAT, INT, membersOf, STR, type Type } from './types.ts';

/** Whether the type, or every member of a union, is of one of these kinds. */
export function isAll(type: Type, ...kinds: Type['kind'][]): boolean {
  return membersOf(type).every(({ kind }) => kinds.includes(kind));
}

/** An operator sees `"a" | "b"` as `str`. A union that stays one, such as `int | str`, suits few operators. */
export function asOperand(type: Type): Type {
  return type.kind === 'union' ? widen(type) : type;
}

function isNumber({ kind }: Type): boolean {
  return kind === 'int' || kind === 'float';
}

function isConfig({ kind }: Type): boolean {
  return kind === 'dict' || kind === 'schema';
}

export function isIterable(type: Type): boolean {
  return type.kind === 'str' || type.kind === 'list' || isConfig(type) || type.kind === 'any';
}

function refuse(operator: string, left: Type, right: Type, at: Place): never {
  const operands = `'${describeType(left)}' and '${describeType(right)}'`;
  throw new KclError('TypeError', `unsupported operand type(s) for ${operator}: ${operands}`, at);
}

export function typeOfOperation(operator: ArithmeticOperator, left: Type, right: Type, at: Place): Type {
  const [first, second] = [asOperand(left), asOperand(right)];
  if (first.kind === 'any' || second.kind === 'any') return ANY;
  const dividesByZero = ['/', '//', '%'].includes(operator) && 'literal' in right && right.literal === 0;
  if (dividesByZero) throw new KclError('TypeError', 'integer division or modulo by zero', at);
  return resultOf(operator, first, second) ?? refuse(operator, left, right, at);
}

/** To KCL's checker `/` on ints gives an int, and `%` always does. */
function resultOf(operator: ArithmeticOperator, left: Type, right: Type): Type | undefined {
  if (left.kind === 'int' && right.kind === 'int') return INT;
  if (['<<', '>>', '&', '^'].includes(operator)) return undefined;
  if (operator !== '|' && isNumber(left) && isNumber(right)) return operator === '%' ? INT : FLOAT;
  if ((operator === '+' || operator === '|') && left.kind === 'list' && right.kind === 'list') {
    return { kind: 'list', item: join([left.item, right.item]) };
  }
  if (operator === '+') return left.kind === 'str' && right.kind === 'str' ? STR : undefined;
  if (operator === '|') return unionOf(left, right);
  if (operator !== '*') return undefined;
  if (left.kind === 'int') return repetitionOf(right);
  return right.kind === 'int' ? repetitionOf(left) : undefined;
}

function repetitionOf(sequence: Type): Type | undefined {
  return isAll(sequence, 'int', 'float', 'str', 'list') ? sequence : undefined;
}

function unionOf(left: Type, right: Type): Type | undefined {
  if (left.kind === 'none' || right.kind === 'none') return left.kind === 'none' ? right : left;
  if (left.kind === 'schema') return isConfig(right) ? left : undefined;
  if (left.kind !== 'dict' || right.kind !== 'dict') return undefined;
  const fields = new Map([...(left.fields ?? []), ...(right.fields ?? [])]);
  return { kind: 'dict', key: join([left.key, right.key]), value: join([left.value, right.value]), fields };
}

/** The checker keeps the operand's type, so to it `not "text"` is a string. */
export function typeOfUnary(operator: UnaryOperator, written: Type, at: Place): Type {
  const operand = asOperand(written);
  if (operator === 'not' || operand.kind === 'any') return operand;
  if (operator === '~' ? operand.kind === 'int' || operand.kind === 'bool' : isNumber(operand)) return operand;
  throw new KclError('TypeError', `bad operand type for unary ${operator}: '${describeType(written)}'`, at);
}

/** Strings and lists can be ordered only where their type is not known in advance. */
export function checkComparison(operator: ComparisonOperator, left: Type, right: Type, at: Place): void {
  if (!canCompare(operator, asOperand(left), asOperand(right), at)) refuse(operator, left, right, at);
}

function canCompare(operator: ComparisonOperator, left: Type, right: Type, { source }: Place): boolean {
  if (left.kind === 'any' || right.kind === 'any') return true;
  const both = (test: (type: Type) => boolean): boolean => test(left) && test(right);
  if (operator === 'in' || operator === 'not in') return isIterable(right);
  if (both((type) => isAll(type, 'int', 'float', 'bool'))) return true;
  if (/[<>]/.test(operator)) return false;
  if (left.kind === 'none' || right.kind === 'none') return true;
  if (operator.startsWith('is')) return false;
  if (both((type) => isAll(type, 'int', 'float', 'bool', 'str'))) return true;
  return (both(isConfig) || both(({ kind }) => kind === 'list')) && !(source.isLegacy && operator === '!=');
}

import { UnsupportedError } from '../../../support/errors.ts';
import type { ParameterType } from '../../go/function.ts';
import { ANY, Boxed, Integer, typeOf, type Value, zeroOf } from '../../go/value.ts';
import type { Frame, Result } from '../runtime/frame.ts';
import type { Literal } from '../syntax/ast.ts';

/** How values and literals become the argument for a parameter of one Go type. */
interface Parameter {
  readonly accept: (frame: Frame, result: Result) => unknown;
  readonly acceptLiteral: (frame: Frame, literal: Literal) => unknown;
}

/** A literal's value where any type will do. */
export function naturalValue(frame: Frame, literal: Literal): Value {
  if (literal.kind === 'nil') return null;
  if (literal.kind !== 'number') return literal.value;
  return literal.value.natural ?? frame.fail(`${literal.spelling} overflows int`);
}

function refuse(frame: Frame, type: string, result: Result): never {
  if (result === undefined) return frame.fail(`invalid value; expected ${type}`);
  return frame.fail(`wrong type for value; expected ${type}; got ${result === null ? ANY : typeOf(result)}`);
}

/** `fromValue` and `fromLiteral` return nothing for what does not fit. `expected` is Go's word for a fitting literal. */
function scalar(
  type: string,
  expected: string,
  fromValue: (result: Result) => unknown,
  fromLiteral: (literal: Literal) => unknown,
): Parameter {
  return {
    accept: (frame, result) => fromValue(result) ?? refuse(frame, type, result),
    acceptLiteral(frame, literal) {
      if (literal.kind === 'nil') return frame.fail(`cannot assign nil to ${type}`);
      return fromLiteral(literal) ?? frame.fail(`expected ${expected}; found ${literal.spelling}`);
    },
  };
}

/** A type that has no literals. `nil` makes its nil value, if it has one. */
function composite(type: string, nil?: () => Value): Parameter {
  return {
    accept(frame, result) {
      if (result instanceof Boxed && (result.type === type || result.type === `*${type}`)) return result;
      return result === undefined && nil ? nil() : refuse(frame, type, result);
    },
    acceptLiteral(frame, literal) {
      if (literal.kind !== 'nil') return frame.fail(`can't handle ${literal.spelling} for arg of type ${type}`);
      return nil ? nil() : frame.fail(`cannot assign nil to ${type}`);
    },
  };
}

function collection(type: string): Parameter {
  return composite(type, () => zeroOf(type));
}

function integer(type: string, form: 'signed' | 'unsigned', convert: (value: bigint) => unknown): Parameter {
  return scalar(
    type,
    form === 'signed' ? 'integer' : 'unsigned integer',
    (result) => {
      if (typeof result === 'bigint') return type === 'int64' ? result : undefined;
      return result instanceof Integer && result.type === type ? convert(result.value) : undefined;
    },
    (literal) => {
      const value = literal.kind === 'number' ? literal.value[form] : undefined;
      return value === undefined ? undefined : convert(value);
    },
  );
}

function nilPointer(type: string): never {
  throw new UnsupportedError(`a nil ${type} cannot be given to a method`);
}

const parameters: Readonly<Partial<Record<ParameterType, Parameter>>> = {
  any: { accept: (_frame, result) => result ?? null, acceptLiteral: naturalValue },
  // Go's own functions take this type, and so can tell a nil from no value.
  'reflect.Value': {
    accept: (_frame, result) => result,
    acceptLiteral: (frame, literal) => naturalValue(frame, literal) ?? undefined,
  },
  string: scalar(
    'string',
    'string',
    (result) => (typeof result === 'string' ? result : undefined),
    (literal) => (literal.kind === 'string' ? literal.value : undefined),
  ),
  bool: scalar(
    'bool',
    'bool',
    (result) => (typeof result === 'boolean' ? result : undefined),
    (literal) => (literal.kind === 'bool' ? literal.value : undefined),
  ),
  float64: scalar(
    'float64',
    'float',
    (result) => (typeof result === 'number' ? result : undefined),
    (literal) => (literal.kind === 'number' ? literal.value.float : undefined),
  ),
  int: integer('int', 'signed', Number),
  int64: integer('int64', 'signed', (value) => value),
  uint32: integer('uint32', 'unsigned', (value) => Number(BigInt.asUintN(32, value))),
  'time.Duration': integer('time.Duration', 'signed', (value) => new Integer(value, 'int64', 'time.Duration')),
  'map[string]any': collection(`map[string]${ANY}`),
  '[]any': collection(`[]${ANY}`),
  '[]string': collection('[]string'),
};

export function parameterOf(type: ParameterType): Parameter {
  return parameters[type] ?? composite(type, type.startsWith('*') ? () => nilPointer(type) : undefined);
}

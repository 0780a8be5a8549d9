import { toText } from '../../languages/go/bytes.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { integerOf, typeOf, type Value } from '../../languages/go/value.ts';
import { own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { asFault, attempt, Fault } from '../fault.ts';
import type { Dialect } from './dialect.ts';
import type { TransformSpec } from './input.ts';
import { refuse } from './problem.ts';
import { convert } from './transform-convert.ts';
import { transformString } from './transform-string.ts';
import { checkMath } from './validate-transform.ts';
import { toValue, truncate } from './values.ts';

type Specs = Required<TransformSpec>;
type Pattern = Required<Specs['match']>['patterns'][number];

/** Is told what each transform is about to be given. */
export type OnTransform = (transform: TransformSpec, input: Value, at: Path) => void;

/** Runs the transforms of the patch at `at`, in order. */
export function applyTransforms(
  transforms: readonly TransformSpec[],
  input: Value,
  at: Path,
  dialect: Dialect,
  onTransform?: OnTransform,
): Value {
  let value = input;
  for (const [index, transform] of transforms.entries()) {
    const transformAt = [...at, 'transforms', index];
    onTransform?.(transform, value, transformAt);
    try {
      value = applyTransform(transform, value, transformAt, dialect);
    } catch (error) {
      throw asFault(error, transformAt, `transform at index ${index} returned error`);
    }
  }
  return value;
}

function applyTransform(transform: TransformSpec, input: Value, at: Path, dialect: Dialect): Value {
  const { type = '' } = transform;
  const resolve = <T>(
    spec: T | undefined,
    apply: (spec: T, input: Value, at: Path, dialect: Dialect) => Value,
  ): Value => {
    if (spec === undefined) throw new Fault(`given transform type ${type} requires configuration`, at);
    const specAt = [...at, type];
    return attempt(specAt, `${type} transform could not resolve`, () => apply(spec, input, specAt, dialect));
  };
  switch (type) {
    case 'math':
      return resolve(transform.math, calculate);
    case 'map':
      return resolve(transform.map, lookUp);
    case 'match':
      return resolve(transform.match, match);
    case 'string':
      return resolve(transform.string, transformString);
    case 'convert':
      return resolve(transform.convert, convert);
    default:
      throw new Fault(`transform type ${type} is not supported`, [...at, 'type']);
  }
}

function calculate(math: Specs['math'], input: Value, at: Path): Value {
  refuse(checkMath(math), at);
  const { type, multiply = 0, clampMin = 0, clampMax = 0 } = math;
  const number = typeof input === 'number' ? input : integerOf(input);
  if (number === undefined) {
    throw new Fault(`input is required to be a number for math transformer, got ${typeOf(input)}`, at);
  }
  if (type === 'Multiply') {
    return typeof number === 'number' ? number * multiply : BigInt.asIntN(64, number * BigInt(multiply));
  }
  // Only the whole part is compared, so 5.5 is within a maximum of 5.
  const whole = typeof number === 'number' ? truncate(number) : number;
  if (type === 'ClampMin') return whole < clampMin ? BigInt(clampMin) : input;
  return whole > clampMax ? BigInt(clampMax) : input;
}

function lookUp(pairs: Specs['map'], input: Value, at: Path): Value {
  if (typeof input !== 'string') throw new Fault(`type ${typeOf(input)} is not supported for map transform`, at);
  const key = toText(input);
  const found = own(pairs, key);
  if (found === undefined) throw new Fault(`key ${key} is not found in map`, at);
  if (found === null) {
    throw new Fault(`value for key ${key} is not valid JSON: unexpected end of JSON input`, [...at, key]);
  }
  return toValue(found);
}

export function firstMatch({ patterns = [] }: Specs['match'], input: Value, at: Path): Pattern | undefined {
  return patterns.find((pattern, index) => {
    const patternAt = [...at, 'patterns', index];
    return attempt(patternAt, `cannot match pattern at index ${index}`, () => matches(pattern, input, patternAt));
  });
}

function match(spec: Specs['match'], input: Value, at: Path): Value {
  const { fallbackTo, fallbackValue } = spec;
  const matched = firstMatch(spec, input, at);
  if (matched) return toValue(matched.result ?? null);
  if (fallbackTo !== 'Input') return toValue(fallbackValue ?? null);
  if (fallbackValue == null) return input;
  throw new Fault('cannot set both a fallback value and the fallback to input flag', [...at, 'fallbackValue']);
}

function matches(pattern: Pattern, input: Value, at: Path): boolean {
  const { type = '' } = pattern;
  if (type !== 'literal' && type !== 'regexp') throw new Fault(`unsupported pattern type '${type}'`, at);
  const operand = pattern[type];
  if (operand === undefined) throw new Fault(`${type} is required by type ${type}`, at);
  const regexp = type === 'regexp' ? attempt(at, 'cannot compile regexp', () => compileRegexp(operand)) : undefined;
  if (typeof input !== 'string') {
    throw new Fault(`unsupported input type '${regexp && input === null ? 'null' : typeOf(input)}'`, at);
  }
  return regexp ? regexp.test(toText(input)) : toText(input) === operand;
}

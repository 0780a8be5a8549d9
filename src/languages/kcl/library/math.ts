import { fail } from '../errors.ts';
import { Float, type Int, intOf, isInt, numberOf, truncate, typeName, type Value } from '../runtime/values.ts';
import { intArgument, type Members, native } from './native.ts';

export function math(): Members {
  return {
    ceil: ofNumber((number, given) => (isInt(given) ? given : truncate(Math.ceil(number)))),
    floor: ofNumber((number, given) => (isInt(given) ? given : truncate(Math.floor(number)))),
    factorial: ofNumber(factorial),
    isfinite: ofNumber(Number.isFinite),
    isinf: ofNumber((number) => Math.abs(number) === Number.POSITIVE_INFINITY),
    isnan: ofNumber(Number.isNaN),
    modf: ofNumber((number) => [new Float(number % 1), new Float(Math.trunc(number))]),
    exp: ofNumber((number) => new Float(Math.exp(number))),
    expm1: ofNumber((number) => new Float(Math.expm1(number))),
    sqrt: ofNumber((number) => new Float(Math.sqrt(number))),
    log10: ofNumber((number) => new Float(Math.log10(number))),
    // KCL adds the one twice.
    log1p: ofNumber((number) => new Float(Math.log1p(number + 1))),
    log2: ofNumber((number, given) => ofSameType(given, Math.log2(number))),
    log: native(['x', 'e?'], ([given, base]) =>
      ofSameType(given, Math.log(numberArgument(given)) / (base instanceof Float ? Math.log(base.value) : 1)),
    ),
    pow: native(['x', 'n'], ([base, exponent]) => pow(base, exponent)),
    gcd: native(['a', 'b'], ([first, second]) => intOf(gcd(BigInt(intArgument(first)), BigInt(intArgument(second))))),
  };
}

function ofNumber(apply: (number: number, given: Value) => Value): Value {
  return native(['x'], ([given]) => apply(numberArgument(given), given));
}

function numberArgument(value: Value): number {
  return numberOf(value) ?? fail(`expected a number, got ${typeName(value)}`);
}

function ofSameType(given: Value, result: number): Value {
  return isInt(given) ? truncate(result) : new Float(result);
}

/** A whole exponent is applied by squaring, where ints wrap around and floats round at every step. */
function pow(base: Value, exponent: Value): Value {
  if (!isInt(exponent) || (isInt(base) && exponent < 0)) {
    return new Float(numberArgument(base) ** numberArgument(exponent));
  }
  if (isInt(base)) return intOf(bySquaring(1n, BigInt(base), exponent, (a, b) => BigInt.asIntN(64, a * b)));
  const magnitude = bySquaring(1, numberArgument(base), exponent, (a, b) => a * b);
  return new Float(exponent < 0 ? 1 / magnitude : magnitude);
}

function bySquaring<Factor>(one: Factor, base: Factor, exponent: Int, times: (a: Factor, b: Factor) => Factor): Factor {
  let [product, square] = [one, base];
  for (let bits = Math.abs(Number(exponent)) >>> 0; bits > 0; bits >>>= 1) {
    if (bits % 2 === 1) product = times(product, square);
    square = times(square, square);
  }
  return product;
}

function factorial(number: number, given: Value): Value {
  if (number < 0 || !Number.isInteger(number)) fail('factorial() only accepts integral values');
  if (number > 20) fail('factorial() result overflow');
  let product = 1n;
  for (let factor = 2n; factor <= number; factor++) product *= factor;
  return isInt(given) ? intOf(product) : new Float(Number(product));
}

function gcd(first: bigint, second: bigint): bigint {
  if (second !== 0n) return gcd(second, first % second);
  return first < 0n ? -first : first;
}

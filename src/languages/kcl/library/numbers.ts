import { fail } from '../errors.ts';
import { floatInRange, inRange } from '../runtime/operators.ts';
import type { Run } from '../runtime/run.ts';
import { display } from '../runtime/text.ts';
import { Float, type Int, intOf, isInt, numberOf, truncate, typeName, Unit, type Value } from '../runtime/values.ts';
import { unitSize } from '../units.ts';
import { type Members, native } from './native.ts';

/** The builtins for numbers. Given another type, most yield Undefined and raise no error. */
export function numberFunctions(): Members {
  return {
    int: native(['number', 'base?'], ([value, base], run) => toInt(value, Math.trunc(numberOf(base) ?? 10), run)),
    float: native(['number'], ([value], run) => toFloat(value, run)),
    abs: native(['inval'], ([value]) => abs(value)),
    bin: native(['number'], ([value]) => inBase(value, 2, '0b')),
    oct: native(['number'], ([value]) => inBase(value, 8, '0o')),
    hex: native(['number'], ([value]) => inBase(value, 16, '0x')),
    multiplyof: native(['a', 'b'], ([multiple, factor]) => isMultiple(multiple, factor)),
    pow: native(['x', 'y', 'z?'], ([base, exponent, modulus]) =>
      isInt(modulus) ? modularPower(base, exponent, BigInt(modulus)) : power(base, exponent),
    ),
    round: native(['number', 'ndigits?'], ([value, digits]) => round(value, digits)),
  };
}

function toInt(value: Value, base: number, run: Run): Int {
  if (isInt(value)) return value;
  if (typeof value === 'boolean') return Number(value);
  if (value instanceof Float) return truncate(value.value);
  if (value instanceof Unit) return inRange(intOf(BigInt(Math.trunc(value.value))), run);
  if (typeof value !== 'string') return fail(`int() argument must be a string or a number, not '${typeName(value)}'`);
  const isQuantity = base === 10 || run.at.source.isLegacy;
  const digits = isQuantity ? parseQuantity(value)?.toString() : value;
  return intOf(parseInBase(digits ?? '', base) ?? fail(`invalid literal for int() with base ${base}: '${value}'`));
}

/** `int("2Gi")` applies the unit. One below 1 gives zero, whatever the count, and a product that overflows wraps. */
function parseQuantity(text: string): bigint | undefined {
  const [, digits, suffix = ''] = /^([-+]?\d+)([numk]|[KMGTP]i?)?$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  return BigInt.asIntN(64, BigInt(intOf(BigInt(digits))) * BigInt(Math.trunc(unitSize(suffix) ?? 1)));
}

function parseInBase(text: string, base: number): bigint | undefined {
  const [, sign, written = ''] = /^([-+]?)(?:0[xob])?([\da-z]{1,64})$/i.exec(text) ?? [];
  const digits = [...written].map((digit) => Number.parseInt(digit, base));
  if (digits.length === 0 || !(base >= 2 && base <= 36) || digits.some(Number.isNaN)) return undefined;
  const magnitude = digits.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n);
  return sign === '-' ? -magnitude : magnitude;
}

export function parseFloatText(text: string): number | undefined {
  if (/^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$|^[-+]?nan$/i.test(text)) return Number(text);
  return /^[-+]?inf(?:inity)?$/i.test(text) ? Number(text.replace(/[a-z]+/i, 'Infinity')) : undefined;
}

export function toFloat(value: Value, run: Run): Float {
  if (value instanceof Unit) return new Float(value.value);
  const number =
    typeof value === 'string' ? parseFloatText(value) : numberOf(typeof value === 'boolean' ? +value : value);
  if (number === undefined) return fail(`invalid literal for float() with base 10: '${display(value)}'`);
  if (Math.abs(number) === Number.POSITIVE_INFINITY) fail('inf: A 64-bit floating point number overflow');
  return floatInRange(number, run);
}

function abs(value: Value): Value {
  if (isInt(value)) return value < 0 ? intOf(-BigInt(value)) : value;
  return value instanceof Float ? new Float(Math.abs(value.value)) : undefined;
}

function inBase(value: Value, base: number, prefix: string): Value {
  return isInt(value) ? value.toString(base).replace(/^-?/, `$&${prefix}`) : undefined;
}

function isMultiple(multiple: Value, factor: Value): Value {
  if (!isInt(multiple) || !isInt(factor)) return undefined;
  return factor === 0 ? fail('integer division or modulo by zero') : BigInt(multiple) % BigInt(factor) === 0n;
}

function power(base: Value, exponent: Value): Value {
  const [first, second] = [numberOf(base), numberOf(exponent)];
  if (first === undefined || second === undefined) return undefined;
  return isInt(base) && isInt(exponent) && exponent >= 0 ? truncate(first ** second) : new Float(first ** second);
}

function modularPower(base: Value, exponent: Value, modulus: bigint): Value {
  if (modulus === 0n) fail('pow() 3rd argument cannot be 0');
  if (!isInt(base) || !isInt(exponent)) fail('pow() 3rd argument not allowed unless all arguments are integers');
  if (exponent < 0) fail('pow() 2nd argument cannot be negative when 3rd argument specified');
  if (exponent === 0) return 1;
  const bits = [...exponent.toString(2)];
  return intOf(bits.reduce((result, bit) => (result * result * (bit === '1' ? BigInt(base) : 1n)) % modulus, 1n));
}

/** Halves go away from zero, except at a digit other than the units, where they go to the even neighbour. */
function round(value: Value, digits: Value): Value {
  const number = numberOf(value);
  if (number === undefined) return undefined;
  const awayFromZero = (scaled: number): number => Math.sign(scaled) * Math.round(Math.abs(scaled));
  if (!isInt(digits)) return isInt(value) ? value : truncate(awayFromZero(number));
  if (isInt(value) || digits === 0) return new Float(awayFromZero(number));
  const scale = 10 ** Math.abs(Number(digits));
  const scaled = digits > 0 ? number * scale : number / scale;
  if (!Number.isFinite(scaled)) return value;
  const rounded = Math.abs(scaled % 1) === 0.5 ? 2 * awayFromZero(scaled / 2) : awayFromZero(scaled);
  return new Float(digits > 0 ? rounded / scale : rounded * scale);
}

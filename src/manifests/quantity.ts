import { InputError, UnsupportedError } from '../support/errors.ts';

/** A Kubernetes quantity such as `500m` or `1.5Gi`. Its value is exactly `digits` times ten to the `exponent`. */
export interface Quantity {
  readonly digits: bigint;
  readonly exponent: number;
  /**
   * Whether Kubernetes holds it in 64 bits rather than as a big decimal. Users can tell: a big decimal never
   * converts to an integer, even when it is whole, as `1.5Gi` is.
   */
  readonly compact: boolean;
}

const syntax = /^([+-]?)(\d*)(?:\.(\d*))?([eEinumkKMGTP]*[+-]?\d*)$/;
const syntaxMessage = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const decimalSuffixes = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const binarySuffixes = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const nano = -9;
const maxInt64 = 2n ** 63n - 1n;
const maxShift = 10_000;

/** Throws an `InputError` with the message that Kubernetes gives. */
export function parseQuantity(text: string): Quantity {
  const match = text === '' ? null : syntax.exec(text);
  if (match === null) throw invalid(syntaxMessage);
  const [, sign, written = '', fraction = '', suffix = ''] = match;
  const whole = written.replace(/^0+/, '') || '0';
  const bits = 10 * (binarySuffixes.indexOf(suffix) + 1);
  const exponent = (bits > 0 ? 0 : decimalExponent(suffix)) - fraction.length;
  const signed = (magnitude: bigint): bigint => (sign === '-' ? -magnitude : magnitude);
  const digits = BigInt(whole + fraction) << BigInt(bits);

  const compact =
    bits > 0
      ? fraction === '' && whole.length + bits * 0.3 <= 14
      : whole.length + fraction.length <= 18 && exponent >= nano;
  if (compact) return { digits: signed(digits), exponent, compact };
  if (written + fraction === '') throw invalid('unable to parse numeric part of quantity');
  if (digits === 0n) return { digits, exponent, compact };

  const nanos = roundUpToNanos(digits, exponent);
  if (bits > 0 && nanos > shift(maxInt64, -nano)) return { digits: signed(maxInt64), exponent: 0, compact };
  return { digits: signed(nanos), exponent: nano, compact };
}

/**
 * As Kubernetes prints it: a whole number with the largest suffix, binary if it was written so and can be.
 * Nothing for one beyond the suffixes.
 */
export function formatQuantity({ digits, exponent }: Quantity, isBinary: boolean): string | undefined {
  if (digits === 0n) return '0';
  if (exponent < nano || exponent > 18) return undefined;
  const nanos = shift(digits, exponent - nano);
  const whole = nanos / shift(1n, -nano);
  return isBinary && shift(whole, -nano) === nanos && (whole >= 1024n || whole <= -1024n)
    ? withLargestSuffix(whole, 1024n, ['', ...binarySuffixes])
    : withLargestSuffix(nanos, 1000n, decimalSuffixes);
}

function withLargestSuffix(amount: bigint, base: bigint, [suffix = '', ...larger]: readonly string[]): string {
  return larger.length > 0 && amount % base === 0n
    ? withLargestSuffix(amount / base, base, larger)
    : `${amount}${suffix}`;
}

/** The float that Kubernetes computes, which is not always the nearest one: `9m` is 0.009000000000000001. */
export function approximateQuantity({ digits, exponent }: Quantity): number {
  return Number(digits) * powerOfTen(exponent);
}

/** Exact: -1, 0 or 1. */
export function compareQuantities(left: Quantity, right: Quantity): number {
  const sign = signOf(left.digits);
  if (sign !== signOf(right.digits) || sign === 0) return Math.sign(sign - signOf(right.digits));
  // Deciding by magnitude first spares writing out a number such as 1e999999999.
  const magnitudes = String(left.digits).length + left.exponent - (String(right.digits).length + right.exponent);
  return magnitudes === 0 ? signOf(subtractQuantities(left, right).digits) : sign * Math.sign(magnitudes);
}

export function addQuantities(left: Quantity, right: Quantity): Quantity {
  const bothCompact = left.compact && right.compact;
  if (bothCompact && right.digits === 0n) return left;
  if (bothCompact && left.digits === 0n) return right;
  const exponent = Math.min(left.exponent, right.exponent);
  const leftDigits = shift(left.digits, left.exponent - exponent);
  const rightDigits = shift(right.digits, right.exponent - exponent);
  const digits = leftDigits + rightDigits;
  return { digits, exponent, compact: bothCompact && [leftDigits, rightDigits, digits].every(fitsInt64) };
}

export function subtractQuantities(left: Quantity, right: Quantity): Quantity {
  return addQuantities(left, { ...right, digits: -right.digits });
}

/** Undefined where Kubernetes declines, which includes whole numbers written with a fraction, such as `1000m`. */
export function quantityAsInteger({ digits, exponent, compact }: Quantity): bigint | undefined {
  if (!compact || exponent < 0) return undefined;
  const integer = shift(digits, Math.min(exponent, 19));
  return fitsInt64(integer) ? integer : undefined;
}

function decimalExponent(suffix: string): number {
  const index = decimalSuffixes.indexOf(suffix);
  if (index >= 0) return nano + 3 * index;
  const exponent = /^[eE][+-]?\d+$/.test(suffix) ? BigInt(suffix.slice(1)) : undefined;
  if (exponent === undefined || !fitsInt64(exponent)) throw invalid("unable to parse quantity's suffix");
  return Number(BigInt.asIntN(32, exponent));
}

function roundUpToNanos(digits: bigint, exponent: number): bigint {
  if (exponent >= nano) return shift(digits, exponent - nano);
  const divisor = shift(1n, Math.min(nano - exponent, String(digits).length));
  return (digits + divisor - 1n) / divisor;
}

function shift(digits: bigint, places: number): bigint {
  if (places > maxShift) throw new UnsupportedError(`quantities of more than ${maxShift} digits are not supported`);
  return digits * 10n ** BigInt(places);
}

/** Go's `math.Pow10` combines two table entries, and so rounds twice. */
function powerOfTen(exponent: number): number {
  const fine = exponent % 32;
  const coarse = Number(`1e${exponent - fine}`);
  return exponent < 0 ? coarse / Number(`1e${-fine}`) : coarse * Number(`1e${fine}`);
}

function signOf(value: bigint): number {
  return Math.sign(Number(value));
}

function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

function invalid(message: string): InputError {
  return new InputError('invalid-quantity', message);
}

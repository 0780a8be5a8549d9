import type { Json } from '../../manifests/json.ts';
import { compareQuantities, formatQuantity, parseQuantity, type Quantity } from '../../manifests/quantity.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';

/** A quantity as a manifest may write it, which is as a number too. */
export function readQuantity(value: Json | undefined): Quantity | 'malformed' | 'too-long' {
  if (typeof value !== 'string' && typeof value !== 'number') return 'malformed';
  try {
    return parseQuantity(String(value).trim());
  } catch (error) {
    if (error instanceof UnsupportedError) return 'too-long';
    if (error instanceof InputError) return 'malformed';
    throw error;
  }
}

/** How the server spells a quantity that it stores. One with an exponent is left as it is. */
export function canonicalQuantity(value: Json): Json {
  const quantity = readQuantity(value);
  const text = typeof value === 'string' ? value.trim() : '';
  if (typeof quantity === 'string' || /e[+-]?\d/i.test(text)) return value;
  return formatQuantity(quantity, text.endsWith('i')) ?? value;
}

/** -1, 0 or 1, or NaN if either is absent or cannot be read. */
export function compareAmounts(left: Json | undefined, right: Json | undefined): number {
  const [first, second] = [readQuantity(left), readQuantity(right)];
  return typeof first === 'string' || typeof second === 'string' ? Number.NaN : compareQuantities(first, second);
}

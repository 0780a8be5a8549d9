import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  addQuantities,
  approximateQuantity,
  compareQuantities,
  parseQuantity,
  quantityAsInteger,
  subtractQuantities,
} from '../../src/manifests/quantity.ts';
import { UnsupportedError } from '../../src/support/errors.ts';

describe('a quantity', () => {
  it.each([
    ['250m', 0.25],
    ['9m', 0.009000000000000001],
    ['-3k', -3000],
    ['2Ki', 2048],
    ['1.5Gi', 1610612736],
    ['12e2', 1200],
    ['1E', 1e18],
    ['.5', 0.5],
    ['Mi', 0],
    ['1e-30', 1e-9],
    ['9Ei', 2 ** 63],
  ])('%s is about %d', (text, value) => {
    expect(approximateQuantity(parseQuantity(text))).toBe(value);
  });

  it.each([
    ['', 'quantities must match the regular expression'],
    ['1 Gi', 'quantities must match the regular expression'],
    ['10GB', 'quantities must match the regular expression'],
    ['1K', "unable to parse quantity's suffix"],
    ['1e', "unable to parse quantity's suffix"],
    ['Ei', 'unable to parse numeric part of quantity'],
  ])('%j is refused', (text, message) => {
    expect(() => parseQuantity(text)).toThrow(message);
  });

  it.each([
    ['1Gi', '1024Mi', 0],
    ['1G', '1Gi', -1],
    ['9007199254740993', '9007199254740992', 1],
    ['-1e999999999', '-5', -1],
    ['0', '-1n', 1],
    ['0e5', '0.0', 0],
  ])('%s against %s is %d', (left, right, order) => {
    expect(compareQuantities(parseQuantity(left), parseQuantity(right))).toBe(order);
  });

  it('is an integer only where Kubernetes says so', () => {
    const integers = ['2k', '1Gi', '1000m', '1.5Gi', '10E'].map((text) => quantityAsInteger(parseQuantity(text)));
    expect(integers).toEqual([2000n, 1073741824n, undefined, undefined, undefined]);
  });

  it('declines sums too long to write out', () => {
    expect(() => addQuantities(parseQuantity('1e999999999'), parseQuantity('1'))).toThrow(UnsupportedError);
  });

  it('comes back from adding and subtracting another', () => {
    const quantity = fc.stringMatching(/^-?\d{1,20}(\.\d{1,12})?(n|m|k|G|Ki|Ti|e-?\d)?$/).map(parseQuantity);
    const property = fc.property(quantity, quantity, (left, right) => {
      expect(compareQuantities(subtractQuantities(addQuantities(left, right), right), left)).toBe(0);
    });
    fc.assert(property, { seed: 1 });
  });
});

import { Float, numberOf, truncate, type Value } from '../runtime/values.ts';
import { UNIT_SIZES } from '../units.ts';
import { type Members, native } from './native.ts';
import { toFloat } from './numbers.ts';

/** A constant for each unit, such as `units.Mi`, and a function that counts in it, such as `units.to_Mi`. */
export function units(): Members {
  const members: Record<string, Value> = {};
  for (const [suffix, size] of Object.entries(UNIT_SIZES)) {
    members[suffix] = size < 1 ? new Float(size) : size;
    if (suffix === 'k') continue;
    members[`to_${suffix}`] = native(['num'], ([amount], run) => {
      // KCL's functions for the large units take anything but an int or a float for zero, even `1Gi`.
      const number = size < 1 ? toFloat(amount, run).value : (numberOf(amount) ?? 0);
      return `${truncate(number / size)}${suffix}`;
    });
  }
  return members;
}

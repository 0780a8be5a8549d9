import { noteAllocation, VALUE_BYTES } from '../../../support/allocations.ts';
import { UnsupportedError } from '../../../support/errors.ts';

export const MAX_CALL_DEPTH = 500;
const MAX_STEPS = 20_000_000;

// Evaluation is synchronous and never nests, so one meter serves every run and values need not know their run.
let stepsLeft = MAX_STEPS;

export function resetSteps(): void {
  stepsLeft = MAX_STEPS;
}

/** A step is a call, a turn of a loop, or a value copied, compared or written out. */
export function spend(steps: number): void {
  noteAllocation(steps * VALUE_BYTES);
  stepsLeft -= steps;
  if (stepsLeft < 0) {
    throw new UnsupportedError(`the KCL program ran for more than ${MAX_STEPS.toLocaleString('en')} steps`);
  }
}

/** For work that JavaScript does in bulk, on the characters of a string or the items of a list. */
export function spendInBulk(length: number): void {
  spend(length >> 4);
}

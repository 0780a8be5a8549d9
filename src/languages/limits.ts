import { noteAllocation, VALUE_BYTES } from '../support/allocations.ts';
import { UnsupportedError } from '../support/errors.ts';

const MAX_STRING_BYTES = 16 * 1024 * 1024;
const MAX_LIST_ITEMS = 4_000_000;

/** Call before building a string whose size the user chooses. `added` is the part that is new. */
export function checkStringSize(bytes: number, added: number = bytes): void {
  noteAllocation(added);
  if (bytes > MAX_STRING_BYTES) {
    throw new UnsupportedError(`a text would be longer than Crosscheck's limit of ${MAX_STRING_BYTES >> 20} MiB`);
  }
}

/** Call before building a list whose size the user chooses. */
export function checkListSize(items: number): void {
  noteAllocation(items * VALUE_BYTES);
  if (items > MAX_LIST_ITEMS) {
    throw new UnsupportedError(`a list would be longer than Crosscheck's limit of ${MAX_LIST_ITEMS} items`);
  }
}

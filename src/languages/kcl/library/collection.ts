import { fail } from '../errors.ts';
import { type Members, native } from './native.ts';

export function collection(): Members {
  return { union_all: native([], () => fail('KCL declares collection.union_all, but cannot call it: use | instead')) };
}

import { expect, it } from 'vitest';
import { UnsupportedError } from '../../../../src/support/errors.ts';
import { evaluate } from './evaluate.ts';

it.each([
  ['repeat 9000000000 "x"', /limit of \d+ MiB/],
  ['indent 9000000000 "x"', /limit of \d+ MiB/],
  ['repeat 100000 "\\n" | indent 100000', /limit of \d+ MiB/],
  ['repeat 100000 "x" | replace "x" (repeat 100000 "y")', /limit of \d+ MiB/],
  ['regexReplaceAll "x" (repeat 10000 "x") (repeat 100000 "y")', /limit of \d+ MiB/],
  ['randBytes 9000000000', /limit of \d+ MiB/],
  ['randAlpha 9000000000', /limit of \d+ items/],
  ['until 9223372036854775807', /limit of \d+ items/],
  ['seq 9000000000', /limit of \d+ items/],
  ['getHostByName "db.invalid"', /depends on DNS/],
  ['regexFind "a" "\\xff"', /not UTF-8/],
  ['slice (until 40) 0 41', /depends on its allocator/],
])('refuses %s without claiming that Go fails', (pipeline, reason) => {
  expect(() => evaluate(pipeline)).toThrow(UnsupportedError);
  expect(() => evaluate(pipeline)).toThrow(reason);
});

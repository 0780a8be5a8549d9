import { describe, expect, it } from 'vitest';
import { toBytes, toText } from '../../../src/languages/go/bytes.ts';
import { sprint, sprintf, sprintln } from '../../../src/languages/go/format.ts';
import { byteSlice, fromJson, int, Slice, StringMap } from '../../../src/languages/go/value.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';

describe('sprintf', () => {
  it.each([
    ['%5d|%-5d|%05d|%+d', [42n, 42n, -42n, 42n], '   42|42   |-0042|+42'],
    ['%#x %#o %b %X', [255n, 8n, 5n, 255n], '0xff 010 101 FF'],
    ['%c %q %#U', [233n, 233n, 233n], "é 'é' U+00E9 'é'"],
    ['%v %v %v %v', [100000, 1000000, 0.00001, 2.5], '100000 1e+06 1e-05 2.5'],
    ['%.0f %.0f %.2f %08.3f', [0.5, 1.5, 2.675, -3.14159], '0 2 2.67 -003.142'],
    ['%e %.3g %#g %x', [1234.5, 1234.5, 1, 1.5], '1.234500e+03 1.23e+03 1.00000 0x1.8p+00'],
    ['%6.2s|%q|%+q|% x', [toBytes('éèê'), 'a\n\xff', toBytes('é'), 'hi'], '    éè|"a\\n\\xff"|"\\u00e9"|68 69'],
    ['%v', [fromJson({ b: [1, null], a: true })], 'map[a:true b:[1 <nil>]]'],
    ['%#v', [fromJson({ b: ['x', null] })], 'map[string]interface {}{"b":[]interface {}{"x", interface {}(nil)}}'],
    ['%v %#v %T', [new StringMap(null), new Slice(null, 'string'), int(1)], 'map[] []string(nil) int'],
    ['%s %v %#v', [byteSlice('hi'), byteSlice('hi'), byteSlice('hi')], 'hi [104 105] []byte{0x68, 0x69}'],
    ['%[2]s %[1]s %*d', ['a', 'b'], 'b a %!(BADWIDTH)%!d(MISSING)'],
    ['%*.*f', [int(-6), int(1), 2], '2.0   '],
    ['%d %s %s', ['a', 1n, null], '%!d(string=a) %!s(int64=1) %!s(<nil>)'],
    ['%s', [fromJson(['a', 1])], '[a %!s(int64=1)]'],
    ['100%', [], '100%!(NOVERB)'],
    ['%[3]d', [1n], '%!d(BADINDEX)'],
    ['%%', [1n, null], '%%!(EXTRA int64=1, <nil>)'],
  ])('prints %s as Go does', (format, values, expected) => {
    expect(toText(sprintf(format, values))).toBe(expected);
  });

  it('does not invent an address', () => {
    expect(() => sprintf('%p', [new StringMap()])).toThrow(UnsupportedError);
  });
});

it('spaces values as Sprint and Sprintln do', () => {
  expect(sprint(['a', 1n, 2n, 'b', null])).toBe('a1 2b<nil>');
  expect(sprintln(['a', 1n])).toBe('a 1\n');
});

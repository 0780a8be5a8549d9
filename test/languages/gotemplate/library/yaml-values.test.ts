import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toBytes, toText } from '../../../../src/languages/go/bytes.ts';
import { GoError } from '../../../../src/languages/go/errors.ts';
import { sprintf } from '../../../../src/languages/go/format.ts';
import { fromJson, Slice, StringMap, toJson } from '../../../../src/languages/go/value.ts';
import { fromYaml, toYaml } from '../../../../src/languages/gotemplate/library/yaml-values.ts';
import { UnsupportedError } from '../../../../src/support/errors.ts';
import { jsonOf, seeded, tangledText } from '../../../manifests/yaml/arbitraries.ts';

// The expected texts are those of yaml.v3.
describe('fromYaml', () => {
  it.each([
    [
      '[yes, true, 0o17, 010, 1.0, ~, "1", ! 2, 18446744073709551615, é]',
      '[]interface {}{"yes", true, 15, 8, 1, interface {}(nil), "1", 2, 0xffffffffffffffff, "é"}',
    ],
    ['{1: a, b: c}', 'map[interface {}]interface {}{"b":"c", 1:"a"}'],
    [
      'a: &a {x: 1, y: 1}\nb:\n  x: 2\n  <<: [*a, {y: 3, 4: 4}]',
      'map[string]interface {}{"a":map[string]interface {}{"x":1, "y":1}, "b":map[string]interface {}{"4":4, "x":2, "y":1}}',
    ],
    ['first: 1\n---\nsecond: 2', 'map[string]interface {}{"first":1}'],
    ['', '<nil>'],
  ])('reads %j', (text, printed) => {
    expect(toText(sprintf('%#v', [fromYaml(toBytes(text))]))).toBe(printed);
  });

  it.each([
    [
      'a: 1\nb: {c: 1, c: 2}\n"a": 2\na: 3',
      'yaml: unmarshal errors:\n  line 3: mapping key "a" already defined at line 1\n  line 4: mapping key "a" already defined at line 1\n  line 4: mapping key "a" already defined at line 3',
    ],
    ['a: 1\nb:\n  c: 1\n d: 2', 'yaml: line 3: did not find expected key'],
    ['a: 1\nb: "é\nc: 2', 'yaml: line 2: found unexpected end of stream'],
    ['a: {{ .b }}', 'yaml: invalid map key: map[string]interface {}{".b":interface {}(nil)}'],
    ['a: 1\n---\n@', 'yaml: line 3: found character that cannot start any token'],
  ])('refuses %j', (text, message) => {
    expect(() => fromYaml(toBytes(text))).toThrow(new GoError(message));
  });

  it('refuses bytes that are not UTF-8', () => {
    expect(() => fromYaml('a: \xff')).toThrow('yaml: invalid leading UTF-8 octet');
    expect(() => fromYaml('a: \xc3b')).toThrow('yaml: invalid trailing UTF-8 octet');
  });

  it('gives each alias a map of its own', () => {
    const value = fromYaml('a: &a {inner: {x: 1}}\nb: *a');
    value.get('b').get('inner').set('x', 'changed');
    expect(toJson(value)).toEqual({ a: { inner: { x: 1 } }, b: { inner: { x: 'changed' } } });
  });

  it('ends in a value or in an error of Go', () => {
    const property = fc.property(tangledText, (text) => {
      try {
        return toYaml(fromYaml(toBytes(text))) !== '';
      } catch (error) {
        return error instanceof GoError && error.message.startsWith('yaml: ');
      }
    });
    expect(fc.check(property, { ...seeded, numRuns: 2000 }).counterexample).toBeNull();
  });
});

describe('toYaml', () => {
  it.each([
    [
      '{list: [{a: [1, {b: 2}], text: "x\\n\\ty\\n"}, []], map: {c: {}}}',
      'list:\n    - a:\n        - 1\n        - b: 2\n      text: |\n        x\n        \ty\n    - []\nmap:\n    c: {}\n',
    ],
    [
      '["yes", "1", 1.0, 1e7, 2024-05-06T07:08:09.5+02:00, "2024-05-06", é, !!binary /w==]',
      '- "yes"\n- "1"\n- 1\n- 1e+07\n- 2024-05-06T07:08:09.5+02:00\n- "2024-05-06"\n- é\n- !!binary /w==\n',
    ],
    ['{b: 1, 2: 1, true: 1, 1.5: 1, a2b: 1, a20: 1}', 'true: 1\n1.5: 1\n2: 1\na2b: 1\na20: 1\nb: 1\n'],
    ['"\\nlost"', '|4-\n    lost\n'],
    [
      '"the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog"',
      'the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog\n',
    ],
  ])('rewrites %j', (text, written) => {
    expect(toText(toYaml(fromYaml(toBytes(text))))).toBe(written);
  });

  it('writes nil maps and lists as empty ones', () => {
    expect(toYaml(new Slice([new StringMap(null), new Slice(null), null]))).toBe('- {}\n- []\n- null\n');
  });

  it('refuses a map that holds itself', () => {
    const map = new StringMap();
    map.set('self', map);
    expect(() => toYaml(map)).toThrow(UnsupportedError);
  });

  it('writes what fromYaml reads back', () => {
    // yaml.v3 itself garbles a block that starts with white space.
    const strings = tangledText.map((text) => text.trimStart());
    const property = fc.property(jsonOf(strings), (json) => {
      expect(toJson(fromYaml(toYaml(fromJson(json))))).toEqual(json);
    });
    fc.assert(property, seeded);
  });
});

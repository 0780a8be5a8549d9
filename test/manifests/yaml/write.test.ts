import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readYaml } from '../../../src/manifests/yaml/kubernetes.ts';
import { writeYaml } from '../../../src/manifests/yaml/write.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';
import { jsonOf, seeded } from './arbitraries.ts';

const longKey = 'k'.repeat(129);

describe('writeYaml', () => {
  // The expected texts are those of sigs.k8s.io/yaml.
  it.each([
    [
      'sorts keys naturally',
      { b: 1, a10: 1, a9: 1, B: 1, _x: 1, a9b: 1, a90: 1 },
      '_x: 1\nB: 1\na9: 1\na10: 1\na90: 1\na9b: 1\nb: 1\n',
    ],
    [
      'keeps dashes in line with their key',
      { list: [{ a: 1, b: [[1, 2], []] }, {}], map: { c: null } },
      'list:\n- a: 1\n  b:\n  - - 1\n    - 2\n  - []\n- {}\nmap:\n  c: null\n',
    ],
    [
      'quotes what would read as another type',
      ['yes', '1.0', '0x1f', '', '~', '2024-05-06', '08:15', '1.2.3'],
      '- "yes"\n- "1.0"\n- "0x1f"\n- ""\n- "~"\n- "2024-05-06"\n- "08:15"\n- 1.2.3\n',
    ],
    [
      'quotes what would read as syntax',
      ['*', "it's: so", '- a', ' a', 'a #b', 'a#b', '-a', '---'],
      "- '*'\n- 'it''s: so'\n- '- a'\n- ' a'\n- 'a #b'\n- a#b\n- -a\n- '---'\n",
    ],
    [
      'escapes what is not printable',
      ['a\tb', 'é', '😀', 'a \nb', '\ufeffa'],
      '- "a\\tb"\n- é\n- "\\U0001F600"\n- "a \\nb"\n- "\\uFEFF\\x61"\n',
    ],
    [
      'writes blocks',
      { clip: 'a\n\n b\n', strip: 'a\nb', keep: 'a\n\n', indented: ' a\nb' },
      'clip: |\n  a\n\n   b\nindented: |2-\n   a\n  b\nkeep: |+\n  a\n\nstrip: |-\n  a\n  b\n',
    ],
    [
      'writes numbers',
      [1000000, 1234567.5, 0.00001, 100000000000000000000, -2.5],
      '- 1000000\n- 1.2345675e+06\n- 1e-05\n- 1e+20\n- -2.5\n',
    ],
    [
      'marks long keys',
      { [longKey]: { a: 1 }, 'two\nlines': [1] },
      `? ${longKey}\n: a: 1\n? |-\n  two\n  lines\n: - 1\n`,
    ],
    [
      'folds long strings',
      {
        plain:
          'the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog',
        single:
          '* the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog the quick brown fox jumps over the lazy dog',
        double:
          '\tthe quick brown fox jumps over the lazy dog the quick brown fox jumps over  the lazy dog the quick brown fox jumps over the lazy dog',
      },
      'double: "\\tthe quick brown fox jumps over the lazy dog the quick brown fox jumps over\n  \\ the lazy dog the quick brown fox jumps over the lazy dog"\nplain: the quick brown fox jumps over the lazy dog the quick brown fox jumps over\n  the lazy dog the quick brown fox jumps over the lazy dog\nsingle: \'* the quick brown fox jumps over the lazy dog the quick brown fox jumps over\n  the lazy dog the quick brown fox jumps over the lazy dog\'\n',
    ],
  ])('%s', (_, value, text) => {
    expect(writeYaml(value)).toBe(text);
  });

  it('gives the same text whatever the order of the keys, even where Go has no single order', () => {
    expect(writeYaml({ '1a': 0, '2.': 0, '10.': 0 })).toBe(writeYaml({ '10.': 0, '1a': 0, '2.': 0 }));
  });

  it('writes what reads back the same', () => {
    const property = fc.property(jsonOf(), (value) => {
      expect(readYaml(writeYaml(value))).toEqual(value);
    });
    fc.assert(property, { ...seeded, numRuns: 1500 });
  });

  it('writes what the yaml package reads the same', () => {
    const words = fc.string({
      unit: fc.constantFrom('some more words', 'no', '7', ' ', ': ', '\nline', '#', '"', "'", '\t', '😀'),
    });
    const property = fc.property(jsonOf(words), (value) => {
      expect(parse(writeYaml({ value }))).toEqual({ value });
    });
    fc.assert(property, seeded);
  });

  it('refuses a value that would be too long', () => {
    expect(() => writeYaml(Array(100).fill('x'.repeat(1 << 20)))).toThrow(UnsupportedError);
  });
});

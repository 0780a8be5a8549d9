import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { diffFields } from '../../src/diff/fields.ts';
import { changedLines } from '../../src/diff/text.ts';
import { findField, parseFieldPath } from '../../src/manifests/fieldpath.ts';
import { fieldLines, textOf, yamlLines } from '../../src/web/code/yaml-lines.ts';
import { folded } from '../../src/web/diff/folds.ts';
import { rowsOf } from '../../src/web/diff/rows.ts';
import { visible } from '../../src/web/ui/words.ts';

const seeded = { seed: 8, numRuns: 300 };
const word = fc.constantFrom('a', 'b c', 'x.y/z', 'true', 'No', '10', '', 'a: b', 'a:b', '- a', 'a #b', 'one\ntwo\n');
const { value: json, object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.integer(),
    fc.boolean(),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'x.y/z', 'on'), tie('value'), { noNullPrototype: true }),
}));

const sideOf = (rows, side) => rows.flatMap((row) => row.line ?? row[side] ?? []).map(textOf);

function drawn(rows) {
  return rows.flatMap((row) => {
    if (row.kind === 'parent') return `@ ${row.path}`;
    if (row.kind === 'fold') return `… ${row.rows.length}`;
    if (row.kind === 'same') return `  ${textOf(row.line)}`;
    return [row.before && `- ${textOf(row.before)}`, row.after && `+ ${textOf(row.after)}`].filter(Boolean);
  });
}

describe('YAML on a page', () => {
  it('reads back as the value that it shows', () => {
    fc.assert(
      fc.property(json, (value) => {
        const text = `${fieldLines('key:', value).map(textOf).join('\n')}\n`;
        expect(parse(text, { version: '1.1' })).toEqual({ key: value });
      }),
      seeded,
    );
  });

  it('names each field by a path that the service understands', () => {
    fc.assert(
      fc.property(object, (value) => {
        const paths = yamlLines(value).flatMap(({ path }) => path ?? []);
        expect(new Set(paths).size).toBe(paths.length);
        for (const path of paths) expect(findField(value, parseFieldPath(path))).toBeDefined();
      }),
      seeded,
    );
  });

  it('spells out characters that hide or reorder text', () => {
    expect(visible('a\u202eb\r\n\tc')).toBe('a\\u202eb\\u000d\n\tc');
  });
});

describe('the rows of a diff', () => {
  it('hold each side whole', () => {
    fc.assert(
      fc.property(json, json, (before, after) => {
        const rows = rowsOf([{ path: 'key', before, after }]);
        expect(sideOf(rows, 'before')).toEqual(fieldLines('key:', before).map(textOf));
        expect(sideOf(rows, 'after')).toEqual(fieldLines('key:', after).map(textOf));
      }),
      seeded,
    );
  });

  it("hold each side of a text whole, from the service's hunks", () => {
    const lines = fc.array(fc.constantFrom('a', 'b', 'c', '@@ -1,2', '+d'), {
      minLength: 2,
      maxLength: 30,
      size: 'max',
    });
    const edited = fc.tuple(lines, fc.nat(30), fc.nat(3), lines);
    fc.assert(
      fc.property(edited, ([was, start, count, added]) => {
        const now = was.toSpliced(start, count, ...added);
        const [before, after] = [was, now].map((side) => `${side.join('\n')}\n`);
        fc.pre(before !== after);
        const rows = rowsOf([{ path: 'key', before, after, lines: changedLines(before, after) }]).slice(1);
        expect(sideOf(rows, 'before').map((text) => text.trim())).toEqual(was);
        expect(sideOf(rows, 'after').map((text) => text.trim())).toEqual(now);
      }),
      seeded,
    );
  });

  it('set fields under the path of their parent', () => {
    const resource = (image, team, extra) => ({
      metadata: { labels: { 'example.org/team': team } },
      spec: { containers: [{ name: 'a.b', image }, ...extra] },
    });
    const fields = diffFields(resource('v1', 'red', []), resource('v2', 'blue', [{ name: 'c.d' }]));
    expect(drawn(rowsOf(fields))).toEqual([
      '@ metadata.labels',
      '- example.org/team: red',
      '+ example.org/team: blue',
      '@ spec.containers[name=a.b]',
      '- image: v1',
      '+ image: v2',
      '@ spec',
      '+ containers[name=c.d]:',
      '+   name: c.d',
    ]);
  });

  it('show a secret that changed as a change', () => {
    const rows = rowsOf([{ path: 'password', before: '[secret]', after: '[secret]' }]);
    expect(drawn(rows)).toEqual(['- password: "[secret]"', '+ password: "[secret]"']);
  });

  it('fold what is far from a change, unless it is searched for or opened', () => {
    const before = Array.from({ length: 20 }, (_, index) => `zone-${index}`);
    const rows = rowsOf([{ path: 'zones', before, after: [...before, 'new'] }]);
    const foldsOf = (search, opened) => drawn(folded(rows, search, opened)).filter((text) => text.startsWith('…'));
    expect(foldsOf('', [])).toEqual(['… 18']);
    expect(foldsOf('ZONE-9', [])).toEqual(['… 7', '… 6']);
    expect(foldsOf('', [1])).toEqual([]);
  });
});

it('marks the fields that force a replacement, and no field whose name only starts alike', () => {
  const fields = ['spec.engine', 'spec.engineVersion', 'spec.types[0]'].map((path) => ({ path, before: 1, after: 2 }));
  expect(rowsOf(fields, ['spec.engine', 'spec.types']).map(({ kind }) => kind)).toEqual([
    'parent',
    'change',
    'forces',
    'change',
    'change',
    'forces',
  ]);
});

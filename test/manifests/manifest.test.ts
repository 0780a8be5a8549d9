import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { locate, readManifests } from '../../src/manifests/manifest.ts';
import { outlineStream } from '../../src/manifests/yaml/outline.ts';
import { writeYaml } from '../../src/manifests/yaml/write.ts';
import { InputError } from '../../src/support/errors.ts';
import { seeded, tangledText } from './yaml/arbitraries.ts';

const read = (text) => readManifests('app.yaml', text);
const at = (line, column) => ({ file: 'app.yaml', line, column });

function errorOf(text) {
  try {
    read(text);
  } catch (error) {
    return error;
  }
  return undefined;
}

describe('readManifests', () => {
  const objects = [{ kind: 'Queue', note: 'a/b\n' }, { kind: 'Topic' }];
  const clean = 'kind: Queue\nnote: |\n  a/b\n---\nkind: Topic\n';

  it.each([
    ['a clean file', clean],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['byte-order marks', `\ufeff${clean.replace('---', '\ufeff---')}`],
    ['comments, empty documents and end markers', `# head\n---\n---\n${clean}...\n# foot\n---\n`],
    ['JSON values', `\ufeff${objects.map((object) => JSON.stringify(object, null, '\t')).join('\r\n')}`],
    ['a JSON array', JSON.stringify(objects).replace('/', '\\/')],
    [
      'a List',
      writeYaml({ apiVersion: 'v1', kind: 'List', items: [objects[0], { kind: 'List', items: [objects[1]] }] }),
    ],
    ['a typed list', writeYaml({ kind: 'QueueList', metadata: { resourceVersion: '7' }, items: objects })],
  ])('gives the same objects for %s', (_, text) => {
    expect(read(text).map(({ object }) => object)).toEqual(objects);
  });

  it('keeps a named object whose kind only ends in List', () => {
    expect(read('kind: AllowList\nmetadata: {name: office}\nitems: [10.0.0.0/8]')).toHaveLength(1);
  });

  it('finds nothing in an empty file or an empty List', () => {
    expect([...read(''), ...read('apiVersion: v1\nkind: List\nitems: []')]).toEqual([]);
  });

  it.each([
    ['a: 1\n---\nspec:\n\tsize: 1', 'indented with a tab', at(4, 1)],
    [Buffer.from('\ufeffkind: Queue\n', 'utf16le').toString(), 'UTF-16', at(1, 1)],
    ['a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main\n', 'merge conflict', at(2, 1)],
    ['kind: Queue\nname: {{ .Values.name }}', 'helm template', at(2, 8)],
    ['{{- if .Values.enabled }}\nkind: Queue\n{{- end }}', 'helm template', at(1, 2)],
    ['spec:\n  a: 1\n\u00a0\u00a0b: 2', 'no-break space', at(3, 1)],
    ['kind:\u00a0Queue\nname: a', 'followed by a no-break space', at(1, 1)],
    ['```yaml\nkind: Queue\n```', 'Markdown code block', at(1, 1)],
    ['note: see: this', 'colon and a space', at(1, 10)],
    ['a: 1\n  b: 2', 'Line it up', at(2, 4)],
    ['spec:\n    a: 1\n  b: 2', 'indentation', at(3, 3)],
    ['a: 1\nb:2\nc: 3', 'Add the colon', at(2, 1)],
    ['a: "open\nb: 2', 'never closed', at(1, 4)],
    ['host: *.example.org', 'in quotes', at(1, 8)],
    ['{"kind": "Queue",\n "a": 1 "b": 2}', 'not valid JSON', at(2, 9)],
    ['  a: 1\nb: 2', 'would ignore the rest', at(2, 1)],
    ['a: 1\n...\nb: 2', 'Write "---"', at(3, 1)],
    ['apiVersion: v1\nkind: A\n\napiVersion: v1\nkind: B', 'second object', at(4, 1)],
    ['a: 1\n---\n\njust text', 'found a string', at(4, 1)],
    ['kind: List\nitems:\n- kind: Queue\n- 7', 'found a number', at(4, 3)],
    [`a: ${'['.repeat(2000)}`, '1000 levels', at(1, 1003)],
  ])('explains mistake %#', (text, cause, location) => {
    expect(errorOf(text)).toMatchObject({ code: 'invalid-yaml', message: expect.stringContaining(cause), location });
  });

  it('ends in manifests that can be located, or in an error with a location', () => {
    const property = fc.property(tangledText, (rest) => {
      const text = `name: ${rest}`;
      const error = errorOf(text);
      expect(error === undefined || error instanceof InputError).toBe(true);
      const { line } = error?.location ?? locate(read(text)[0], ['name'], { line: 2, column: 2 });
      expect(line).toBeLessThanOrEqual(text.split('\n').length);
    });
    fc.assert(property, { ...seeded, numRuns: 2000 });
  });
});

describe('locate', () => {
  const text = [
    'kind: First',
    '---',
    '# second',
    'defaults: &defaults {size: 1}',
    'spec:',
    '  <<: *defaults',
    '  on: old',
    '  on: new',
    '  steps:',
    '  - name: a',
    '  - [x, y]',
  ].join('\r\n');

  it.each([
    [[], at(4, 1)],
    [['spec', 'steps'], at(9, 3)],
    [['spec', 'steps', 0, 'name'], at(10, 5)],
    [['spec', 'steps', 1, 1], at(11, 9)],
    [['spec', 'true'], at(8, 3)],
    [['spec', 'size'], at(4, 22)],
    [['spec', 'steps', 5, 'name'], at(9, 3)],
  ])('finds %j, also in a copy', (path, location) => {
    expect(locate(structuredClone(read(text)[1]), path)).toEqual(location);
  });

  it('finds the fields of list items and of JSON', () => {
    expect(locate(read('kind: List\nitems:\n- a: 1\n- b: 1\n  c: 2')[1], ['c'])).toEqual(at(5, 3));
    expect(locate(read('{"a": 1} {"b": {"c": "\\/"}}')[1], ['b', 'c'])).toEqual(at(1, 17));
  });

  it.each([
    ['literal', 't: | # note\n    a\n\n      b X', { line: 3, column: 5 }, at(4, 9)],
    ['literal, in its indentation', 't: |\n    a\n      b', { line: 2, column: 1 }, at(3, 5)],
    ['literal, on an empty line', 't: |\n  a\n  \n  b', { line: 2 }, at(3, 3)],
    ['literal, with no column', 't: !!str |\n  a\n    b', { line: 2 }, at(3, 5)],
    ['folded', 't: >\n  a\n  b\n\n  c X', { line: 2, column: 3 }, at(5, 5)],
    ['plain', 't: a\n  b X', { line: 1, column: 5 }, at(2, 5)],
    ['single-quoted', "t: 'it''s X'", { line: 1, column: 6 }, at(1, 11)],
    ['double-quoted', 't: "\\u00e9\\n\\"a\\\n  \\ X"', { line: 2, column: 4 }, at(2, 5)],
    ['JSON', '{"t": "a\\n\\ud83d\\ude00X"}', { line: 2, column: 3 }, at(1, 23)],
    ['literal, past its end', 't: |\n  a\nu: 1', { line: 9, column: 9 }, at(2, 4)],
  ])('finds a character in a string: %s', (_, source, within, location) => {
    expect(locate(read(source)[0], ['t'], within)).toEqual(location);
  });

  it('finds a marked character however its string is written', () => {
    const part = tangledText.map((tangle) => tangle.replaceAll('\u2028', ''));
    const property = fc.property(part, part, (before, after) => {
      const source = writeYaml({ spec: { template: `${before}§${after}` } });
      const lines = before.split('\n');
      const within = { line: lines.length, column: lines.at(-1).length + 1 };
      const { line, column } = locate(read(source)[0], ['spec', 'template'], within);
      expect(source.split('\n')[line - 1][column - 1]).toBe('§');
    });
    fc.assert(property, seeded);
  });
});

describe('outlineStream', () => {
  it('has one outline for each document that is not empty', () => {
    const outlines = outlineStream('---\n---\na: 1\n---\nnull\n---\n\nb:\n  c: 2');
    expect(outlines.map((outline) => outline.positionOf(['b', 'c']))).toEqual([
      { line: 3, column: 1 },
      { line: 9, column: 3 },
    ]);
  });
});

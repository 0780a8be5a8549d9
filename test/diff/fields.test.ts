import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSchema } from '../../src/apiserver/schema.ts';
import { diffFields } from '../../src/diff/fields.ts';
import { jsonEqual } from '../../src/manifests/json.ts';

const diff = (before, after, options) => diffFields({ v: before }, { v: after }, options);
const typed = (schema) => ({ schema: readSchema({ type: 'object', properties: { v: { type: 'array', ...schema } } }) });

describe('field changes', () => {
  it('are leaves, with dotted keys in brackets', () => {
    expect(diffFields({ a: { same: 1, gone: null } }, { a: { same: 1 }, labels: { 'x.io/y': 'z' } })).toEqual([
      { path: 'a.gone', before: null },
      { path: 'labels[x.io/y]', after: 'z' },
    ]);
  });

  it('match list items by a conventional key', () => {
    expect(diff([{ name: 'app', image: 'a:1' }], [{ name: 'proxy' }, { name: 'app', image: 'a:2' }])).toEqual([
      { path: 'v[name=app].image', before: 'a:1', after: 'a:2' },
      { path: 'v[name=proxy]', after: { name: 'proxy' } },
    ]);
  });

  it("match list items by the schema's keys, and then ignore their order", () => {
    const [tcp, udp] = [
      { port: 53, protocol: 'TCP' },
      { port: 53, protocol: 'UDP' },
    ];
    const options = typed({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['port', 'protocol'] });
    expect(diff([tcp, udp], [{ ...udp, open: true }, tcp], options)).toEqual([
      { path: 'v[port=53,protocol=UDP].open', after: true },
    ]);
    expect(diff([1, 2], [2, 1], typed({ 'x-kubernetes-list-type': 'set' }))).toEqual([]);
  });

  it('show a new order where it may matter', () => {
    expect(diff([{ name: 'a' }, { name: 'b' }], [{ name: 'b' }, { name: 'a' }])).toEqual([
      { path: 'v', before: ['name=a', 'name=b'], after: ['name=b', 'name=a'] },
    ]);
  });

  it('do not shift the items after an insertion', () => {
    expect(diff([{ a: 1 }, { b: 1 }, { c: 1 }], [{ x: 0 }, { a: 1 }, { b: 1 }, { c: 2 }])).toEqual([
      { path: 'v[0]', after: { x: 0 } },
      { path: 'v[3].c', before: 1, after: 2 },
    ]);
  });

  it('look inside JSON and YAML text', () => {
    const policy = (Action) => ({ Statement: [{ Sid: 'Read', Action }] });
    expect(diff(JSON.stringify(policy('s3:Get')), JSON.stringify(policy('s3:*'), null, 2))).toEqual([
      { path: 'v.Statement[Sid=Read].Action', before: 's3:Get', after: 's3:*' },
    ]);
    expect(diff('a: 1\nb: [x]\n', 'b:\n- x\na: 1\n')).toEqual([]);
  });

  it.each([
    ['a comment', '#cloud-config\na: 1\n', '#other\na: 1\n'],
    ['a long number', '{"id": 12345678901234567890}', '{"id": 12345678901234567891}'],
    ['text after an indented start', '  a: 1\nb: 2\n', '  a: 1\nb: 3\n'],
    ['a repeated key', 'echo: 1\necho: 2\n', 'echo: 0\necho: 2\n'],
    ['the spelling of a number', 'a: 1\nversion: 1.10\n', 'a: 1\nversion: 1.1\n'],
  ])('miss nothing that parsing loses: %s', (_, before, after) => {
    expect(diff(before, after)).toMatchObject([{ path: 'v', before, after }]);
  });

  it('show long text by line, unless it is wanted whole', () => {
    const [before, after] = ['one\ntwo\nthree\n', 'one\n2\nthree\n'];
    expect(diff(before, after)[0].lines).toEqual(['@@ -1,3 +1,3 @@', ' one', '-two', '+2', ' three']);
    expect(diff(before, after, { wholeTexts: true })).toEqual([{ path: 'v', before, after }]);
  });

  it('exist exactly when two values differ', () => {
    const key = fc.constantFrom('name', 'key', 'a.b', '__proto__', '');
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, '1', 'a', true),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(key, tie('value'), { maxKeys: 2 }),
      ),
    }));
    fc.assert(
      fc.property(value, value, (before, after) => {
        expect(diff(before, structuredClone(before))).toEqual([]);
        expect(diff(before, after).length === 0).toBe(jsonEqual(before, after));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

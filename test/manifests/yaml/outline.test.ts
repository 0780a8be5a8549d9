import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readManifests } from '../../../src/manifests/manifest.ts';
import { Outline, plainStartOf } from '../../../src/manifests/yaml/outline.ts';

const BEFORE = ['', '# kind: Note', '#', '  # indented', '# é', '---', '--- # first', '   ', 'kind: Earlier\n---'];
const DOCUMENTS = [
  'kind: App',
  'spec:\n  a: b',
  '"kind": App',
  '{"kind": "App"}',
  '&all\nkind: App',
  '  kind: App',
  '? a\n: b',
];

it('the start of a plain document is where reading it again finds it', () => {
  let plain = 0;
  const texts = fc.tuple(
    fc.array(fc.constantFrom(...BEFORE), { maxLength: 4 }),
    fc.constantFrom(...DOCUMENTS),
    fc.constantFrom('\n', '\r\n'),
  );
  fc.assert(
    fc.property(texts, ([before, document, end]) => {
      for (const { source } of readManifests('a.yaml', [...before, document, ''].join('\n').replaceAll('\n', end))) {
        const start = plainStartOf(source.document);
        if (start === undefined) continue;
        plain++;
        expect(start).toEqual(new Outline(source.document).positionOf([]));
      }
    }),
    { seed: 22, numRuns: 500 },
  );
  expect(plain).toBeGreaterThan(100);
});

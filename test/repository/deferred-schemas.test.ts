import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { readManifests } from '../../src/manifests/manifest.ts';
import { parseFiles } from '../../src/repository/documents/documents.ts';
import { checkEdit, codesOf, composing, databaseCrd } from '../support/check.ts';
import { managed, xr, yaml } from '../support/manifests.ts';

const readAgain = vi.hoisted(() => []);
vi.mock('../../src/repository/documents/deferred-schemas.ts', async (original) => {
  const { withDeferredSchemas } = await original();
  return {
    withDeferredSchemas: (document, reread) =>
      withDeferredSchemas(document, () => {
        readAgain.push(document.spec?.names?.kind);
        return reread();
      }),
  };
});

const anyJson = fc.jsonValue({ maxDepth: 2 });
const versions = fc.oneof({ arbitrary: fc.array(anyJson, { maxLength: 3 }), weight: 4 }, anyJson);
const spec = fc
  .tuple(fc.dictionary(fc.constantFrom('group', '1', '__proto__'), anyJson), versions, anyJson)
  .map(([before, listed, names]) => ({ ...before, versions: listed, names }));
const object = fc.record(
  { kind: fc.constantFrom('CustomResourceDefinition', 'CustomResourceDefinition', 'Other'), spec, items: anyJson },
  { requiredKeys: ['kind', 'spec'] },
);
const objects = fc.array(fc.option(object), { maxLength: 3 });
const document = fc.oneof(
  object,
  objects,
  objects.map((items) => ({ kind: 'List', items })),
);
const stream = fc
  .tuple(fc.array(document, { minLength: 1, maxLength: 3 }), fc.boolean())
  .map(([all, asJson]) => (asJson ? all.map((one) => JSON.stringify(one)).join('\n') : yaml(...all)));
const damage = fc.constantFrom('', '', '', '\t', '"', ': ', '\n', '\n---\n', '*a', '&a ', '\n\xa0a: 1\n', '\r\n');

it('reading CRDs lazily and eagerly gives the same documents, or the same mistake', () => {
  const outcomeOf = (content) =>
    JSON.stringify(content instanceof Error ? [content.message, content.location] : content);
  fc.assert(
    fc.property(stream, damage, fc.nat(), (whole, inserted, place) => {
      const text = whole.slice(0, place % whole.length) + inserted + whole.slice(place % whole.length);
      let eager;
      try {
        eager = readManifests('a.yaml', text);
      } catch (error) {
        eager = error;
      }
      expect(outcomeOf(parseFiles(new Map([['a.yaml', text]]), () => true).get('a.yaml'))).toBe(outcomeOf(eager));
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(readAgain.length).toBeGreaterThan(100);
});

const database = (type) => databaseCrd({ size: { type } });
const unused = {
  ...database('string'),
  metadata: { name: 'caches.db.example.org' },
  spec: { ...database('string').spec, names: { kind: 'Cache' } },
};
const base = {
  'xr.yaml': xr(),
  'composition.yaml': composing(managed('db', { size: 1 })),
  'crds.yaml': [unused, database('integer')],
};

it('a check keeps the schemas only of the kinds in use, and notices a change to one', async () => {
  readAgain.length = 0;
  const { verdict } = await checkEdit(base, { 'crds.yaml': [unused, database('string')] });
  expect([verdict, readAgain]).toEqual(['failed', ['Database', 'Database']]);
});

it('a mistake in the schema of an unused CRD is noticed', async () => {
  const broken = yaml(...base['crds.yaml']).replace('type: string', 'type: [string');
  expect(codesOf(await checkEdit(base, { 'crds.yaml': broken }))).toContain('invalid-yaml');
});

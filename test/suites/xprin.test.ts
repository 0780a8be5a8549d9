import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, composing, databaseCrd, reasonsOf } from '../support/check.ts';
import { managed, xr, xrd } from '../support/manifests.ts';

const database = (size) => composing(managed('db', { size }, { metadata: { name: 'main' } }));
const files = (tests, more = {}) => ({
  'xr.yaml': xr(),
  'c.yaml': database(3),
  'tests/xprin.yaml': `common:\n  inputs: { xr: ../xr.yaml, composition: ../c.yaml }\ntests:\n${tests}`,
  ...more,
});
const asserting = (assertion, engine = 'xprin') =>
  `- name: one\n  assertions:\n    ${engine}:\n    - { name: it, ${assertion} }\n`;
const size = 'resource: Database/ma*, field: spec.forProvider.size';

describe('an xprin suite', () => {
  it.each([
    ['type: Count, value: 2', undefined],
    ['type: Count, resource: Database, value: 2', 'expected 2 resources, but found 1'],
    ['type: Exists, resource: Database/other', 'no resource matches'],
    ['type: NotExists, resource: Database', 'found Database/main'],
    [`type: FieldValue, ${size}, operator: is, value: "3"`, undefined],
    [`type: FieldValue, ${size}, operator: "==", value: 4`, 'is 3, not 4'],
    [`type: FieldType, ${size}, value: string`, 'has the type number'],
    [`type: FieldNotExists, ${size}`, 'exists'],
    [`type: FieldExists, ${size}`, undefined],
  ])('asserts %s', async (assertion, problem) => {
    const { diagnostics } = await checkFiles(files(asserting(assertion)));
    const problems = problem ? [problem] : [];
    expect(diagnostics).toMatchObject(
      problems.map((text) => ({ file: 'tests/xprin.yaml', line: 7, message: expect.stringContaining(text) })),
    );
  });

  it('fails only the change that breaks it, and holds one that weakens it', async () => {
    const suite = asserting(`type: FieldValue, ${size}, operator: is, value: 3`);
    expect((await checkEdit(files(suite), { 'c.yaml': database(4) })).verdict).toBe('failed');
    expect((await checkEdit(files(suite, { 'c.yaml': database(4) }), {})).verdict).toBe('passed');
    const hooked = files(`${suite}  hooks: { pre-test: [{ run: "true" }] }\n`, { 'c.yaml': database(4) });
    const report = await checkFiles(hooked, files(suite));
    expect([reasonsOf(report), codesOf(report)]).toEqual([['rules'], ['test-not-run']]);
  });

  it("chains tests, and applies an XRD's defaults", async () => {
    const tests = `- { name: one, id: first, patches: { xrd: ../xrd.yaml } }
- name: two
  inputs:
    xr: {{ .Tests.first.Outputs.XR }}
  assertions: { xprin: [{ name: it, type: FieldValue, resource: XApp, field: spec.tier, operator: is, value: gold }] }`;
    const definition = xrd({ spec: { properties: { tier: { type: 'string', default: 'gold' } } } });
    expect((await checkFiles(files(tests, { 'xrd.yaml': definition }))).summary).toContain('xprin tests: 2 passed.');
  });

  it('validates against its crds', async () => {
    const more = { 'tests/schemas/all.yaml': [xrd(), databaseCrd({})] };
    const { diagnostics } = await checkFiles(files('- { name: one, inputs: { crds: [schemas] } }', more));
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('spec.forProvider.size: unknown field'),
    ]);
  });

  it("compares with a golden file from an older release of Crossplane's command", async () => {
    const golden = {
      apiVersion: 'db.example.org/v1',
      kind: 'Database',
      metadata: {
        name: 'main',
        generateName: 'shop-',
        annotations: { 'crossplane.io/composition-resource-name': 'db' },
        labels: { 'crossplane.io/composite': 'shop' },
        ownerReferences: [
          {
            apiVersion: 'example.org/v1',
            kind: 'XApp',
            name: 'shop',
            uid: '',
            controller: true,
            blockOwnerDeletion: true,
          },
        ],
      },
      spec: { forProvider: { size: 3 } },
    };
    const base = files(asserting('resource: Database/main, expected: db.yaml', 'dyff'), { 'tests/db.yaml': golden });
    expect((await checkFiles(base)).diagnostics).toEqual([]);
    expect((await checkEdit(base, { 'c.yaml': database(4) })).diagnostics[0].message).toContain(
      'differs in spec.forProvider.size',
    );
  });

  it('does not run what needs another repository', async () => {
    const report = await checkFiles(files('- name: one\n  inputs:\n    xr: {{ .Repositories.apps }}/xr.yaml'));
    expect(report.diagnostics).toMatchObject([
      { code: 'test-not-run', message: expect.stringContaining('xprin:apps') },
    ]);
  });
});

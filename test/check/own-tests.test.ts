import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, composing, reasonsOf } from '../support/check.ts';
import { emit, xr, xrd } from '../support/manifests.ts';

const size = { type: 'integer', default: 1, maximum: 100 };
const files = (...tests) => ({
  'xr.yaml': xr({ size: 2 }),
  'xrd.yaml': xrd({ spec: { properties: { size } } }),
  'c.yaml': composing(
    '{{ if eq (int $xr.spec.size) 13 }}{{ fail "unlucky size" }}{{ end }}',
    '{{ $id := dig "resources" "db" "resource" "status" "atProvider" "id" "none" $.observed }}',
    emit('db', { spec: { forProvider: { size: '{{ $xr.spec.size }}', id: '{{ $id }}' } } }),
    emit('secret', {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: 'a' },
      stringData: { key: '{{ print 424242 42 }}' },
    }),
  ),
  'crosscheck.yaml': { tests: tests.map((test) => ({ name: 't', ...test })) },
});
const problemsOf = async (...tests) => {
  const { diagnostics, cases } = await checkFiles(files(...tests));
  const all = [...diagnostics, ...cases.flatMap((found) => found.diagnostics)];
  return all.filter(({ code }) => code === 'assertion-failed').map(({ message }) => message);
};
const sized = (value) => [`resources.db.spec.forProvider.size == "${value}"`];
const hasId = ['resources.db.spec.forProvider.id == "mocked"'];
const mocks = [{ resource: 'db', status: { atProvider: { id: 'mocked' } } }];

describe('a test with a run of its own', () => {
  it.each([
    { xr: xr({ size: 5 }), assert: sized(5) },
    { overrides: { spec: { size: 7 } }, assert: sized(7) },
    { cases: 'XApp/shop', overrides: { spec: { size: null } }, assert: sized(1) },
    { mocks, assert: hasId },
    { overrides: { spec: { size: 13 } }, fails: 'unlucky' },
    { xr: xr({ size: 101 }), fails: 'spec.size' },
    { xr: xr({ size: 101 }), fails: true },
  ])('passes, and changes no case: %j', async (test) => {
    const report = await checkFiles(files(test, { assert: [...sized(2), `!(${hasId[0]})`] }));
    expect([report.verdict, report.cases.length, report.summary]).toEqual([
      'passed',
      1,
      expect.stringContaining('Tests: 1 passed.'),
    ]);
  });

  it.each([
    [{ xr: xr({ size: 5 }), assert: sized(6) }, 'for XApp/shop, resources.db.spec.forProvider.size == "6" is false.'],
    [{ overrides: { spec: { size: 13 } } }, 'XApp/shop fails: '],
    [{ fails: true }, 'XApp/shop should fail, but it does not.'],
    [{ overrides: { spec: { size: 13 } }, fails: 'too large' }, 'should fail with "too large", but fails with: '],
    [{ cases: 'XApp/gone', fails: true }, 'matches 0 cases'],
  ])('fails: %j', async (test, message) => {
    expect(await problemsOf(test)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    [{ xr: xr(), cases: '*' }, 'tests[0].cases cannot go with "xr"'],
    [{ fails: true, assert: ['true'] }, 'tests[0].assert cannot go with "fails"'],
    [{ mocks, expected: 'a.yaml' }, 'tests[0].expected is for a case as it is'],
    [{ fails: false }, 'tests[0].fails must be true, or a part of the message'],
  ])('is refused: %j', async (test, message) => {
    await expect(checkFiles(files(test))).rejects.toThrow(message);
  });

  it('needs approval to be given another XR or to be removed', async () => {
    const test = (value) => ({ xr: xr({ size: value }), fails: true });
    expect(reasonsOf(await checkEdit(files(test(13)), files(test(13), test(101))))).toEqual([]);
    expect(reasonsOf(await checkEdit(files(test(13)), files(test(101))))).toEqual(['rules']);
    expect(reasonsOf(await checkEdit(files(test(13)), files()))).toEqual(['rules']);
  });
});

describe('a failed assertion', () => {
  it.each([
    [sized(3)[0], 'Here resources.db.spec.forProvider.size is "2".'],
    [
      'resources["db"].kind.startsWith("xr.spec") && xr.spec.size > 1',
      'Here resources["db"].kind is "Database"; xr.spec.size is 2.',
    ],
    ['resources.db.spec.forProvider.sise == "2"', 'Here resources.db.spec.forProvider has only "id" and "size".'],
    ['"cache" in resources', 'Here resources has only "db" and "secret".'],
  ])('shows what %s found', async (expression, found) => {
    expect(await problemsOf({ assert: [expression] })).toEqual([expect.stringContaining(found)]);
  });

  it('shows no secret', async () => {
    const [problem] = await problemsOf({ assert: ['resources.secret.stringData.key == ""'] });
    expect(problem).toContain('Here resources.secret.stringData.key is ');
    expect(problem).not.toMatch(new RegExp(`424242|${btoa('424242')}`));
  });
});

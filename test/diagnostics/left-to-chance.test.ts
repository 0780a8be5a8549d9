import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, composing } from '../support/check.ts';
import { autoReady, composition, managed, templateStep, xr } from '../support/manifests.ts';

const given = { 'xr.yaml': xr({ many: { a: 1, b: 2, c: 3 }, one: { a: 1 } }) };
const codesFor = async (pipeline) => codesOf((await checkFiles({ ...given, 'c.yaml': pipeline })).only);
const keyed = (expression) => composing(`{{ $key := ${expression} }}`, managed('db-{{ $key }}'));
const holding = (expression) => composing(`{{ $value := ${expression} }}`, managed('db', { value: '{{ $value }}' }));
const kcl = (module, key) =>
  composition([
    {
      step: 'kcl',
      functionRef: { name: 'function-kcl' },
      input: {
        spec: {
          source: `import ${module}\nitems = [{apiVersion = "db.example.org/v1", kind = "Database", metadata.annotations = {"krm.kcl.dev/composition-resource-name" = ${key}}}]`,
        },
      },
    },
    autoReady,
  ]);

describe('a key', () => {
  it.each([
    'uuidv4',
    'randomChoice "a" "b"',
    'randInt 0 2',
    'now | unixEpoch',
    'now | date "2006"',
    'keys $xr.spec.many | first',
  ])('from %s is unstable', async (expression) => {
    expect(await codesFor(keyed(expression))).toEqual(['unstable-key']);
  });

  it.each([
    ['crypto', 'crypto.uuid()'],
    ['datetime', 'str(datetime.ticks())'],
  ])("from KCL's %s is unstable", async (module, key) => {
    expect(await codesFor(kcl(module, key))).toEqual(['unstable-key']);
  });

  it('is unstable when an earlier step makes it up', async () => {
    const context =
      'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: Context\ndata: { key: {{ randAlpha 5 }} }';
    const steps = [
      { ...templateStep('---', context), step: 'first' },
      templateStep(managed('{{ .context.key }}')),
      autoReady,
    ];
    expect(await codesFor(composition(steps))).toEqual(['unstable-key']);
  });

  it("is stable once it is kept in the XR's status", async () => {
    const status = '---\napiVersion: example.org/v1\nkind: XApp\nstatus: { key: {{ $key }} }';
    const pipeline = composing('{{ $key := dig "status" "key" (randAlpha 5) $xr }}', managed('{{ $key }}'), status);
    expect(await codesFor(pipeline)).toEqual([]);
  });

  it('may expire', async () => {
    expect(await codesFor(composing('{{ if lt (now | date "2006") "2025" }}', managed('db'), '{{ end }}'))).toEqual([]);
  });

  it('fails only the change that brings it in', async () => {
    const [stable, random] = [composing(), keyed('uuidv4')].map((pipeline) => ({ ...given, 'c.yaml': pipeline }));
    expect((await checkEdit(stable, random)).verdict).toBe('failed');
    expect((await checkEdit(random, { 'xr.yaml': xr({ other: 1 }) })).verdict).toBe('passed');
  });
});

describe("the order of a map's entries", () => {
  it.each(['keys $xr.spec.many', 'values $xr.spec.many | join ","', 'index (keys $xr.spec.many) 1'])(
    'reaches the output in %s',
    async (expression) => {
      expect(await codesFor(holding(expression))).toEqual(['unstable-order']);
    },
  );

  it.each([
    'keys $xr.spec.many | sortAlpha',
    'keys $xr.spec.one',
    'values $xr.spec.many | len',
    'keys $xr.spec.many | has "b"',
  ])('does not in %s', async (expression) => {
    expect(await codesFor(holding(expression))).toEqual([]);
  });

  it('does not when each entry makes a resource of its own', async () => {
    expect(await codesFor(composing('{{ range keys $xr.spec.many }}', managed('{{ . }}'), '{{ end }}'))).toEqual([]);
  });
});

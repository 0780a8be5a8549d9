import { describe, expect, it } from 'vitest';
import { explain } from '../../src/render/explain/explain.ts';
import { database, exampleFiles, kclDatabase, kclStep, lineOf, patchStep } from '../diagnostics/support.ts';
import { workspace } from '../support/cli.ts';
import { autoReady, bundleOf, composition, emit, managed, observed, templateStep, xr } from '../support/manifests.ts';
import { remoteStep, renderFiles } from '../support/render.ts';

const explainFiles = async (files, question = {}, options?) =>
  explain(await renderFiles(files, options), question, { sources: bundleOf(files), secrets: [] });
const filesOf = (steps, more = {}) => ({
  'xr.yaml': xr({ size: 30 }),
  'composition.yaml': composition(steps),
  ...more,
});
const size = { resource: 'db', field: 'spec.forProvider.size' };
const historyOf = ({ field }) => field.writes.map((write) => [write.via, write.overwrote, write.value, lineOf(write)]);

describe('an explanation', () => {
  const filter = {
    step: 'filter',
    functionRef: { name: 'function-cel-filter' },
    input: {
      apiVersion: 'cel.fn.crossplane.io/v1beta1',
      kind: 'Filters',
      filters: [{ name: 'replica', expression: '1 > 2' }],
    },
  };
  const resize = (from) => ({ fromFieldPath: from, toFieldPath: 'spec.forProvider.size' });
  const steps = [
    templateStep(managed('db', { size: 10 }), managed('replica')),
    patchStep([{ name: 'db', patches: [resize('spec.size'), resize('spec.other')] }]),
    kclStep(kclDatabase('size = 40'), { target: 'PatchDesired' }),
    filter,
    autoReady,
  ];

  it('says what each step did, and who ran it', async () => {
    const explanation = await explainFiles(
      filesOf(steps, { 'db.yaml': observed('db', { status: { conditions: [{ type: 'Ready', status: 'True' }] } }) }),
    );
    expect(explanation.steps).toMatchObject([
      {
        runner: { name: 'function-go-templating' },
        added: [{ resource: 'db', kind: 'Database' }, { resource: 'replica' }],
      },
      {
        added: [],
        changed: [
          {
            resource: 'db',
            ready: 'True',
            fields: expect.arrayContaining([{ path: size.field, before: 10, after: 30 }]),
          },
        ],
      },
      { changed: [{ fields: [{ path: size.field, before: 30, after: 40 }] }] },
      {
        removed: [{ resource: 'replica' }],
        conditions: [{ expression: '1 > 2', holds: false, file: 'composition.yaml' }],
      },
      { added: [], changed: [], removed: [] },
    ]);
  });

  it('follows a field through a template, patches and KCL', async () => {
    const explanation = await explainFiles(filesOf(steps), size);
    expect(explanation.field.value).toBe(40);
    expect(historyOf(explanation)).toEqual([
      ['template', undefined, 10, '"size": 10'],
      ['patch', 10, 30, '- fromFieldPath: spec.size'],
      ['skipped-patch', undefined, undefined, '- fromFieldPath: spec.other'],
      ['kcl', 30, 40, 'size = 40'],
    ]);
  });

  it.each([
    ['a union', '_base = {size = 1, zone = "a"}\n_spec = _base | {\n  size = 2\n}', 'size = 2'],
    ['a spread', '_base = {\n  size = 2\n}\n_spec = {**_base, zone = "a"}', 'size = 2'],
    ['an assignment', '_spec = {size = 1}\n_spec.size = 2', '_spec.size = 2'],
    ['a schema', 'schema Spec:\n    size: int\n_spec = Spec {\n  size = 2\n}', 'size = 2'],
    ['a lambda', '_make = lambda n {\n  {size = n}\n}\n_spec = _make(2)', '{size = n}'],
  ])('traces KCL through %s', async (_, code, line) => {
    const source = `${code}\nitems = [{apiVersion = "v1", kind = "A", metadata.name = "db", spec.forProvider = _spec}]`;
    expect(historyOf(await explainFiles(filesOf([kclStep(source)]), size))).toEqual([['kcl', undefined, 2, line]]);
  });

  it('lays a field to the action that wrote its block, and to the last of two documents', async () => {
    const block = `---\nkind: A\nmetadata: {annotations: { {{ setResourceNameAnnotation "db" }} }}\nspec:\n  forProvider: {{ toYaml $xr.spec | nindent 4 }}`;
    expect(historyOf(await explainFiles(filesOf([templateStep(managed('db', { size: 10 }), block)]), size))).toEqual([
      ['template', undefined, 10, '"size": 10'],
      ['template', 10, 30, 'forProvider: {{ toYaml $xr.spec | nindent 4 }}'],
    ]);
  });

  it('says when an endpoint or Crossplane itself set a field', async () => {
    const remote = () => ({
      desired: { resources: { db: { resource: { ...database, metadata: { name: 'wanted' } } } } },
    });
    const files = filesOf([remoteStep()], { 'db.yaml': observed('db') });
    const { field } = await explainFiles(files, { resource: 'db', field: 'metadata.name' }, { remote });
    expect(field.writes).toMatchObject([
      { via: 'function', step: 'remote', value: 'wanted' },
      { via: 'crossplane', overwrote: 'wanted', value: 'live-db', reason: expect.stringContaining('keeps its name') },
    ]);
  });

  it('tells which conditions reach the claim', async () => {
    const { conditions, hasClaim } = await explainFiles(exampleFiles('matcher-by-name', 'mended'));
    expect(hasClaim).toBe(true);
    expect(conditions.filter(({ reachesClaim }) => reachesClaim)).toMatchObject([
      { type: 'CacheAvailable', step: 'conditions' },
      { type: 'Ready' },
    ]);
  });

  it('masks secrets, those that were overwritten too', async () => {
    const secret = (pin) =>
      emit('login', { apiVersion: 'v1', kind: 'Secret', stringData: { pin, copy: '{{ $xr.spec.token }}' } });
    const files = {
      ...filesOf([templateStep(secret('q7z9x'), secret('w3k8j'))]),
      'xr.yaml': xr({ token: 'typed-into-the-xr' }),
    };
    const explanation = await explainFiles(files, { resource: 'login', field: 'stringData.pin' });
    expect(explanation.field.writes).toMatchObject([{ value: '[secret]' }, { overwrote: '[secret]' }]);
    expect(JSON.stringify(explanation)).not.toMatch(/q7z9x|w3k8j|typed-into/);
  });
});

describe('crosscheck explain', () => {
  const run = (files, ...flags) => workspace(files).crosscheck('explain', 'xr.yaml', 'composition.yaml', ...flags);

  it('prints each step and condition', async () => {
    const { code, stdout } = await run(exampleFiles('condition', 'mended'));
    expect(code).toBe(0);
    expect(stdout).toContain('if observed.composite.resource.spec.replicated == true: false  (composition.yaml:23)');
    expect(stdout).toContain('+ primary (Database)');
  });

  it('explains a render that fails, as JSON', async () => {
    const { code, stdout } = await run(exampleFiles('kcl-patch-by-name', 'broken'), '--format', 'json');
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      steps: [{ status: 'ran' }, { status: 'failed' }],
      diagnostics: [{ code: 'unknown-resource-name' }],
    });
  });

  it('suggests the key that was meant', async () => {
    const { code, stderr } = await run(exampleFiles('condition', 'mended'), '--resource', 'primry');
    expect([code, stderr]).toEqual([1, expect.stringContaining('Did you mean "primary"?')]);
  });
});

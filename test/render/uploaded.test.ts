import { describe, expect, it } from 'vitest';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { explain } from '../../src/render/explain/explain.ts';
import { linesRunTask } from '../../src/tasks/renders/lines-run-task.ts';
import { renderTask } from '../../src/tasks/renders/render-task.ts';
import { kclDatabase, kclStep, lineOf, exampleFiles as mistake } from '../diagnostics/support.ts';
import { bundleOf, composition, managed, templateStep, xr } from '../support/manifests.ts';
import { exampleFiles } from '../support/platform-history.ts';
import { renderFiles } from '../support/render.ts';

const textOf = (manifest) => bundleOf({ manifest }).get('manifest');
const run = (task, files) => task({ bundle: bundleOf(files), options: {}, settings: defaultFunctionSettings }, {});
const stored = async (files) => JSON.parse((await run(renderTask, files)).output);

describe('a stored render', () => {
  it.each([
    ['kcl-patch-by-name', 'unknown-resource-name'],
    ['matcher-by-name', 'unknown-resource-name'],
    ['list-replaced', 'list-replaced-on-apply'],
    ['first-reconcile', 'fails-on-first-reconcile'],
    ['condition', 'condition-not-supported'],
  ])('of the mistake %s has %s until it is mended', async (name, code) => {
    const { diagnostics } = await stored(mistake(name, 'broken'));
    expect(diagnostics).toMatchObject([{ code, file: 'composition.yaml', excerpt: expect.any(String) }]);
    expect((await stored(mistake(name, 'mended'))).diagnostics).toEqual([]);
  });

  const nested = exampleFiles('nested');
  const inner = Object.keys(nested).find((file) => nested[file].includes('gotemplating.fn'));

  it('has the error of a nested XR, and keeps its own result', async () => {
    expect((await stored(nested)).diagnostics).toEqual([]);
    const { result, diagnostics } = await stored({ ...nested, [inner]: nested[inner].replace('}}', '| qoute }}') });
    expect(result).toBeDefined();
    expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringMatching(/^In the nested XR "/) }]);
    expect(lineOf(diagnostics[0])).toContain('qoute');
  });

  it('only warns of a nested XR whose function is not at hand', async () => {
    const files = {
      ...nested,
      [inner]: nested[inner].replace('name: function-go-templating', 'name: ours').replace('gotemplating.fn', 'ours'),
    };
    expect((await stored(files)).diagnostics).toMatchObject([{ severity: 'warning', code: 'unknown-function' }]);
  });
});

describe('the file that is blamed', () => {
  const input = { apiVersion: 'gotemplating.fn.crossplane.io/v1beta1', kind: 'GoTemplate', source: 'FileSystem' };
  const step = { ...templateStep(''), input: { ...input, fileSystem: { dirPath: '/templates' } } };
  const files = {
    'xr.yaml': xr({ size: 1 }),
    'z-composition.yaml': textOf(composition([step])),
    'templates/db.yaml': `{{- if true }}\n${managed('db')}\n{{- end }}\n`,
  };

  it.each([
    ['a line that is not YAML', /^ +pipeline:/m, ' pipeline:'],
    ['a dirPath beside its fileSystem', /  dirPath/, 'dirPath'],
    ['a fileSystem beside its input', /^ +fileSystem:/m, '      fileSystem:'],
    ['a pipeline beside its spec', /^ +pipeline:/m, 'pipeline:'],
    ['a misspelt folder', '/templates', '/template'],
  ])('is the Composition with %s, and not its template', async (_, text, mistaken) => {
    expect((await renderFiles(files)).failure).toBeUndefined();
    const broken = files['z-composition.yaml'].replace(text, mistaken);
    const { diagnostics } = await stored({ ...files, 'z-composition.yaml': broken });
    expect(diagnostics[0]).toMatchObject({ severity: 'error', file: 'z-composition.yaml' });
  });

  it('is a broken manifest, though it has braces', async () => {
    const { failure } = await renderFiles({ ...files, 'xr.yaml': `${textOf(files['xr.yaml'])} note: "{{ x }}"\n` });
    expect(failure).toMatchObject({ code: 'invalid-yaml', location: { file: 'xr.yaml' } });
  });

  it("is not another program's, which is left out with a warning", async () => {
    const others = { 'tsconfig.json': '{\n  // Note: strict\n  "strict": true, /* x: y */\n}', 'words.json': '["a"]' };
    const { result, diagnostics } = await renderFiles({ ...files, ...others, 'package.json': '{"name": "x"}' });
    expect(Object.keys(result.resources)).toEqual(['db']);
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('tsconfig.json') }]);
  });
});

it.each(['list[0]', 'a]b', "'quoted'", ''])('a field with the key "%s" can be explained', async (key) => {
  const files = { 'xr.yaml': xr({}), 'composition.yaml': composition([kclStep(kclDatabase(`"${key}" = [{a = 1}]`))]) };
  const field = `spec.forProvider[${JSON.stringify(key)}][0].a`;
  const explanation = explain(
    await renderFiles(files),
    { resource: 'db', field },
    { sources: bundleOf(files), secrets: [] },
  );
  expect(explanation.field).toMatchObject({ path: field, value: 1, writes: [{ via: 'kcl' }] });
});

it('tells the lines that ran from those that did not', async () => {
  const template = `${managed('db')}\n{{- if false }}\nskipped: {{ 1 }}\n{{- else }}\ntaken: {{ 2 }}\n{{- end }}`;
  const text = textOf(composition([templateStep(template)]));
  const [{ file, ran, missed }] = await run(linesRunTask, { 'xr.yaml': xr({}), 'composition.yaml': text });
  const textsOf = (lines) => lines.map((line) => text.split('\n')[line - 1].trim());
  expect([file, textsOf(missed)]).toEqual(['composition.yaml', ['skipped: {{ 1 }}']]);
  expect(textsOf(ran)).toContain('taken: {{ 2 }}');
});

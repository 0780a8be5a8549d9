import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { codesOf } from '../support/check.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { serve } from '../support/forge-stand-ins.ts';
import { emit, managed, templateStep, xr } from '../support/manifests.ts';
import { newProject } from '../support/projects.ts';
import { filesRunning, kclStep } from '../support/runaways.ts';
import { scratchFolder, startServer } from '../support/service.ts';

const folder = scratchFolder();
let service;

beforeAll(async () => {
  service = await startServer({
    CROSSCHECK_DATA_DIR: withEmptyDatabase(folder),
    // One job at a time, so that each render gets the very process that ran the one before.
    CROSSCHECK_CONCURRENCY: '1',
    KEPT_FROM_BUNDLES: 'of-the-operator',
  });
});

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

const render = (pipeline, more?) => service.api.render({ files: filesRunning(pipeline, more) });

describe('with the default limits', () => {
  const copies = (count, text) => [
    kclStep(
      `_text = ${text}\nitems = [{apiVersion = "v1", kind = "ConfigMap", metadata.name = "m\${i}", data.text = _text} for i in range(${count})]`,
    ),
  ];

  it('a render may not compose too many resources', async () => {
    expect((await render(copies(10_001, '""'))).error).toContain('limit of 10000');
  });

  it('a render or a case may not give too much output', async () => {
    const patch = { type: 'FromCompositeFieldPath', fromFieldPath: 'spec.text', toFieldPath: 'data.text' };
    const resources = Array.from({ length: 70 }, (_, i) => ({
      name: `copy-${i}`,
      base: { apiVersion: 'v1', kind: 'ConfigMap' },
      patches: [patch],
    }));
    const input = { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources };
    const step = { step: 'copy', functionRef: { name: 'function-patch-and-transform' }, input };
    const files = filesRunning([step], { 'xr.yaml': JSON.stringify(xr({ text: 'x'.repeat(2 ** 20) })) });
    expect(codesOf(await service.api.render({ files }))).toEqual(['output-limit']);
    const { id } = await (await newProject(service)).check({ files });
    expect(codesOf((await service.api.get(`/v1/checks/${id}/report`)).body.cases[0])).toEqual(['output-limit']);
  });

  const doubled = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
  it.each([
    ['aliases', `a0: &a0 [text]\n${doubled.join('\n')}`, /alias/],
    ['nesting', `a: ${'['.repeat(5000)}${']'.repeat(5000)}`, /1,?000/],
  ])('a document may not have too much %s', async (_, stream, limit) => {
    expect((await service.api.render(stream)).error).toMatch(limit);
  });

  const meddlers = {
    template: templateStep(
      '{{- $_ := set $xr.spec "seen" (add1 (default 0 $xr.spec.seen)) }}',
      '{{- $_ := set .input "seen" (add1 (default 0 .input.seen)) }}',
      '{{- $_ := set .context.shared "seen" (add1 (default 0 .context.shared.seen)) }}',
      '{{- $parsed := fromYaml "{seen: 0}" }}{{ $_ := set $parsed "seen" (add1 $parsed.seen) }}',
      '{{- $_ := mergeOverwrite (dict) (fromJson `{"__proto__": {"seen": 5}, "constructor": {"prototype": {"seen": 5}}}`) }}',
      managed('db', { seen: '{{ $xr.spec.seen }} {{ .input.seen }} {{ .context.shared.seen }} {{ $parsed.seen }}' }),
    ),
    KCL: kclStep(`import yaml
_params = option("params")
_spec = _params.oxr.spec
_spec.seen = (_spec.seen or 0) + 1
_shared = _params.ctx.shared
_shared.seen = (_shared.seen or 0) + 1
_parsed = yaml.decode("{seen: 0}")
_parsed.seen += 1
_odd = {"__proto__" = {seen = 5}} | {"constructor" = {prototype.seen = 5}}
_seen = "\${_spec.seen} \${_shared.seen} \${_parsed.seen} \${len([_odd])}"
items = [{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "db", spec.forProvider.seen = _seen}]`),
  };

  it.each(Object.entries(meddlers))('what a %s changes reaches no other render, case or pass', async (_, step) => {
    const more = { 'crosscheck.yaml': 'context: { shared: { stage: test } }' };
    const [first, second] = [await render([step], more), await render([step], more)];
    expect(first.result?.resources.db.spec.forProvider, first.error).toEqual({ seen: '1 1 1 1' });
    expect(second.result).toEqual(first.result);

    const project = await newProject(service);
    const { id } = await project.check({ files: filesRunning([step], { ...more, 'b.yaml': xr({}, { name: 'b' }) }) });
    const { cases } = (await service.api.get(`/v1/checks/${id}/report`)).body;
    expect(cases.map((one) => JSON.stringify(one.changes).includes('"1 1 1 1"'))).toEqual([true, true]);
  });

  it('a template that one render defines is unknown to the next', async () => {
    const use = emit('db', { spec: { text: '{{ include `shared` . }}' } });
    expect((await render([templateStep('{{- define "shared" }}mine{{ end }}', use)])).status).toBe('succeeded');
    expect((await render([templateStep(use)])).error).toContain('shared');
  });

  it('a bundle reaches no address, file or variable', async () => {
    const listener = await serve(() => ({ body: 'items = []' }));
    onTestFinished(listener.stop);
    const host = listener.origin.replace('http://', '');
    const keyFile = `${folder}/encryption-key`;
    const fromFolder = (dirPath) => {
      const step = templateStep();
      return { ...step, input: { ...step.input, source: 'FileSystem', fileSystem: { dirPath } } };
    };
    const steps = [
      ...[`oci://${host}/module`, `${listener.origin}/main.k`, `git::${listener.origin}/module.git`].map(kclStep),
      kclStep(
        `import file\nitems = [{apiVersion = "v1", kind = "Text", metadata.name = "a", text = file.read("${keyFile}")}]`,
      ),
      templateStep(managed('db', { text: '{{ env `KEPT_FROM_BUNDLES` }}' })),
      ...[folder, `../../../../../..${folder}`].map(fromFolder),
    ];
    for (const step of steps) {
      const refused = await render([step]);
      expect(refused.status, JSON.stringify(step)).toBe('failed');
      expect(codesOf(refused)).not.toContain('internal-error');
    }
    expect(listener.requests).toEqual([]);
  });
});

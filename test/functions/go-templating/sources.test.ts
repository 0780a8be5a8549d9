import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/support/errors.ts';
import { call, composed, fatalOf, inline, xr } from './support.ts';

const keysOf = ({ response }) => fatalOf(response) ?? Object.keys(response.desired.resources ?? {});
const folder = (dirPath) => ({ source: 'FileSystem', fileSystem: { dirPath } });

describe('inline templates', () => {
  it('share their variables', async () => {
    const templates = ['{{ $key := "b" }}', composed('a'), composed('{{ $key }}')];
    expect(keysOf(await call({ source: 'Inline', inline: { templates } }))).toEqual(['a', 'b']);
  });

  it('fail at the line of the one that is wrong', async () => {
    const { response, notes } = await call({
      source: 'Inline',
      inline: { templates: ['a\nb', '\n  {{ fail "no" }}'] },
    });
    expect(fatalOf(response)).toMatch(/^cannot execute template: template: manifests:5:5: /);
    expect(notes).toEqual([
      { kind: 'failure', origin: { path: ['inline', 'templates', 1], position: { line: 2, column: 6 } } },
    ]);
  });

  it('use other delimiters only if both are given', async () => {
    const template = composed('a[[ 1 ]]{{ 2 }}');
    expect(keysOf(await call(inline(template, { delims: { left: '[[', right: ']]' } })))).toEqual(['a1{{ 2 }}']);
    expect(keysOf(await call(inline(template, { delims: { left: '[[' } })))).toEqual(['a[[ 1 ]]2']);
  });

  it('refuse an unknown field', async () => {
    const { response, notes } = await call({ source: 'Inline', inline: { template: 'a', options: [] } });
    expect(fatalOf(response)).toContain('unknown name "options"');
    expect(notes[0].origin).toEqual({ path: ['inline', 'options'] });
  });
});

describe('a folder of templates', () => {
  const files = {
    'templates/a.yaml': composed('{{ $first }}-second'),
    'templates/a/vars.tpl': '{{ $first := "first" }}',
    'templates/.hidden/b.yaml': '{{ broken',
    'templates/.c.yaml': '{{ broken',
    'templates-old/d.yaml': '\n{{ if }}',
  };

  it.each(['templates', '/templates', './templates/'])('is walked in order from %s', async (dirPath) => {
    expect(keysOf(await call(folder(dirPath), {}, { files }))).toEqual(['first-second']);
  });

  it('fails at the line of a file', async () => {
    const { notes } = await call(folder('templates-old'), {}, { files });
    expect(notes[0].origin).toEqual({ file: 'templates-old/d.yaml', position: { line: 2, column: 7 } });
  });

  it('can be the default, by variable or by flag', async () => {
    const env = { FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE: 'templates' };
    expect(keysOf(await call(undefined, {}, { files, env }))).toEqual(['first-second']);
    const args = ['--debug', '--default-source', 'none'];
    expect(keysOf(await call(undefined, {}, { files, env, args }))).toContain('open none: no such file or directory');
  });
});

it('reads the template from the environment on each call', async () => {
  const input = { source: 'Environment', environment: { key: 'tpl' } };
  const withTemplate = (tpl) => call(input, { context: { 'apiextensions.crossplane.io/environment': { tpl } } });
  expect(keysOf(await withTemplate(composed('a')))).toEqual(['a']);
  expect(keysOf(await withTemplate(composed('b')))).toEqual(['b']);
  expect(keysOf(await withTemplate(1))).toContain('key: tpl value is not a string');
});

it('takes options from the input before the default', async () => {
  const env = { FUNCTION_GO_TEMPLATING_DEFAULT_OPTIONS: 'missingkey=zero,missingkey=error' };
  expect(keysOf(await call(inline(composed('{{ .x }}')), {}, { env }))).toContain('map has no entry for key "x"');
  expect(keysOf(await call(inline(composed('{{ .x }}'), { options: [] }), {}, { env }))).toEqual(['<no value>']);
});

describe('the time to live', () => {
  const annotated = (ttl) => ({
    observed: {
      composite: { resource: { ...xr, metadata: { annotations: { 'gotemplating.fn.crossplane.io/ttl': ttl } } } },
    },
  });

  it.each([
    ['the flag', undefined, {}, '120s'],
    ['the input', '1.5s', {}, '1.500s'],
    ['the flag, if the input is malformed', 'soon', {}, '120s'],
    ["the XR's annotation", '1s', annotated('1h'), '3600s'],
    ['nothing, if the annotation is malformed', '1s', annotated('soon'), '0s'],
  ])('comes from %s', async (_title, ttl, request, expected) => {
    const { response } = await call(inline('#', ttl && { ttl }), request, { args: ['--ttl=2m'] });
    expect(response.meta.ttl).toBe(expected);
  });

  it('must be a duration in a flag', async () => {
    await expect(call(inline('#'), {}, { args: ['--ttl=soon'] })).rejects.toThrow(InputError);
  });
});

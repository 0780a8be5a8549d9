import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { builtins } from '../../src/functions/builtins.ts';
import { isKnownRelease, lacks } from '../../src/functions/releases/history.ts';
import { actionsOf, checkEdit, codesOf, composing, reasonsOf } from '../support/check.ts';
import {
  autoReady,
  composition,
  emit,
  functionManifest,
  managed,
  observed,
  templateStep,
  xr,
} from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';

const pin = (name, tag, owner = 'xpkg.crossplane.io/crossplane-contrib') =>
  functionManifest(`function-${name}`, `${owner}/function-${name}${tag.startsWith('@') ? '' : ':'}${tag}`);
const stepOf = (name, input) => ({
  step: name,
  functionRef: { name: `function-${name}` },
  input: { apiVersion: 'a/v1', kind: 'Input', ...input },
});
const renderAt = (step, fn, files = {}) =>
  renderFiles({ 'xr.yaml': xr({ zones: ['a'] }), 'c.yaml': composition([step].flat()), 'f.yaml': fn, ...files });

const base = { apiVersion: 'db.example.org/v1', kind: 'Database' };
const patching = (...patches) => stepOf('patch-and-transform', { resources: [{ name: 'db', base, patches }] });
const zones = { fromFieldPath: 'spec.zones' };
const meta = (kind, rest) =>
  JSON.stringify({ apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1', kind, ...rest });
const withOptions = stepOf('go-templating', { source: 'Inline', inline: { template: ' ' }, options: [] });

describe('a pinned release', () => {
  it.each([
    ['go-templating', 'v0.11.9', 'v0.12.0', withOptions, 'unknown name "options"'],
    [
      'go-templating',
      'v0.4.1',
      'v0.5.0',
      templateStep('{{ $_ := getCompositeResource . }}'),
      'function "getCompositeResource" not defined',
    ],
    ['go-templating', 'v0.6.0', 'v0.7.0', templateStep(meta('Context', { data: {} })), 'invalid kind "Context"'],
    ['go-templating', 'v0.11.0', 'v0.11.1', templateStep('{{ range 2 }}{{ end }}'), "range can't iterate over 2"],
    [
      'patch-and-transform',
      'v0.4.0',
      'v0.5.0',
      patching({ ...zones, policy: { toFieldPath: 'MergeObjects' } }),
      'unknown toFieldPathPolicy',
    ],
    [
      'patch-and-transform',
      'v0.6.0',
      'v0.7.0',
      patching({ ...zones, transforms: [{ type: 'string', string: { type: 'Join', join: { separator: ',' } } }] }),
      'unknown name "join"',
    ],
    [
      'patch-and-transform',
      'v0.5.0',
      'v0.6.0',
      stepOf('patch-and-transform', { environment: { patches: [zones] } }),
      'resources is required',
    ],
    [
      'kcl',
      'v0.11.0',
      'v0.11.1',
      stepOf('kcl', {
        spec: { source: 'items = [{apiVersion = "meta.krm.kcl.dev/v1alpha1", kind = "Context", data = {}}]' },
      }),
      'invalid kind "Context"',
    ],
    [
      'sequencer',
      'v0.5.0',
      'v0.6.0',
      stepOf('sequencer', { rules: [{ sequence: ['a'], deleteOnly: true }] }),
      'unknown name "deleteOnly"',
    ],
  ])('of %s, %s, fails on what came in %s', async (name, older, newer, step, message) => {
    expect((await renderAt(step, pin(name, older))).diagnostics).toMatchObject([
      {
        code: 'function-too-old',
        message: expect.stringContaining(message),
        fix: expect.stringContaining(`from ${older} to ${newer}`),
      },
    ]);
    expect((await renderAt(step, pin(name, newer))).failure).toBeUndefined();
  });

  it.each([
    ['a later release', pin('go-templating', 'v0.99.0')],
    ['a digest', pin('go-templating', '@sha256:abc')],
    ['a build between releases', pin('go-templating', 'v0.0.0-20260101000000-abcdef')],
    ['a fork with tags of its own', pin('go-templating', 'v0.1.7', 'ghcr.io/acme')],
  ])('is not held against %s', async (_, fn) => {
    expect((await renderAt(withOptions, fn)).diagnostics).toEqual([]);
  });

  it('counts for a mirror, unless the settings call it a fork', async () => {
    const mirror = pin('go-templating', 'v0.11.0', 'registry.acme.io/cache');
    expect(codesOf(await renderAt(withOptions, mirror))).toEqual(['function-too-old']);
    const settings = { functions: [{ package: 'cache/function-go-templating', builtin: 'function-go-templating' }] };
    expect(codesOf(await renderAt(withOptions, mirror, { 'crosscheck.yaml': settings }))).toEqual([]);
  });

  it('is silent where the run uses nothing that differs', async () => {
    const fns = [pin('patch-and-transform', 'v0.2.1'), pin('auto-ready', 'v0.2.1')];
    expect(await renderAt([patching(zones), autoReady], fns)).toMatchObject({
      diagnostics: [],
      result: { resources: { db: { spec: { zones: ['a'] } } } },
    });
  });

  it('ignores an unknown field if it did not yet refuse one', async () => {
    const step = patching({ ...zones, policy: { mergeOptions: {} } });
    expect(await renderAt(step, pin('patch-and-transform', 'v0.3.0'))).toMatchObject({
      result: { resources: { db: { spec: { zones: ['a'] } } } },
      diagnostics: [{ code: 'older-function', fix: expect.stringContaining('ignores "mergeOptions"') }],
    });
    expect(codesOf(await renderAt(step, pin('patch-and-transform', 'v0.4.0')))).toEqual(['invalid-input']);
  });

  it.each([
    ['v0.2.1', ['db']],
    ['v0.3.0', []],
  ])('%s of patch-and-transform deletes %j for a required patch', async (tag, deleted) => {
    const step = patching({ fromFieldPath: 'spec.size', policy: { fromFieldPath: 'Required' } });
    const { result } = await renderAt(step, pin('patch-and-transform', tag), { 'o.yaml': observed('db') });
    expect(['db'].filter((key) => !(key in result.resources))).toEqual(deleted);
  });

  it.each([
    ['v0.5.2', undefined, ['older-function']],
    ['v0.6.0', 'READY_TRUE', []],
  ])('%s of auto-ready finds a ConfigMap %s', async (tag, ready, codes) => {
    const type = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'a' } };
    const report = await renderAt([templateStep(emit('map', type)), autoReady], pin('auto-ready', tag), {
      'o.yaml': observed('map', type),
    });
    expect([report.trace[1].response.desired.resources.map.ready, codesOf(report)]).toEqual([ready, codes]);
  });

  it.each([
    ['v0.10.0', 'Unknown', ['older-function']],
    ['v0.11.0', 'True', []],
  ])('%s of go-templating reads a bare condition as %s', async (tag, seen, codes) => {
    const step = templateStep(
      '{{ $c := getComposedResource . "db" | getResourceCondition "Ready" }}',
      managed('db', { seen: '{{ $c.Status }}' }),
    );
    const report = await renderAt(step, pin('go-templating', tag), {
      'o.yaml': observed('db', { status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
    });
    expect([report.result.resources.db.spec.forProvider.seen, codesOf(report)]).toEqual([seen, codes]);
  });

  it('of go-templating v0.11.0 sees no capabilities, and gives the XR an empty status', async () => {
    const step = templateStep('apiVersion: example.org/v1\nkind: XApp', managed('db', { meta: '{{ keys .meta }}' }));
    const { desired } = (await renderAt(step, pin('go-templating', 'v0.11.0'))).trace[0].response;
    expect([desired.composite.resource, desired.resources.db.resource.spec.forProvider]).toEqual([
      { status: {} },
      { meta: '[tag]' },
    ]);
  });

  it('cannot be followed into the variables of a container', async () => {
    const { failure } = await renderAt(templateStep('{{ env "HOME" }}'), pin('go-templating', 'v0.4.1'));
    expect(failure.kind).toBe('unsupported');
  });
});

describe('a Function bump', () => {
  const files = { 'xr.yaml': xr(), 'c.yaml': composing(managed('db')) };
  const bump = (name, from, to, common = {}, edits = {}) =>
    checkEdit({ ...files, ...common, 'f.yaml': pin(name, from) }, { 'f.yaml': pin(name, to), ...edits });

  it('passes, as an item of its own, between releases that are known', async () => {
    expect(await bump('go-templating', 'v0.9.2', 'v0.12.1')).toMatchObject({
      verdict: 'passed',
      groups: [{ gate: 'pass', summary: '1 XR moves the Function "function-go-templating" from v0.9.2 to v0.12.1.' }],
    });
  });

  it('shows what the new release does', async () => {
    const details = [{ name: 'user', type: 'FromValue', value: 'app' }];
    const step = stepOf('patch-and-transform', { resources: [{ name: 'db', base, connectionDetails: details }] });
    const common = { 'c.yaml': composition([step]), 'xr.yaml': xr({ crossplane: {} }, { namespace: 'a' }) };
    const report = await bump('patch-and-transform', 'v0.9.3', 'v0.10.0', common);
    expect([report.verdict, actionsOf(report.only)]).toEqual(['passed', ['create shop-connection-secret']]);
  });

  it.each(['v0.99.0', '@sha256:abc', 'v0.5.0@sha256:abc'])('to %s is held, and hides no deletion', async (tag) => {
    const report = await bump('auto-ready', 'v0.5.0', tag, {}, { 'c.yaml': composing('') });
    expect([reasonsOf(report), actionsOf(report.only)]).toEqual([['destructive', 'unknown-effect'], ['delete db!']]);
    const { functions } = parse(report.only.diagnostics[0].fix.replace(/^.*\n/, ''));
    expect(functions.map(({ version }) => version)).toEqual(['v0.5.0', tag.split('@').at(-1)]);
  });

  it('is held only if the case uses a difference that is not followed', async () => {
    const common = { 'c.yaml': composing('{{ with $xr.a }}{{ else with $xr.b }}{{ end }}') };
    expect(reasonsOf(await bump('go-templating', 'v0.8.0', 'v0.9.0', common))).toEqual(['unknown-effect']);
    expect(reasonsOf(await bump('go-templating', 'v0.8.0', 'v0.9.0'))).toEqual([]);
  });

  it.each([
    [undefined, ['unknown-effect']],
    ['v2', []],
  ])('that needs Crossplane 2, with the setting %s, gives %j', async (crossplane, reasons) => {
    const common = { 'c.yaml': composition([stepOf('environment-configs', {})]), 'crosscheck.yaml': { crossplane } };
    expect(reasonsOf(await bump('environment-configs', 'v0.6.0', 'v0.7.0', common))).toEqual(reasons);
  });
});

describe('the tables of releases', () => {
  it.each(builtins.filter(({ history }) => history))(
    'of $name date each change by a release that was read',
    ({ history, version }) => {
      const tags = [version, ...Object.values(history.changes).map(({ since }) => since.replace('>', ''))];
      expect(tags.filter((tag) => !isKnownRelease(history, tag))).toEqual([]);
    },
  );

  it('order versions by number', () => {
    expect(['v0.9.9', 'v0.10.0', 'v0.10.1', 'latest'].map((tag) => lacks(tag, { since: 'v0.10.0' }))).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect(['v0.10.0', 'v0.10.1'].map((tag) => lacks(tag, { since: '>v0.10.0' }))).toEqual([true, false]);
  });
});

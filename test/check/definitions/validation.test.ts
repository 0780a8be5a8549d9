import { describe, expect, it } from 'vitest';
import { mistakeInSchedule } from '../../../src/check/findings/definitions/schedule.ts';
import { overlay } from '../../../src/manifests/json.ts';
import { checkEdit, checkFiles, codesOf, composing } from '../../support/check.ts';
import { autoReady, composition, functionManifest, managed, xr, xrd, yaml } from '../../support/manifests.ts';

const app = { 'xr.yaml': xr(), 'composition.yaml': composing(managed('db')) };
const other = (steps, spec) => composition(steps, { kind: 'XOther', ...spec });
const otherXrd = (options) => xrd({ kind: 'XOther', ...options });
const version = (name, referenceable) => ({ name, served: true, referenceable, schema: { openAPIV3Schema: {} } });
const claimNames = { kind: 'Other', plural: 'others' };
const legacy = (spec) => other(undefined, { mode: undefined, ...spec });
const template = (name) => ({ name, base: { apiVersion: 'v1', kind: 'ConfigMap' } });
const findingsIn = async (document) => (await checkFiles({ ...app, 'other.yaml': document })).diagnostics;

describe("Crossplane's own objects", () => {
  it.each([
    ['spec.pipeline[ready]: two items have the same name', other([autoReady, autoReady])],
    ['spec.pipeline[0].step: it is required', other([{ functionRef: { name: 'f' } }])],
    ['spec.pipeline[ready].input.kind: it is required', other([{ ...autoReady, input: { apiVersion: 'a/v1' } }])],
    ['spec.mode: the value "pipeline" is not supported', other([autoReady], { mode: 'pipeline' })],
    ['spec.resources: the mode Resources needs it', other([autoReady], { mode: undefined, environment: {} })],
    ['two resources have the same name', legacy({ resources: [template('a'), template('a')] })],
    ['metadata.labels.tier: it has the wrong type', other([autoReady], { labels: { tier: 1 } })],
    ['does not have this kind', { ...other([autoReady]), apiVersion: 'apiextensions.crossplane.io/v2' }],
    ['spec.package: it is required', functionManifest('function-auto-ready', undefined)],
    ['only a legacy XRD can have claims', otherXrd({ version: 'v2', claimNames })],
    ['only a legacy XRD can have claims', otherXrd({ scope: 'Namespaced', claimNames })],
    ['v2 has no LegacyCluster', otherXrd({ version: 'v2', scope: 'LegacyCluster' })],
    ['it must be "xothers.example.org"', overlay(otherXrd(), { metadata: { name: 'xother.example.org' } })],
    ["spec.claimNames.kind: it is the XR's too", otherXrd({ claimNames: { ...claimNames, kind: 'XOther' } })],
    ['referenceable, not 2', otherXrd({ versions: [version('v1', true), version('v2', true)] })],
    ['referenceable, not 0', otherXrd({ versions: [version('v1', false)] })],
    ['two versions have the same name', otherXrd({ versions: [version('v1', true), version('v1', false)] })],
    ['it has no schema', otherXrd({ versions: [{ ...version('v1', true), schema: undefined }] })],
    ['status.id of the schema of v1: it has no type', otherXrd({ status: { id: {} } })],
  ])('are refused for %s', async (message, document) => {
    expect((await findingsIn(document)).filter(({ severity }) => severity === 'error')).toEqual([
      expect.objectContaining({
        code: 'invalid-definition',
        message: expect.stringContaining(message),
        file: 'other.yaml',
        line: expect.any(Number),
        fix: expect.any(String),
      }),
    ]);
  });

  it.each([
    ['a Composition of 1.x', legacy({ resources: [template('a')], environment: { environmentConfigs: [] } })],
    ['a pipeline of 1.x', other([autoReady], { environment: {} })],
    ['a pipeline with no mode', other([autoReady], { mode: undefined })],
    ['what Crossplane does not copy', otherXrd({ spec: { type: 'strnig', anyOf: [{ type: 'string' }] } })],
    ['a keyword in another case', otherXrd({ status: { id: { Type: 'string' } } })],
    ['a keyword for another tool', otherXrd({ status: { id: { type: 'string', examples: ['a'], 'x-order': 1 } } })],
    [
      "a rule on Crossplane's fields",
      otherXrd({ spec: { 'x-kubernetes-validations': [{ rule: "self.compositionRef.name != ''" }] } }),
    ],
    ['a keyword in two cases', otherXrd({ status: { id: { type: 'string', Type: 'array' } } })],
    ['the code of ytt', `#@ load("@ytt:data", "data")\n${yaml(otherXrd({ group: null }))}`],
    ['a placeholder', otherXrd({ group: '{{ .group }}' })],
  ])('pass with %s', async (_, document) => {
    expect(await findingsIn(document)).toEqual([]);
  });

  it('are held to the release that the settings name, and a new setting is blamed for that', async () => {
    const base = { ...app, 'other.yaml': [legacy({ resources: [template('a')] }), functionManifest('f', 'team/f:v1')] };
    const errorsOn = async (crossplane) =>
      (await checkEdit(base, { 'crosscheck.yaml': { crossplane } })).diagnostics
        .filter(({ code, preexisting }) => code === 'invalid-definition' && !preexisting)
        .map(({ message }) => /at (\S+):/.exec(message)[1]);
    expect(await errorsOn('v1')).toEqual([]);
    expect(await errorsOn('v2')).toEqual(['spec.pipeline', 'spec.package']);
  });

  it('are refused for an unknown field', async () => {
    expect(await findingsIn(other([{ ...autoReady, inputs: {} }]))).toMatchObject([
      { code: 'unknown-definition-field', severity: 'error', fix: expect.stringContaining('"input"') },
    ]);
  });

  it('are blamed only for the faults that a change adds', async () => {
    const base = { ...app, 'xrd.yaml': xrd({ status: { id: {} } }) };
    const moved = await checkEdit(base, { 'xrd.yaml': xrd({ status: { first: { type: 'string' }, id: {} } }) });
    expect(moved).toMatchObject({ verdict: 'passed', diagnostics: [{ preexisting: true }] });
    const worse = await checkEdit(base, { 'xrd.yaml': xrd({ status: { id: {}, name: {} } }) });
    expect([worse.verdict, worse.diagnostics.map(({ preexisting }) => preexisting)]).toEqual([
      'failed',
      [true, undefined],
    ]);
  });

  it.each([
    [{ claimNames }, { claimNames: { ...claimNames, plural: 'more' } }, ['immutable-field']],
    [{}, { claimNames }, []],
    [{ claimNames }, {}, []],
    [{}, { names: { kind: 'XOther', plural: 'xothers', shortNames: ['xo'] } }, ['immutable-field']],
    [{ enforcedCompositionRef: { name: 'a' } }, { enforcedCompositionRef: { name: 'b' } }, ['immutable-field']],
    [{}, { versions: [version('v2', true)] }, ['stored-version-dropped']],
    [{ versions: [version('v0', false), version('v1', true)] }, {}, []],
  ])('on going from %j to %j give %j', async (before, after, codes) => {
    const report = await checkEdit({ ...app, 'other.yaml': otherXrd(before) }, { 'other.yaml': otherXrd(after) });
    expect(codesOf(report)).toEqual(codes);
  });
});

describe('a schedule', () => {
  it.each(['* * * * *', '*/5 0-6,22 ? JAN-mar mon-fri', '@daily', '@every 1h30m', 'CRON_TZ=Asia/Tokyo 0 3 * * 0'])(
    'may be %s',
    (schedule) => expect(mistakeInSchedule(schedule)).toBeUndefined(),
  );
  it.each(['', '0 0 * * * *', '60 * * * *', '0 0 * * 7', '*/0 * * * *', '5-1 * * * *', '@often', '@every 1d'])(
    'may not be "%s"',
    (schedule) => expect(mistakeInSchedule(schedule)).toEqual(expect.any(String)),
  );
});

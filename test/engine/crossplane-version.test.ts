import { describe, expect, it } from 'vitest';
import { rangeOfPackage } from '../../src/engine/crossplane-version.ts';
import { checkEdit, codesOf } from '../support/check.ts';
import { autoReady, composition, functionManifest, managed, templateStep, xr, xrd } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';

const configuration = (version) => ({
  apiVersion: 'meta.pkg.crossplane.io/v1',
  kind: 'Configuration',
  metadata: { name: 'platform' },
  spec: { crossplane: { version } },
});
const config = {
  apiVersion: 'apiextensions.crossplane.io/v1alpha1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'prod' },
  data: { zone: 'north' },
};
const step = templateStep(
  '{{ $zone := dig "context" "apiextensions.crossplane.io/environment" "zone" "none" . }}',
  managed('db', { zone: '{{ $zone }}' }),
);
const environment = { environmentConfigs: [{ ref: { name: 'prod' } }] };
const withEnvironment = {
  'xr.yaml': xr(),
  'config.yaml': config,
  'apis/c.yaml': composition([step, autoReady], { environment }),
};
const resources = [{ name: 'db', base: { apiVersion: 'db.example.org/v1', kind: 'Database' } }];
const legacy = { 'xr.yaml': xr(), 'c.yaml': composition(undefined, { mode: 'Resources', resources }) };

describe('the release of Crossplane', () => {
  it.each([
    ['>=v1.14.1-0', [114, Infinity]],
    ['>=v1.18.0, <v2.0.0', [118, 200]],
    ['^v1.15', [115, 200]],
    ['~1.16.2', [116, 117]],
    ['>= 2.0.0-rc.1', [200, Infinity]],
    ['<v1.17.3', [0, 118]],
    ['^1.20 || ^2', undefined],
  ])('is read from the constraint %s', (constraint, expected) => {
    const range = rangeOfPackage(configuration(constraint));
    expect(range && [range.from, range.below]).toEqual(expected);
  });

  it.each([
    ['nothing', {}, 'north', ['wrong-crossplane']],
    ['v1.17', { 'crosscheck.yaml': { crossplane: 'v1.17' } }, 'north', []],
    ['v1.18', { 'crosscheck.yaml': { crossplane: 'v1.18' } }, 'none', ['wrong-crossplane']],
    ['a v2 XRD', { 'xrd.yaml': xrd({ version: 'v2', scope: 'Cluster' }) }, 'none', ['wrong-crossplane']],
    ['its package', { 'crossplane.yaml': configuration('>=v2.0.0') }, 'none', ['wrong-crossplane']],
    ['another package', { 'other/crossplane.yaml': configuration('>=v2.0.0') }, 'north', ['wrong-crossplane']],
  ])('decides on spec.environment, given %s', async (_, files, zone, codes) => {
    const report = await renderFiles({ ...withEnvironment, ...files });
    expect([report.result.resources.db.spec.forProvider.zone, codesOf(report)]).toEqual([zone, codes]);
  });

  it('fails a check of spec.environment on a release without it', async () => {
    const report = await checkEdit(withEnvironment, { 'crossplane.yaml': configuration('>=v1.18.0') });
    expect([report.verdict, codesOf(report.only)]).toEqual(['failed', ['invalid-composition']]);
  });

  it('fails a change that takes mode Resources to Crossplane 2', async () => {
    const report = await checkEdit(
      { ...legacy, 'crossplane.yaml': configuration('>=v1.14.0') },
      { 'crossplane.yaml': configuration('>=v2.0.0') },
    );
    expect(report).toMatchObject({
      verdict: 'failed',
      only: { diagnostics: [{ message: expect.stringContaining('Crossplane 2, which has no mode Resources') }] },
    });
  });

  it.each([
    ['v1', 'v0.7.0', true],
    ['v1', 'v0.6.0', false],
    ['v2', 'v0.2.0', true],
    ['v2', 'v0.3.0', false],
  ])('%s does not answer environment-configs %s: %s', async (crossplane, tag, warns) => {
    const name = 'function-environment-configs';
    const report = await renderFiles({
      ...withEnvironment,
      'apis/c.yaml': composition([{ step: 'configs', functionRef: { name }, input: { spec: environment } }]),
      'f.yaml': functionManifest(name, `xpkg.crossplane.io/crossplane-contrib/${name}:${tag}`),
      'crosscheck.yaml': { crossplane },
    });
    expect(codesOf(report)).toEqual(warns ? ['wrong-crossplane'] : []);
  });
});

import { describe, expect, it } from 'vitest';
import { checkJunit } from '../../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../../src/reports/check-markdown.ts';
import { checkSarif } from '../../../src/reports/check-sarif.ts';
import { checkText } from '../../../src/reports/check-text.ts';
import { painter } from '../../../src/reports/terminal.ts';
import { checkFiles, composing } from '../../support/check.ts';
import { composition, environmentStep, managed, templateStep, xr } from '../../support/manifests.ts';
import { liveResource, liveXr } from '../../support/snapshots.ts';

const environment = (region) => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'cluster' },
  data: { region },
});
const withResource = (name, size) => [
  liveXr(name),
  liveResource(liveXr(name), 'db', { spec: { forProvider: { size } } }),
];
const check = (head, base, clusters) => checkFiles({ ...base, ...head }, base, { clusters });
const placesOf = ({ cases }) =>
  cases.filter(({ generated }) => !generated).map(({ id, cluster, status }) => [id, cluster, status]);

describe('several clusters', () => {
  it('each have a case of an XR that is in them, with their own objects', async () => {
    const region = '{{ index .context `apiextensions.crossplane.io/environment` `region` }}';
    const pipeline = (fields) => ({
      'composition.yaml': composition([environmentStep('cluster'), templateStep(managed('db', fields))]),
    });
    const report = await check(
      pipeline({ region }),
      { ...pipeline({}), 'shop.yaml': xr(), 'new.yaml': xr({}, { name: 'new' }) },
      {
        prod: [environment('eu'), ...withResource('shop'), liveXr('orders')],
        test: [environment('us'), liveXr('shop')],
      },
    );
    expect(report.cases.map(({ id, cluster, changes }) => [id, cluster, changes[0].fields[0].after])).toEqual([
      ['XApp/new', undefined, 'eu'],
      ['XApp/orders', 'prod', 'eu'],
      ['XApp/shop@prod', 'prod', 'eu'],
      ['XApp/shop@test', 'test', 'us'],
    ]);
    const texts = [checkText(report, { paint: painter(false) }), checkMarkdown(report), checkJunit(report)];
    for (const text of texts) expect(text).toMatch(/XApp\/orders in prod[^]*XApp\/shop@test(?! in)/);
  });

  it('each take the files in the folder of their name', async () => {
    const base = {
      'composition.yaml': composing(managed('db', { size: '{{ $xr.spec.size }}' })),
      'clusters/dev/shop.yaml': xr({ size: 'tiny' }),
      'clusters/prod/shop.yaml': xr({ size: 'large' }),
      'clusters/test/shop.yaml': xr({ size: 'small' }),
    };
    const clusters = { prod: withResource('shop', 'large'), test: withResource('shop', 'small') };
    const report = await check({ 'clusters/test/shop.yaml': undefined }, base, clusters);
    expect(placesOf(report).map(([, ...rest]) => rest)).toEqual([
      [undefined, 'unchanged'],
      ['prod', 'unchanged'],
      ['test', 'removed'],
    ]);
    expect(report.drift).toBeUndefined();
    expect(checkSarif(report, { version: '1' })).toContain('Affects XApp/shop@test');
  });

  it('may give one external name to a resource in each', async () => {
    const named = (annotations) => ({
      'composition.yaml': composing(managed('db', {}, { metadata: { annotations } })),
    });
    const files = named({ 'crossplane.io/external-name': 'main' });
    const clashes = async (clusters) => (await check({}, files, clusters)).diagnostics.length;
    expect([
      await clashes({ prod: [liveXr('a')], test: [liveXr('b')] }),
      await clashes({ prod: [liveXr('a'), liveXr('b')] }),
    ]).toEqual([0, 1]);
  });
});

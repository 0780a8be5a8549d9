import { describe, expect, it } from 'vitest';
import { actionsOf, checkFiles, composing } from '../../support/check.ts';
import { managed, observed, xr, xrd } from '../../support/manifests.ts';
import { liveResource, liveXr } from '../../support/snapshots.ts';

const composition = composing(managed('db', { size: '{{ $xr.spec.size }}' }));
const inGit = { 'xr.yaml': xr({ size: 'small' }), 'composition.yaml': composition };
const live = (name, spec = { size: 'large' }) => ({
  ...xr(spec, { name }),
  status: { conditions: [{ type: 'Ready', status: 'True' }] },
});
const statusesOf = ({ cases }) => cases.map(({ id, status }) => `${id} ${status}`);
const check = (head, base, ...objects) => checkFiles(head, base, { snapshot: { 'fleet.yaml': objects } });

describe('a snapshot', () => {
  it('adds its XRs whatever the paths, and is silent about the resources of others', async () => {
    const files = { ...inGit, 'crosscheck.yaml': { paths: ['*.yaml'] } };
    const owner = { apiVersion: 'other.org/v1', kind: 'XOther', name: 'other', uid: '1', controller: true };
    const report = await check(
      files,
      files,
      live('orders'),
      observed('db', { metadata: { ownerReferences: [owner] } }),
    );
    expect([statusesOf(report), report.diagnostics]).toEqual([['XApp/orders unchanged', 'XApp/shop unchanged'], []]);
  });

  it("gives way to git's version of an object", async () => {
    const head = { ...inGit, 'composition.yaml': composing(managed('other')) };
    const report = await check(head, inGit, live('shop'), live('orders'), composition);
    expect(statusesOf(report)).toEqual(['XApp/orders changed', 'XApp/shop changed']);
    expect(actionsOf(report.cases[0])).toEqual(['delete db!', 'create other']);
  });

  it('hides no removal from git, and is the base of an XR that git takes over', async () => {
    const head = { 'composition.yaml': composition, 'orders.yaml': xr({ size: 'small' }, { name: 'orders' }) };
    const report = await check(head, inGit, live('shop'), live('orders'));
    expect(statusesOf(report)).toEqual(['XApp/orders changed', 'XApp/shop removed']);
  });

  it('makes one case of a claim and its XR', async () => {
    const claim = (name, metadata) => xr({ size: 'small' }, { name, ...metadata }, 'App');
    const bound = (name) =>
      live(`${name}-x7k2p`, {
        size: 'small',
        claimRef: { apiVersion: 'example.org/v1', kind: 'App', name, namespace: 'default' },
      });
    const files = {
      'claim.yaml': claim('shop'),
      'composition.yaml': composition,
      'xrd.yaml': xrd({
        spec: { 'x-kubernetes-preserve-unknown-fields': true },
        claimNames: { kind: 'App', plural: 'apps' },
      }),
    };
    const claims = ['shop', 'orders'].map((name) => claim(name, { namespace: 'default' }));
    const report = await check(files, files, ...claims, bound('shop'), bound('orders'));
    expect(report.cases.map(({ id }) => id)).toEqual(['App/shop', 'XApp/orders-x7k2p']);
  });

  it.each([
    ['with', { namespace: 'default' }],
    ['without', {}],
  ])('is the base of a claim that git takes over, %s a namespace', async (_, metadata) => {
    const claimNames = { kind: 'App', plural: 'apps' };
    const base = {
      'composition.yaml': composition,
      'xrd.yaml': xrd({ spec: { properties: { size: { type: 'string' } } }, claimNames }),
    };
    const labels = { 'crossplane.io/claim-name': 'shop', 'crossplane.io/claim-namespace': 'default' };
    const claimRef = { apiVersion: 'example.org/v1', kind: 'App', name: 'shop', namespace: 'default' };
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
    const bound = liveXr('shop-x7k2p', { size: 'small', claimRef }, { labels, annotations });
    const db = liveResource(bound, 'db', { metadata: { labels }, spec: { forProvider: { size: 'small' } } });
    const head = { ...base, 'claim.yaml': xr({ size: 'large' }, { name: 'shop', ...metadata }, 'App') };
    const report = await check(head, base, bound, db);
    expect([report.verdict, actionsOf(report.only)]).toEqual(['passed', ['update db']]);
  });

  it("tells which Composition git's XR has chosen", async () => {
    const named = (name, key) => ({ ...composing(managed(key)), metadata: { name } });
    const base = {
      'xr.yaml': xr({}),
      'xrd.yaml': xrd({ spec: { properties: {} }, defaultCompositionRef: { name: 'new' } }),
      'new.yaml': named('new', 'cache'),
      'old.yaml': named('old', 'db'),
    };
    const shop = liveXr('shop', { compositionRef: { name: 'old' } });
    const report = await check({ ...base, 'old.yaml': named('old', 'other') }, base, shop, liveResource(shop, 'db'));
    expect([actionsOf(report.cases[0]), report.drift]).toEqual([['delete db!', 'create other'], undefined]);
  });
});

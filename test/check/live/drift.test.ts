import { describe, expect, it } from 'vitest';
import { checkJunit } from '../../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../../src/reports/check-markdown.ts';
import { checkSarif } from '../../../src/reports/check-sarif.ts';
import { checkText } from '../../../src/reports/check-text.ts';
import { painter } from '../../../src/reports/terminal.ts';
import { actionsOf, checkFiles, composing, databaseCrd } from '../../support/check.ts';
import { emit, managed } from '../../support/manifests.ts';
import { liveResource, liveXr } from '../../support/snapshots.ts';

const shop = liveXr('shop');
const db = (forProvider, more) => liveResource(shop, 'db', { spec: { forProvider }, ...more });
const filesOf = (...pieces) => ({ 'composition.yaml': composing(...pieces) });
const check = (head, base, ...objects) => checkFiles(head, base, { snapshot: { 'fleet.yaml': [shop, ...objects] } });
const small = filesOf(managed('db', { size: 'small' }));

describe('drift', () => {
  const drifted = [db({ size: 'huge' }), liveResource(shop, 'old')];

  it.each([
    ['no change', small, small, []],
    ['a change', filesOf(managed('db', { size: 'large' })), small, ['update db']],
  ])('is reported apart from %s, and does not hold it', async (_, head, base, actions) => {
    const report = await check(head, base, ...drifted);
    expect([report.verdict, actionsOf(report.only)]).toEqual(['passed', actions]);
    expect(report.only.drift).toMatchObject([
      { resource: 'db', state: 'differs', fields: [{ path: 'spec.forProvider.size', before: 'huge', after: 'small' }] },
      { resource: 'old', name: 'shop-old', state: 'not-composed' },
    ]);
  });

  it('is in every format', async () => {
    const report = await check(small, undefined, ...drifted);
    const texts = [
      checkText(report, { paint: painter(false) }),
      checkMarkdown(report),
      checkJunit(report),
      checkSarif(report, { version: '1' }),
    ];
    for (const text of texts)
      expect(text).toMatch(
        /1 XR has a live Database .*old.* that is not composed[^]*differs in .?spec.forProvider.size/,
      );
    expect(texts[2]).not.toContain('<failure');
  });

  it('hides neither a deletion by the change, nor that the change takes a live resource back', async () => {
    const report = await check(filesOf(managed('old', { size: 'small' })), small, ...drifted);
    expect([report.verdict, actionsOf(report.only)]).toEqual(['needs-approval', ['delete db!', 'update old']]);
  });

  it('has no defaults, late-initialised or pruned fields, or lists in another order', async () => {
    const rules = { type: 'array', items: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const schema = {
      rules,
      zones: { type: 'array', items: { type: 'string' } },
      tier: { type: 'string', default: 'basic' },
      note: { type: 'string' },
    };
    const files = {
      ...filesOf(managed('db', { rules: [{ port: 1 }], zones: ['a', 'b'], note: '' })),
      'crd.yaml': databaseCrd(schema),
    };
    const report = await check(files, files, db({ rules: [{ port: 1, protocol: 'tcp' }], zones: ['b', 'a'] }));
    expect([report.only.status, report.drift]).toEqual(['unchanged', undefined]);
  });

  it('has no value that comes from the clock or from chance', async () => {
    const files = filesOf(
      managed('db', { size: 'small', id: '{{ uuidv4 }}', day: 'on {{ now | date `2006-01-02` }}' }),
    );
    const report = await check(files, files, db({ size: 'huge', id: 'another', day: 'on 2026-11-02' }));
    expect(report.only.drift[0].fields.map(({ path }) => path)).toEqual(['spec.forProvider.size']);
  });

  it("has none of Kubernetes' defaults and spellings", async () => {
    const type = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { namespace: 'apps' } };
    const files = filesOf(emit('quota', { ...type, spec: { hard: { cpu: '2000m' } } }));
    const report = await check(
      files,
      files,
      liveResource(shop, 'quota', { ...type, spec: { hard: { cpu: '2' } }, status: {} }),
    );
    expect([report.only.status, report.drift]).toEqual(['unchanged', undefined]);
  });

  it('has a field that Crossplane applied and the base no longer renders, but not one of the provider', async () => {
    const entry = (manager, operation, ...fields) => ({
      manager,
      operation,
      apiVersion: 'db.example.org/v1',
      fieldsV1: { 'f:spec': { 'f:forProvider': Object.fromEntries(fields.map((field) => [`f:${field}`, {}])) } },
    });
    const managedFields = [
      entry('apiextensions.crossplane.io/composed/1f', 'Apply', 'size', 'public'),
      entry('provider', 'Update', 'zone'),
    ];
    const report = await check(
      small,
      small,
      db({ size: 'small', public: true, zone: 'a' }, { metadata: { managedFields } }),
    );
    expect(report.drift.map(({ fields }) => fields)).toEqual([[{ path: 'spec.forProvider.public', before: true }]]);
  });

  it('is not guessed for an XR that is pinned to an unknown revision', async () => {
    const pinned = liveXr('shop', { compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name: 'older' } });
    const report = await checkFiles(small, small, { snapshot: { 'fleet.yaml': [pinned, ...drifted] } });
    expect([report.only.status, report.drift]).toEqual(['unchanged', undefined]);
  });
});

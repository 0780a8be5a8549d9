import { describe, expect, it } from 'vitest';
import { checkMarkdown } from '../../../src/reports/check-markdown.ts';
import { checkFiles, composing, databaseCrd } from '../../support/check.ts';
import { emit, managed, xrd } from '../../support/manifests.ts';
import { liveResource, liveXr, secret, withSecret } from '../../support/snapshots.ts';

const password = 'planted-Pa55word';
const shop = liveXr('shop');
const check = (head, base, ...objects) =>
  checkFiles({ ...base, ...head }, base, { snapshot: { 'fleet.yaml': objects } });
const shown = ({ outcomes: _, ...report }) => JSON.stringify(report) + checkMarkdown(report);

describe("a snapshot's secrets", () => {
  it.each([
    ['a pattern', { type: 'string', pattern: '^\\d+$' }],
    ['an enum', { type: 'string', enum: ['a'] }],
    ['a type', { type: 'integer' }],
    ['a rule', { type: 'string', 'x-kubernetes-validations': [{ rule: 'false', messageExpression: '"no " + self' }] }],
  ])('are not quoted when a live XR no longer fits %s of its XRD', async (_, note) => {
    const properties = { note, password: { type: 'string' } };
    const files = { 'composition.yaml': composing(managed('db')), 'xrd.yaml': xrd({ spec: { properties } }) };
    const report = await check({}, files, liveXr('shop', { note: 'planted-note', password }));
    const [diagnostic] = report.only.diagnostics;
    expect(diagnostic).toMatchObject({
      code: 'invalid-xr',
      file: '@snapshot/fleet.yaml',
      message: expect.stringContaining('spec.note'),
    });
    expect(diagnostic.excerpt).toBeUndefined();
    expect(shown(report)).not.toContain('planted');
  });

  it('are not printed by a template that decodes and respells them', async () => {
    const reading = withSecret('login', managed('db', { note: '{{ $data.password | b64dec | replace `` `.` }}' }));
    const base = { 'composition.yaml': composing(managed('db')) };
    const report = await check({ 'composition.yaml': composing(reading) }, base, shop, secret('login', { password }));
    expect(report.only.changes[0].fields[0].after).toHaveLength(2 * password.length + 1);
    expect(shown(report).replaceAll('.', '')).not.toContain('planted');
  });

  it('cause no change, refusal or drift where the live resources have the real values', async () => {
    const pieces = (size) => [
      emit('copy', {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { namespace: 'apps' },
        immutable: true,
        stringData: { user: 'shop-admin' },
      }),
      withSecret(
        'login',
        managed('db', { size, port: '{{ $data.port | b64dec }}', sum: '{{ $data.password | sha256sum }}' }),
      ),
    ];
    const { apiVersion, kind, data } = secret('copy', { user: 'shop-admin' });
    const report = await check(
      { 'composition.yaml': composing(...pieces('large')) },
      { 'composition.yaml': composing(...pieces('small')) },
      shop,
      secret('login', { password, port: '5432' }),
      liveResource(shop, 'copy', { apiVersion, kind, metadata: { namespace: 'apps' }, immutable: true, data }),
      liveResource(shop, 'db', { spec: { forProvider: { size: 'small', port: '5432', sum: 'of the real password' } } }),
    );
    expect([report.verdict, report.drift]).toEqual(['passed', undefined]);
    expect(report.only.changes.flatMap(({ fields }) => fields.map(({ path }) => path))).toEqual([
      'spec.forProvider.size',
    ]);
  });

  it('leave a case unchecked, and not failed, if a schema refuses a stand-in', async () => {
    const base = {
      'composition.yaml': composing(managed('db')),
      'crd.yaml': databaseCrd({ mode: { type: 'string', enum: ['require'] } }),
    };
    const head = {
      'composition.yaml': composing(withSecret('login', managed('db', { mode: '{{ $data.mode | b64dec }}' }))),
    };
    const report = await check(head, base, shop, secret('login', { mode: 'require' }));
    expect([report.verdict, report.only.status]).toEqual(['needs-approval', 'unchecked']);
  });
});

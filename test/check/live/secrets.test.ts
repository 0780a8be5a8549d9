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

  it('leave a case unchecked if code refuses a stand-in, and failed if it refuses something else', async () => {
    const base = { 'composition.yaml': composing(managed('db')) };
    const statusWith = async (condition) => {
      const piece = `{{- if ${condition} }}\n{{- fail "refused" }}\n{{- end }}\n${managed('db')}`;
      const head = { 'composition.yaml': composing(withSecret('login', piece)) };
      return (await check(head, base, shop, secret('login', { mode: 'require' }))).only.status;
    };
    expect(await statusWith('ne (b64dec $data.mode) `require`')).toBe('unchecked');
    expect(await statusWith('not $xr.spec.size')).toBe('failed');
  });

  describe('that code branches on', () => {
    const files = (tier, size = 'small') => ({
      'composition.yaml': composing(
        withSecret(
          'plan',
          `{{- $isTop := eq (b64dec $data.tier) "${tier}" }}\n${managed('db', { size, disk: '{{ ternary `ssd` `hdd` $isTop }}' })}\n{{- if $isTop }}\n${managed('replica')}\n{{- end }}`,
        ),
      ),
    });
    const db = liveResource(shop, 'db', { spec: { forProvider: { size: 'small', disk: 'ssd' } } });
    const live = (key) => [shop, secret('plan', { tier: 'premium' }), db, liveResource(shop, key)];

    it('hold a change that may delete a live resource, which is no drift', async () => {
      const report = await check(files('gold', 'large'), files('premium'), ...live('replica'));
      expect(report.summary).toMatch(/^1 XR changes .*; some effects are unknown/);
      expect([report.verdict, report.drift]).toEqual(['needs-approval', undefined]);
      expect(report.groups.map(({ reason }) => reason)).toContain('unknown-effect');
      expect(report.only.diagnostics.map(({ code }) => code)).toContain('depends-on-secret');
    });

    it('hold nothing once git has the Secret', async () => {
      const base = { ...files('premium'), 'plan.yaml': secret('plan', { tier: 'premium' }) };
      const report = await check(files('premium', 'large'), base, ...live('replica'));
      expect([report.verdict, report.drift]).toEqual(['passed', undefined]);
    });

    it('leave as drift a resource that the code cannot compose', async () => {
      const report = await check(files('premium', 'large'), files('premium'), ...live('forgotten'));
      expect([report.verdict, report.only.drift]).toMatchObject(['passed', [{ resource: 'forgotten' }]]);
    });
  });

  it("are not shown as a drifted field's old value, or as what a cause reads", async () => {
    const pin = { type: 'string', format: 'password' };
    const files = (more) => ({
      'xrd.yaml': xrd({ spec: { properties: { pin, short: pin } } }),
      'composition.yaml': composing(managed('db', { code: '{{ $xr.spec.pin }}', ...more })),
    });
    const xr = liveXr('shop', { pin: 'planted-New1', short: '4829' });
    const db = liveResource(xr, 'db', { spec: { forProvider: { code: 'planted-Old1' } } });
    const report = await check(files({ length: '{{ len $xr.spec.short }}' }), files({}), xr, db);
    expect(report.only.drift[0].fields).toMatchObject([{ before: '[secret]', after: '[secret]' }]);
    expect(report.groups[0].causes[0].reads).toContainEqual({ path: 'spec.short', values: ['[secret]'] });
    expect(shown(report)).not.toMatch(/planted|"4829"/);
  });
});

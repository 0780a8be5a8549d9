import { describe, expect, it } from 'vitest';
import { checkEdit, checkTemplates, composing, reasonsOf } from '../support/check.ts';
import { managed, observed, xr } from '../support/manifests.ts';

const secret = (password) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password } });
const protecting = (rule, more = {}) => ({ 'crosscheck.yaml': { policy: { protect: [rule] }, ...more } });
const update = (before, after, common) => checkTemplates(managed('db', before), managed('db', after), common);

describe('a protected field', () => {
  it('is held, and named, when a Secret holds a word of its name', async () => {
    const common = { ...protecting({ field: 'spec.forProvider.postgresVersion' }), 'secret.yaml': secret('postgres') };
    const report = await update(
      { postgresVersion: '15', user: 'a' },
      { postgresVersion: '16', user: 'postgres' },
      common,
    );
    expect(reasonsOf(report)).toEqual(['protected']);
    expect(report.only.changes[0].fields).toEqual([
      { path: 'spec.forProvider.postgresVersion', before: '15', after: '16' },
      { path: 'spec.forProvider.user', before: 'a', after: 'postgres' },
    ]);
  });

  it.each([
    ['Database', { kind: 'Database' }],
    ['main-db-1', { resource: 'main-db-1' }],
    ['size-in-gb', {}],
  ])('is held when a Secret holds %s, which the rule names', async (password, rule) => {
    const common = {
      ...protecting({ field: 'spec.forProvider.size-in-gb', ...rule }),
      'secret.yaml': secret(password),
    };
    const [before, after] = [1, 2].map((size) => managed('main-db-1', { 'size-in-gb': size }));
    expect(reasonsOf(await checkTemplates(before, after, common))).toEqual(['protected']);
  });

  it('is held inside text that also holds a secret, which stays masked', async () => {
    const values = (tier) => ({ values: JSON.stringify({ password: 'n0t-for-y0u', tier }) });
    const common = { ...protecting({ field: 'spec.forProvider.values.tier' }), 'secret.yaml': secret('n0t-for-y0u') };
    const report = await update(values('gold'), values('tin'), common);
    expect(reasonsOf(report)).toEqual(['protected']);
    expect(JSON.stringify(report)).not.toContain('n0t-for-y0u');
  });

  const rule = { name: 'web', cidr: '10.0.0.0/8' };
  it.each([
    ['rules[*].cidr', { rules: [rule] }, { rules: [rule, { name: 'all', cidr: '0.0.0.0/0' }] }],
    ['rules[name=web].cidr', {}, { rules: [rule] }],
    ['rules[0].cidr', { rules: [rule] }, { rules: [{ ...rule, cidr: '0.0.0.0/0' }] }],
    ['zones[1]', { zones: ['a', 'b'] }, { zones: ['a', 'c'] }],
    ['disk.size', { disk: { size: 1 } }, { disk: 'none' }],
    ['tags.example.org/team', { tags: { 'example.org/team': 'a' } }, { tags: { 'example.org/team': 'b' } }],
  ])('is held as %s, however the report spells the change', async (field, before, after) => {
    const report = await update(before, after, protecting({ field: `spec.forProvider.${field}` }));
    expect(reasonsOf(report)).toEqual(['protected']);
  });

  it.each([
    ['rules[*].cidr', { rules: [rule] }, { rules: [rule, { name: 'note' }] }],
    ['zones[0]', { zones: ['a', 'b'] }, { zones: ['a', 'c'] }],
    ['size', { size: 1, sizeClass: 1 }, { size: 1, sizeClass: 2 }],
  ])('is not held as %s when only its neighbours change', async (field, before, after) => {
    expect((await update(before, after, protecting({ field: `spec.forProvider.${field}` }))).verdict).toBe('passed');
  });

  it('is held even if it is also ignored', async () => {
    const common = protecting({ field: 'spec.forProvider.engine' }, { ignore: [{ field: 'spec.forProvider' }] });
    expect(reasonsOf(await update({ engine: 'a' }, { engine: 'b' }, common))).toEqual(['protected']);
  });

  it('is held when a copy of the XR gives the case a longer id', async () => {
    const base = {
      'xr.yaml': xr(),
      'composition.yaml': composing(managed('db', { engine: 'a' })),
      ...protecting({ cases: 'XApp/shop', field: 'spec.forProvider.engine' }),
    };
    const report = await checkEdit(base, {
      'composition.yaml': composing(managed('db', { engine: 'b' })),
      'copy.yaml': xr(),
    });
    expect(reasonsOf(report)).toEqual(['protected']);
  });

  it('is held when only the edit to the example XR keeps it as it was', async () => {
    const base = {
      'xr.yaml': xr(),
      'composition.yaml': composing(managed('db', { engine: 'mysql' })),
      ...protecting({ kind: 'Database', field: 'spec.forProvider.engine' }),
    };
    const report = await checkEdit(base, {
      'xr.yaml': xr({ engine: 'mysql' }),
      'composition.yaml': composing(managed('db', { engine: '{{ $xr.spec.engine | default `maria` }}' })),
    });
    expect(reasonsOf(report)).toEqual(['protected']);
  });
});

describe("a deletion's fingerprint", () => {
  const named = (name) => ({ metadata: { annotations: { 'crossplane.io/external-name': name } } });
  const deleting = async (resource, common) =>
    (await checkTemplates([managed('keep'), resource], managed('keep'), common)).groups[0].fingerprint;
  const removing = async (resource) => {
    const base = { 'xr.yaml': xr(), 'blog.yaml': xr({}, { name: 'blog' }), 'composition.yaml': composing(resource) };
    return (await checkEdit(base, { 'xr.yaml': undefined })).groups[0].fingerprint;
  };

  it.each([deleting, removing])('covers which real resource goes, and not its size', async (fingerprintOf) => {
    const different = [
      managed('db', { size: 1 }, named('scratch')),
      managed('db', { size: 1 }, named('production')),
      managed('db', { size: 1, instance: 'main' }, named('production')),
      managed('db', { size: 1, region: 'eu' }, named('production')),
      managed('db', { size: 1 }, { ...named('production'), spec: { providerConfigRef: { name: 'other' } } }),
    ];
    const fingerprints = await Promise.all(different.map((resource) => fingerprintOf(resource)));
    expect(new Set(fingerprints).size).toBe(different.length);
    expect(await fingerprintOf(managed('db', { size: 2 }, named('scratch')))).toBe(fingerprints[0]);
  });

  it('covers the external name that a provider gave it', async () => {
    const live = (name) => deleting(managed('db'), { 'observed.yaml': observed('db', named(name)) });
    expect(await live('vpc-1')).not.toBe(await live('vpc-2'));
  });

  it('is one for XRs that lose the same key', async () => {
    const report = await checkTemplates(managed('db'), '', { 'blog.yaml': xr({}, { name: 'blog' }) });
    expect(report.groups.filter(({ destructive }) => destructive).map(({ cases }) => cases.length)).toEqual([2]);
  });
});

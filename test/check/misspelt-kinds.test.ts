import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, databaseCrd } from '../support/check.ts';
import { autoReady, composition, emit, templateStep, xr, xrd } from '../support/manifests.ts';

const group = 'platform.example.org';
const ofKind = (kind, apiVersion = `${group}/v1`) => ({ ...xr({}, { name: 'orders' }), apiVersion, kind });
const composes = (kind, ...pieces) =>
  composition([templateStep(...pieces), autoReady], { kind, compositeTypeRef: { apiVersion: `${group}/v1`, kind } });
const base = {
  'xr.yaml': { ...ofKind('XDatabase'), metadata: { name: 'shop' } },
  'apis.yaml': [
    composes('XDatabase'),
    xrd({ kind: 'XDatabase', group, claimNames: { kind: 'SqlDatabase', plural: 'sqldatabases' } }),
    composes('XEKS', emit('db', { apiVersion: 'sql.vendor.io/v1', kind: 'YDatabase' })),
    composes('XNetworkV1', emit('zone', { apiVersion: `${group}/v1`, kind: 'ZDatabase' })),
  ],
};
const { apiVersion: _, ...unversioned } = ofKind('XDatabase');
const { kind: __, ...kindless } = ofKind('XDatabase');

describe('a near miss of a kind that the repository defines', () => {
  it.each([
    ['XDATABASE', ofKind('XDATABASE'), 'XDatabase'],
    ['a missing letter', ofKind('XDatabse'), 'XDatabase'],
    ['two missing letters', ofKind('XDatbse'), 'XDatabase'],
    ['the core group', ofKind('XDatabase', 'v1'), 'XDatabase'],
    ['a generated name', { ...ofKind('XDATABASE'), metadata: { generateName: 'a-' } }, 'XDatabase'],
    ['a kind that is composed in another group', ofKind('YDatabase'), 'XDatabase'],
    ['swapped letters', ofKind('XDatabaes'), 'XDatabase'],
    ['a plural', ofKind('XDatabases'), 'XDatabase'],
    ['a claim', ofKind('SQLDatabase'), 'SqlDatabase'],
    ['a short kind in lower case', ofKind('xeks'), 'XEKS'],
    ['a mistyped group', ofKind('XDatabase', 'platfrom.example.org/v1'), 'XDatabase'],
    ['another ending of the group', ofKind('XDatabase', 'platform.example.com/v1'), 'XDatabase'],
    ['a group with a part missing', ofKind('XDatabase', 'example.org/v1'), 'XDatabase'],
    ['no version', ofKind('XDatabase', group), 'XDatabase'],
    ['no apiVersion', unversioned, 'XDatabase'],
    ['a capital in the name of the field', { ...kindless, Kind: 'XDatabase' }, 'XDatabase'],
    ['a Composition', ofKind('Compositon', 'apiextensions.crossplane.io/v1'), 'Composition'],
  ])('is an error: %s', async (_, document, meant) => {
    const { verdict, diagnostics } = await checkEdit(base, { 'new.yaml': document });
    expect(verdict).toBe('failed');
    expect(diagnostics).toMatchObject([
      { code: 'misspelt-kind', file: 'new.yaml', message: expect.stringContaining(`Did you mean ${meant} `) },
    ]);
  });

  it.each([
    ['a sibling with a short name', ofKind('XAKS')],
    ['another generation', ofKind('XNetworkV2')],
    ['a kind that a Composition composes', ofKind('ZDatabase')],
    ['the same kind in an unrelated group', ofKind('XDatabase', 'sql.vendor.io/v1')],
    ['an unrelated kind', ofKind('XQueue')],
  ])('is not seen in %s', async (_, document) => {
    expect((await checkEdit(base, { 'new.yaml': document })).diagnostics).toEqual([]);
  });

  it.each([
    ["a claim's usual name", ofKind('DatabaseClaim')],
    ['a common kind in a similar group', ofKind('SqlDatabase', 'monitoring.platform.example.org/v1')],
  ])('is only a warning for %s', async (_, document) => {
    const report = await checkEdit(base, { 'new.yaml': document });
    expect(report).toMatchObject({ verdict: 'passed', diagnostics: [{ code: 'misspelt-kind', severity: 'warning' }] });
  });

  it('is not seen in a kind that a CRD defines', async () => {
    const crd = databaseCrd({});
    const edits = { 'crd.yaml': { ...crd, spec: { ...crd.spec, group } }, 'new.yaml': ofKind('Database') };
    expect((await checkEdit(base, edits)).diagnostics).toEqual([]);
  });

  it('does not count against a change that leaves it as it is', async () => {
    const files = { ...base, 'old.yaml': ofKind('XDATABASE') };
    expect(await checkFiles(files, files)).toMatchObject({ verdict: 'passed', diagnostics: [{ preexisting: true }] });
  });
});

import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, composing, reasonsOf } from '../support/check.ts';
import { managed, xr } from '../support/manifests.ts';

const base = { 'xr.yaml': xr(), 'composition.yaml': composing(managed('db'), managed('replica')) };
const replicaIf = (condition) => composing(managed('db'), `{{- if ${condition} }}`, managed('replica'), '{{- end }}');

describe('a change that steers the simulation', () => {
  it('changes the rules with a context key, and still shows what that key keeps', async () => {
    const report = await checkEdit(base, {
      'composition.yaml': replicaIf('dig "context" "keep" false $'),
      'crosscheck.yaml': { context: { keep: true } },
    });
    expect(reasonsOf(report)).toEqual(['destructive', 'rules']);
    expect(actionsOf(report.only)).toEqual(['delete replica!']);
    expect(report.only.changes[0].reason).toBe('This happens without the change to "context" in the settings.');
  });

  it('still shows what a new mock keeps', async () => {
    const report = await checkEdit(base, {
      'composition.yaml': replicaIf('dig "resources" "db" "resource" "status" "big" true $.observed'),
      'crosscheck.yaml': { mocks: [{ resource: 'db', status: { big: true } }] },
    });
    expect(reasonsOf(report)).toEqual(['rules']);

    const small = { ...base, 'crosscheck.yaml': { mocks: [{ resource: 'db', status: { big: false } }] } };
    const steered = await checkEdit(small, {
      'composition.yaml': replicaIf('dig "resources" "db" "resource" "status" "big" true $.observed'),
      'crosscheck.yaml': { mocks: [{ resource: 'db', status: { big: true } }] },
    });
    expect(actionsOf(steered.only)).toEqual(['delete replica!']);
  });

  it('does not fail for want of the context that it adds', async () => {
    const report = await checkEdit(base, {
      'composition.yaml': replicaIf('(.context.tier | upper)'),
      'crosscheck.yaml': { context: { tier: 'gold' } },
    });
    expect([report.verdict, reasonsOf(report)]).toEqual(['needs-approval', ['rules']]);
  });
});

it('an approval to alter a test does not cover removing it', async () => {
  const files = { 'c.yaml': composing(managed('db')), 'xr.yaml': xr() };
  const testing = (...assert) => ({ 'crosscheck.yaml': { tests: [{ name: 'db', assert }] } });
  const fingerprintOf = async (edits) =>
    (await checkEdit({ ...files, ...testing('has(resources.db)') }, edits)).groups[0].fingerprint;
  expect(await fingerprintOf(testing('size(resources) > 0'))).not.toBe(
    await fingerprintOf({ 'crosscheck.yaml': undefined }),
  );
});

it('settings under a name that is not read are an error', async () => {
  const files = { 'c.yaml': composing(managed('db')), 'xr.yaml': xr() };
  await expect(checkEdit(files, { 'crosscheck.yml': 'policy: {}' })).rejects.toThrow('Rename it to crosscheck.yaml');
  expect((await checkEdit(files, { 'crosscheck.yml': 'stages: [check]' })).verdict).toBe('passed');
});

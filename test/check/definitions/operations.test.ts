import { describe, expect, it } from 'vitest';
import { checkEdit, codesOf, composing, reasonsOf } from '../../support/check.ts';
import { emit, managed, templateStep, xr } from '../../support/manifests.ts';

const app = { 'xr.yaml': xr(), 'composition.yaml': composing(managed('db')) };
const operation = (kind, step, spec = {}) => ({
  apiVersion: 'ops.crossplane.io/v1alpha1',
  kind,
  metadata: { name: 'rotate' },
  spec: kind === 'Operation' ? { pipeline: [step] } : { ...spec, operationTemplate: { spec: { pipeline: [step] } } },
});
const cron = (step, schedule = '@daily') => operation('CronOperation', step, { schedule });
const watching = (step) => operation('WatchOperation', step, { watch: { apiVersion: 'v1', kind: 'ConfigMap' } });
const applying = (key) =>
  templateStep(emit('a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'keys' }, data: { key } }));
const reading = (field) =>
  templateStep(
    `{{ $_ := len (index (index .requiredResources "ops.crossplane.io/watched-resource").items 0).resource.${field} }}`,
  );
const python = (script) => ({
  step: 'run',
  functionRef: { name: 'function-python' },
  input: { apiVersion: 'python.fn.crossplane.io/v1beta1', kind: 'Script', script },
});
const broken = templateStep('{{ broken');
const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'b' }, data: { a: 'b' } };
const change = (before, after, others) => checkEdit({ ...app, ...others, 'op.yaml': before }, { 'op.yaml': after });

describe('an Operation', () => {
  it.each([
    ['breaks', cron(applying('a')), cron(broken), 'failed', ['operation-fails']],
    ['is new and broken', undefined, operation('Operation', broken), 'failed', ['operation-fails']],
    ['gets a bad schedule', cron(applying('a')), cron(applying('a'), 'daily'), 'failed', ['invalid-definition']],
    ['applies something else', cron(applying('a')), cron(applying('b')), 'passed', ['operation-changes']],
    ['gets another schedule', cron(applying('a')), cron(applying('a'), '@hourly'), 'passed', []],
    ['stays broken', cron(broken), cron(broken), 'passed', []],
    ['cannot be run, and stays', cron(python('a')), cron(python('a')), 'passed', []],
    ['cannot be run, and changes', cron(python('a')), cron(python('b')), 'needs-approval', []],
    ['watches what is not there', watching(reading('data')), watching(reading('kind')), 'needs-approval', []],
    ['is removed', cron(python('a')), undefined, 'passed', []],
  ])('that %s', async (_, before, after, verdict, codes) => {
    const report = await change(before, after);
    expect([report.verdict, codesOf(report)]).toEqual([verdict, codes]);
  });

  it('is run on what it watches', async () => {
    const verdictOf = async (before, field) =>
      (await change(before, watching(reading(field)), { 'map.yaml': configMap })).verdict;
    expect(await verdictOf(undefined, 'data')).toBe('passed');
    expect(await verdictOf(watching(reading('data')), 'dta')).toBe('failed');
    // A live object may well have a status.
    expect(await verdictOf(undefined, 'status')).toBe('needs-approval');
  });

  it('is blamed at the line of its template', async () => {
    const [{ excerpt }] = (await change(undefined, cron(broken))).diagnostics;
    expect(excerpt).toContain('{{ broken');
  });

  it('loses its approval when it changes again', async () => {
    const [first, second] = await Promise.all(
      ['b', 'c'].map((script) => change(cron(python('a')), cron(python(script)))),
    );
    expect(reasonsOf(first)).toEqual(['unread']);
    expect(first.groups[0].fingerprint).not.toBe(second.groups[0].fingerprint);
  });
});

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { workspace } from '../support/cli.ts';
import { composition, emit, environmentStep, managed, observed, templateStep, xr } from '../support/manifests.ts';
import { encoded, secret, withSecret } from '../support/snapshots.ts';
import { crd, startKubernetes } from './kubernetes.ts';

const CROSSPLANE = 'apiextensions.crossplane.io';
const service = { apiVersion: 'v1', kind: 'Service', spec: { clusterIP: 'None', ports: [{ port: 80 }] } };
const repository = {
  'composition.yaml': composition([
    environmentStep('cluster'),
    templateStep(
      managed('db', { size: 'small' }),
      emit('web', { ...service, metadata: { namespace: 'ops' } }),
      withSecret('login', ''),
    ),
  ]),
};

let cluster;
afterAll(() => cluster?.remove());
beforeAll(async () => {
  cluster = await startKubernetes();
  const apply = (manager, ...objects) =>
    JSON.parse(
      cluster.kubectl(
        ['apply', '--server-side', '--force-conflicts', `--field-manager=${manager}`, '-o=json', '-f', '-'],
        ...objects,
      ),
    );
  const kinds = [
    ['XApp', 'example.org'],
    ['Database', 'db.example.org'],
    ['Cache', 'db.example.org'],
    ['CompositionRevision', CROSSPLANE],
    ['EnvironmentConfig', CROSSPLANE, 'v1beta1'],
  ];
  apply(
    'admin',
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ops' } },
    ...kinds.map((kind) => crd(...kind)),
  );
  cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);

  const resourceRefs = [
    { apiVersion: 'db.example.org/v1', kind: 'Database', name: 'live-db' },
    { apiVersion: 'v1', kind: 'Service', name: 'live-web', namespace: 'ops' },
  ];
  const { uid } = apply('admin', xr({ resourceRefs })).metadata;
  const metadata = {
    labels: { 'crossplane.io/composite': 'shop' },
    ownerReferences: [{ apiVersion: 'example.org/v1', kind: 'XApp', name: 'shop', uid, controller: true }],
  };
  apply(
    `${CROSSPLANE}/composed/1`,
    observed('db', { metadata, spec: { forProvider: { size: 'small' } } }),
    observed('web', { ...service, metadata: { ...metadata, namespace: 'ops' } }),
  );
  const database = { apiVersion: 'db.example.org/v1', kind: 'Database', metadata: { name: 'live-db' } };
  const rules = [
    { apiGroups: ['example.org', 'db.example.org', CROSSPLANE], resources: ['*'], verbs: ['list'] },
    { apiGroups: [''], resources: ['services'], verbs: ['list'] },
  ];
  apply(
    'admin',
    { ...database, spec: { forProvider: { size: 'huge', zone: 'a' } } },
    { ...database, metadata: { name: 'by-hand' } },
    { ...database, kind: 'Cache', metadata: { name: 'of-another', labels: metadata.labels } },
    { apiVersion: `${CROSSPLANE}/v1beta1`, kind: 'EnvironmentConfig', metadata: { name: 'cluster' }, data: {} },
    { apiVersion: `${CROSSPLANE}/v1`, kind: 'CompositionRevision', metadata: { name: 'xapp-1' } },
    { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'viewer' }, rules },
  );
  cluster.kubectl(['create', 'clusterrolebinding', 'viewer', '--clusterrole=viewer', '--user=viewer']);
  // Applied in the old way, which copies the Secret into an annotation.
  cluster.kubectl(['apply', '-f', '-'], secret('login', { password: 'planted-password' }));
}, 300_000);

async function driftWith({ crosscheck }, file) {
  const { stdout, stderr } = await crosscheck('check', '--offline', '--snapshot', file, '--format', 'json');
  expect(stdout, stderr).not.toBe('');
  const { verdict, drift } = JSON.parse(stdout);
  return [verdict, ...drift.map(({ resource, fields }) => [resource, fields])];
}
const ONLY_THE_EDIT = ['passed', ['db', [{ path: 'spec.forProvider.size', before: 'huge', after: 'small' }]]];

it('snapshot --context exports what the repository composes and asks for, with revisions', async () => {
  const folder = workspace(repository);
  expect(await folder.run(['snapshot', '--context', 'admin', '--output', 'fleet.json'], cluster.env)).toMatchObject({
    code: 0,
    stderr: '',
  });
  const text = readFileSync(path.join(folder.dir, 'fleet.json'), 'utf8');
  const names = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).metadata.name);
  expect(names.toSorted((left, right) => left.localeCompare(right))).toEqual([
    'cluster',
    'live-db',
    'live-web',
    'login',
    'shop',
    'xapp-1',
  ]);
  expect(text).not.toContain(encoded('planted-password'));
  expect(await driftWith(folder, 'fleet.json')).toEqual(ONLY_THE_EDIT);
});

it('snapshot --context goes on without the Secrets that a user may not list, and stops at an unknown context', async () => {
  const { run } = workspace(repository);
  const snapshot = (context) => run(['snapshot', '--context', context, '--output', 'fleet.json'], cluster.env);
  expect(await snapshot('viewer')).toEqual({
    code: 0,
    stdout: 'Wrote a snapshot of 5 objects.\n',
    stderr: 'crosscheck: you may not list Secret, so it is left out\n',
  });
  expect(await snapshot('nowhere')).toMatchObject({ code: 2, stderr: expect.stringMatching(/context.*nowhere/) });
});

it.each(['yaml', 'json', 'kyaml'])('check --snapshot reads what kubectl prints as %s', async (format) => {
  const folder = workspace(repository);
  const kinds = 'xapps,databases,services,secrets,environmentconfigs';
  writeFileSync(
    path.join(folder.dir, 'fleet'),
    cluster.kubectl(['get', kinds, '-A', '--show-managed-fields', `-o=${format}`]),
  );
  expect(await driftWith(folder, 'fleet')).toEqual(ONLY_THE_EDIT);
});

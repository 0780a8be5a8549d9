import { cloud, database, emit, NAMESPACE, onceReady, pair, patchStep, templates } from './kit.ts';

const secretRef = (name) => ({ writeConnectionSecretToRef: { name, namespace: NAMESPACE } });
const legacy = { flavour: 'legacy', xr: { crossplane: secretRef('PAIR') } };
const claim = {
  flavour: 'claim',
  composition: { writeConnectionSecretsToNamespace: NAMESPACE },
  xr: { crossplane: { writeConnectionSecretToRef: { name: 'PAIR' } } },
};
const mocks = [{ kind: 'Database', connectionDetails: { password: 'not-real', username: 'admin' } }];
const writer = { spec: secretRef('PAIR-database') };

const details = (values: Record<string, string>) =>
  [
    '---',
    'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1',
    'kind: CompositeConnectionDetails',
    'data:',
    ...Object.entries(values).map(([key, action]) => `  ${key}: {{ ${action} }}`),
  ].join('\n');
const publishing = (values) => ({ pipeline: templates(database({}, writer), onceReady('database', details(values))) });
const hostname = 'b64enc "db.example.org"';
const password = 'dig "resources" "database" "connectionDetails" "password" "" $.observed | quote';

const patched = (...connectionDetails) => ({
  pipeline: [patchStep([{ name: 'database', base: cloud('Database', { size: 'small' }, writer), connectionDetails }])],
});
const fromKey = (name, key) => ({ name, type: 'FromConnectionSecretKey', fromConnectionSecretKey: key });
const fixed = (name, value) => ({ name, type: 'FromValue', value });
const composedSecret = (stringData) => ({
  pipeline: templates(emit('secret', { apiVersion: 'v1', kind: 'Secret', stringData })),
});
const keeping = (...connectionSecretKeys) => ({ xrd: { connectionSecretKeys } });

/** Connection details. */
export const connections = [
  pair('detail-added', { ...legacy, ...publishing({ hostname }) }, publishing({ hostname, listener: 'b64enc "5432"' })),
  pair('detail-dropped', { ...legacy, mocks, ...publishing({ hostname, password }) }, publishing({ hostname })),
  pair('detail-renamed', { ...claim, ...publishing({ hostname }) }, publishing({ server: hostname })),
  pair(
    'detail-value-changed',
    { ...claim, ...publishing({ hostname }) },
    publishing({ hostname: 'b64enc "db2.example.org"' }),
  ),
  pair(
    'detail-encoded-twice',
    { ...legacy, mocks, ...publishing({ password }) },
    publishing({ password: password.replace('| quote', '| b64enc | quote') }),
  ),
  pair(
    'detail-filtered-out',
    { ...legacy, ...keeping('hostname'), ...publishing({ hostname }) },
    publishing({ hostname, listener: 'b64enc "5432"' }),
  ),
  pair(
    'detail-filter-widened',
    { ...legacy, mocks, ...keeping('hostname'), ...publishing({ hostname, password }) },
    keeping('hostname', 'password'),
  ),
  pair(
    'detail-filter-narrowed',
    { ...legacy, mocks, ...keeping('hostname', 'password'), ...publishing({ hostname, password }) },
    keeping('hostname'),
  ),
  pair(
    'detail-source-swapped',
    { ...legacy, mocks, ...patched(fromKey('login', 'username')) },
    patched(fromKey('login', 'password')),
  ),
  pair('detail-fixed-value', { ...claim, ...patched(fixed('listener', '5432')) }, patched(fixed('listener', '3306'))),
  pair(
    'detail-migrated-faithfully',
    { ...legacy, mocks, ...patched(fromKey('password', 'password')) },
    { pipeline: templates(database({}, writer), details({ password })) },
  ),
  pair('detail-secret-asked-for', { flavour: 'legacy', ...publishing({ hostname }) }, legacy),
  pair(
    'detail-in-composed-secret',
    composedSecret({ hostname: 'a', listener: '1' }),
    composedSecret({ hostname: 'b', listener: '1' }),
  ),
  pair(
    'detail-patched-in-v2',
    { mocks, ...patched(fixed('listener', '5432')) },
    patched(fixed('listener', '5432'), fixed('scheme', 'tcp')),
  ),
];

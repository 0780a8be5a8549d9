import {
  bucket,
  cloud,
  composition,
  database,
  EXTERNAL_NAME,
  emit,
  GROUP,
  onceReady,
  pair,
  templates,
  xrd,
} from './kit.ts';

const running = (...pieces) => ({ pipeline: templates(...pieces) });
const external = (name, spec = {}) =>
  running(database({}, { metadata: { annotations: { [EXTERNAL_NAME]: name } }, spec }));
const policies = (...managementPolicies) => ({ spec: { managementPolicies } });
const passedOn = external(`{{ index $xr.metadata.annotations \`${EXTERNAL_NAME}\` }}`);
const calling = (name) => ({ xr: { annotations: { [EXTERNAL_NAME]: name } } });
const as = (kind, key = 'database', more = {}) => emit(key, cloud(kind, { size: 'small' }, more));

const inner = (size) => emit('inner', { apiVersion: `${GROUP}/v1`, kind: 'XPart', spec: { size } });
const part = (flavour, pieces, name = 'PAIR-part') => ({
  more: [xrd(flavour, 'XPart'), composition(templates(...pieces), { name, kind: 'XPart' })],
});
const nested = (flavour) => ({
  flavour,
  ...running(bucket(), inner('small')),
  ...part(flavour, [database(), bucket()]),
});

const status = (field) => `---\napiVersion: ${GROUP}/v1\nkind: XApp\nstatus: { ${field} }`;

/** The lives of composed resources: names, policies, gates and nesting. */
export const resources = [
  pair('external-name-changed', external('a'), external('b')),
  pair(
    'external-name-of-claim',
    { flavour: 'claim', ...passedOn, ...calling('first') },
    { xr: { ...calling('second').xr, spec: { size: 'large' } } },
  ),
  pair('external-name-of-xr', { flavour: 'legacy', ...passedOn, ...calling('first') }, calling('second')),
  pair('external-name-observed', external('a', policies('Observe').spec), external('b', policies('Observe').spec)),
  pair(
    'policies-without-observe',
    running(database({}, policies('*'))),
    running(database({}, policies('Create', 'Delete'))),
  ),
  pair(
    'policies-narrowed',
    running(database({}, policies('*'))),
    running(database({}, policies('Observe', 'Create', 'Update'))),
  ),
  pair('policies-observed-dropped', running(database({}, policies('Observe')), bucket()), running(bucket())),
  pair(
    'policies-orphan-dropped',
    { flavour: 'legacy', ...running(database({}, { spec: { deletionPolicy: 'Orphan' } }), bucket()) },
    running(bucket()),
  ),
  pair('key-renamed', running(as('Database')), running(as('Database', 'main'))),
  pair(
    'key-renamed-same-name',
    running(as('Database', 'old', { metadata: { name: 'PAIR' } })),
    running(as('Database', 'new', { metadata: { name: 'PAIR' } })),
  ),
  pair(
    'name-changed',
    running(as('Database', 'database', { metadata: { name: 'PAIR-a' } })),
    running(as('Database', 'database', { metadata: { name: 'PAIR-b' } })),
  ),
  pair(
    'name-invalid',
    running(bucket()),
    running(bucket(), as('Database', 'database', { metadata: { name: 'Not_Valid' } })),
  ),
  pair('kind-changed', { flavour: 'cluster', ...running(as('Database')) }, running(as('Network'))),
  pair('label-too-long', {}, running(database({}, { metadata: { labels: { note: 'x'.repeat(64) } } }), bucket())),
  pair('gate-on-new-resource', {}, running(database(), as('Network', 'network'), onceReady('network', bucket()))),
  pair('gate-on-old-resource', {}, running(database(), onceReady('database', bucket()))),
  pair('gate-never-opens', {}, running(database(), onceReady('missing', bucket()))),
  pair('nested-input-changed', nested('namespaced'), running(bucket(), inner('large'))),
  pair('nested-resource-dropped', nested('legacy'), part('legacy', [database()])),
  pair(
    'nested-grows-under-gate',
    {
      ...nested('cluster'),
      ...running(inner('small'), onceReady('inner', bucket())),
      ...part('cluster', [database()]),
    },
    part('cluster', [database(), bucket()]),
  ),
  pair('status-undeclared', running(database()), running(database(), status('phase: Ready'))),
  pair('status-of-wrong-type', running(database()), running(database(), status('address: 3'))),
  pair('nested-xr-dropped', nested('cluster'), running(bucket())),
  pair('nested-fails', nested('namespaced'), part('namespaced', ['{{ fail "no" }}'])),
  pair('nested-composition-renamed', nested('cluster'), part('cluster', [database(), bucket()], 'PAIR-piece')),
  pair('nested-input-refused', nested('namespaced'), running(bucket(), inner(3))),
];

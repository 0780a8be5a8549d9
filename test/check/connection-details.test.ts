import { expect, it } from 'vitest';
import { compareRenders } from '../../src/diff/renders.ts';
import { explain } from '../../src/render/explain/explain.ts';
import { patchStep } from '../diagnostics/support.ts';
import { actionsOf, checkEdit, checkTemplates, codesOf, composing, reasonsOf } from '../support/check.ts';
import { composition, managed, xr, xrd } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';

const publishing = (data) =>
  `---\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: CompositeConnectionDetails\ndata:\n${Object.entries(
    data,
  )
    .map(([key, value]) => `  ${key}: {{ ${String(value)} }}`)
    .join('\n')}`;
const filesOf = (data, more) => ({ 'xr.yaml': xr(), 'composition.yaml': composing(publishing(data)), ...more });
const [before, after] = [
  { host: 'b64enc "db"', port: 'b64enc "1"', user: 'b64enc "me"' },
  { endpoint: 'b64enc "db"', port: 'b64enc "2"', user: 'b64enc "me"' },
];
const differences = [
  { path: 'connectionDetails.endpoint', after: '[secret]' },
  { path: 'connectionDetails.host', before: '[secret]' },
  { path: 'connectionDetails.port', before: '[secret]', after: '[secret]' },
];

it('a check compares connection details by key, and shows no value', async () => {
  const { only } = await checkEdit(filesOf(before), filesOf(after));
  expect([only.status, only.composite]).toEqual(['changed', differences]);
});

it('the summary names one that is dropped, even beside a change to a resource', async () => {
  const { summary } = await checkTemplates([publishing(before)], [managed('db'), publishing(after)]);
  expect(summary).toBe('1 XR gains Database "db" and drops connectionDetails.host on the XR itself.');
});

it('a comparison of renders does the same', async () => {
  const [base, head] = await Promise.all([before, after].map((data) => renderFiles(filesOf(data))));
  expect(compareRenders(base.result, head.result).composite).toEqual(differences);
});

it('an explanation names the step that set each', async () => {
  const { steps } = explain(await renderFiles(filesOf(before)), {}, { sources: new Map(), secrets: [] });
  expect(steps.map(({ composite }) => composite.map(({ path }) => path))).toEqual([
    ['connectionDetails.host', 'connectionDetails.port', 'connectionDetails.user'],
    [],
  ]);
});

it("only the XRD's connectionSecretKeys count", async () => {
  const base = filesOf(before, { 'xrd.yaml': xrd({ connectionSecretKeys: ['host', 'user'] }) });
  const { only } = await checkEdit(base, filesOf(after));
  expect(only.composite).toEqual([{ path: 'connectionDetails.host', before: '[secret]' }]);
  expect(only.diagnostics.filter(({ preexisting }) => !preexisting)).toMatchObject([
    { code: 'connection-key-filtered' },
  ]);
});

it('an XR that publishes none has none to change', async () => {
  const { only } = await checkEdit(
    filesOf(before, { 'xrd.yaml': xrd({ version: 'v2', scope: 'Cluster' }) }),
    filesOf(after),
  );
  expect([only.composite, codesOf(only)]).toEqual([[], ['connection-details-ignored']]);
});

it('they can be protected', async () => {
  const policy = { 'crosscheck.yaml': { policy: { protect: [{ field: 'connectionDetails' }] } } };
  expect(reasonsOf(await checkEdit(filesOf(before, policy), filesOf(after)))).toEqual(['protected']);
});

it.each([
  ['is faithful', '', []],
  ['encodes a value twice', '| b64enc', ['connectionDetails.password']],
])('a move from patches to a template shows, with no mock, whether it %s', async (_, pipe, paths) => {
  const spec = { forProvider: {}, writeConnectionSecretToRef: { name: 'db', namespace: 'ops' } };
  const connectionDetails = [{ name: 'password', type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'secret' }];
  const base = { apiVersion: 'db.example.org/v1', kind: 'Database', spec };
  const patches = patchStep([{ name: 'db', base, connectionDetails }]);
  const template = composing(
    managed('db', {}, { spec }),
    '{{- with dig "resources" "db" "connectionDetails" "secret" "" $.observed }}',
    publishing({ password: `. ${pipe}` }),
    '{{- end }}',
  );
  const { only } = await checkEdit(
    { 'xr.yaml': xr({}, {}, 'App'), 'composition.yaml': composition([patches]) },
    { 'composition.yaml': template },
  );
  expect([only.changes, only.composite.map(({ path }) => path)]).toEqual([[], paths]);
});

it.each([
  ['a field', '$.observed.resources.db.connectionDetails.KEY'],
  ['an index', 'index $.observed.resources.db.connectionDetails "KEY"'],
])('a template that reads another detail by %s shows as a change', async (_, read) => {
  const database = managed('db', {}, { spec: { writeConnectionSecretToRef: { name: 'db', namespace: 'a' } } });
  const reading = (key) => [
    database,
    '{{- if $.observed.resources }}',
    `---\napiVersion: v1\nkind: Secret\nmetadata:\n  namespace: a\n  annotations: {gotemplating.fn.crossplane.io/composition-resource-name: secret}\ndata:\n  host: {{ ${read.replace('KEY', key)} }}`,
    '{{- end }}',
  ];
  const { only } = await checkTemplates(reading('endpoint'), reading('address'));
  expect([actionsOf(only), only.diagnostics]).toEqual([['update secret'], []]);
});

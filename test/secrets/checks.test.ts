import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, checkTemplates, composing } from '../support/check.ts';
import { managed, observed, xr, xrd } from '../support/manifests.ts';

const shown = ({ outcomes: _, ...report }) => JSON.stringify(report);
const values = (password, replicas = 1) => `auth:\n  password: ${password}\nreplicas: ${replicas}\n`;
const script = (password, last) => `#!/bin/sh\nexport DB_PASSWORD=${password}\n${last}\n`;

describe('a live resource', () => {
  const forProvider = {
    values: { auth: { password: 'leak-1-values' } },
    set: [{ name: 'auth.token', value: 'leak-2-set' }],
    env: [{ name: 'DB_PASSWORD', value: 'leak-3-env' }],
    url: 'postgres://app:leak-4-url@db/shop',
    note: 'a copy of leak-1-values',
  };
  const applied = JSON.stringify({ spec: { forProvider: { ...forProvider, rootPassword: 'leak-5-applied' } } });
  const metadata = {
    labels: { 'crossplane.io/composite': 'shop' },
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': applied },
  };

  it('shows no password when it is deleted', async () => {
    const snapshot = { 'live.yaml': [xr(), observed('release', { metadata, spec: { forProvider } })] };
    const base = { 'xr.yaml': xr(), 'composition.yaml': composing(managed('db'), managed('release')) };
    const report = await checkEdit(base, { 'composition.yaml': composing(managed('db')) }, { snapshot });
    expect(actionsOf(report.only)).toEqual(['delete release!']);
    expect(shown(report)).toContain('postgres://app:[secret]@db/shop');
    expect(shown(report)).not.toContain('leak-');
  });

  it('shows no password when its key in Helm values is renamed', async () => {
    const release = (key) => managed('release', { values: { auth: { [key]: '{{ $xr.spec.password }}' } } });
    const snapshot = { 'live.yaml': xr({ password: 'leak-1-values' }, { name: 'live' }) };
    const base = { 'composition.yaml': composing(release('password')) };
    const report = await checkEdit(base, { 'composition.yaml': composing(release('phrase')) }, { snapshot });
    expect(report.only.changes[0].fields).toEqual([
      { path: 'spec.forProvider.values.auth.password', before: '[secret]' },
      { path: 'spec.forProvider.values.auth.phrase', after: '[secret]' },
    ]);
    expect(shown(report)).not.toContain('leak-');
  });
});

describe('a changed secret', () => {
  const change = (before, after) => checkTemplates(managed('db', before), managed('db', after));

  it('is listed, and so is what changes beside it in the same text', async () => {
    const { only } = await change(
      { values: values('abc'), script: script('abc', 'start'), pin: 1, password: 'a' },
      { values: values('abd', 2), script: script('abc', 'stop'), pin: 1, password: 'b' },
    );
    expect(only.changes[0].fields).toMatchObject([
      { path: 'spec.forProvider.password', before: '[secret]', after: '[secret]' },
      { lines: ['@@ -1,3 +1,3 @@', ' #!/bin/sh', ' export DB_PASSWORD=[secret]', '-start', '+stop'] },
      { path: 'spec.forProvider.values.auth.password', before: '[secret]', after: '[secret]' },
      { path: 'spec.forProvider.values.replicas', before: 1, after: 2 },
    ]);
  });

  it('gives a report, with its fingerprints, that does not depend on its value', async () => {
    const withPassword = (password) => ({ password, url: `host=db password=${password}`, values: values(password) });
    const reports = await Promise.all(
      ['first-guess-1', 'second-guess-22'].map((guess) => change(withPassword('the-old-one-0'), withPassword(guess))),
    );
    expect(reports[0].groups).toHaveLength(1);
    expect(shown(reports[0])).toBe(shown(reports[1]));
  });

  it('is hidden where only the schema of a live XR says so', async () => {
    const definition = xrd({ spec: { properties: { pin: { type: 'string', format: 'password' } } } });
    const base = { 'xrd.yaml': definition, 'composition.yaml': composing(managed('db')) };
    const edits = { 'composition.yaml': composing(managed('db', { code: '{{ $xr.spec.pin }}' })) };
    const report = await checkEdit(base, edits, { snapshot: { 'live.yaml': xr({ pin: 'leak-4711' }) } });
    expect(report.only.changes[0].fields).toEqual([{ path: 'spec.forProvider.code', after: '[secret]' }]);
  });
});

it('a generated XR is valid and has no secret, even if a secret is one of its words', async () => {
  const properties = {
    engine: { type: 'string' },
    ha: { type: 'boolean' },
    password: { type: 'string', pattern: '^[a-z0-9-]+$', minLength: 12 },
    token: { type: 'string' },
  };
  const ifHa = [
    '{{ if and $xr.spec.ha $xr.spec.token (eq $xr.spec.engine "cockroach") }}',
    managed('replica'),
    '{{ end }}',
  ];
  const base = {
    'xrd.yaml': xrd({ spec: { properties, required: ['engine', 'password'] } }),
    'xr.yaml': xr({ engine: 'cockroach', password: 'leak-from-an-example' }),
    'login.yaml': {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login' },
      stringData: { password: 'cockroach' },
    },
    'composition.yaml': composing(managed('db'), ...ifHa),
  };
  const report = await checkEdit(base, { 'composition.yaml': composing(managed('db')) });
  const generated = report.cases.find((found) => found.generated).xr;
  expect(generated.spec).toMatchObject({ engine: 'cockroach', ha: true, token: 'example' });
  expect(shown(report)).not.toContain('leak-');
  expect(actionsOf((await checkFiles({ ...base, 'xr.yaml': generated })).only)).toEqual([
    'create db',
    'create replica',
  ]);
});

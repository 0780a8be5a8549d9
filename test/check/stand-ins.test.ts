import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, codesOf, databaseCrd, reasonsOf } from '../support/check.ts';
import { composition, managed, templateStep, xr } from '../support/manifests.ts';

const ENVIRONMENT = 'apiextensions.crossplane.io/environment';
const step = (name, input) => ({ step: name, functionRef: { name: `function-${name}` }, input });
const named = (name, more = {}) => ({ ref: { name }, ...more });
const labelled = (more = {}) => ({
  type: 'Selector',
  selector: { matchLabels: [{ key: 'tier', type: 'Value', value: 'gold' }], ...more },
});
const environment = (...environmentConfigs) =>
  step('environment-configs', {
    apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
    kind: 'Input',
    spec: { environmentConfigs },
  });
const config = (name, data) => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name },
  data,
});
const template = (...pieces) => templateStep(`{{- $env := index .context "${ENVIRONMENT}" }}`, ...pieces);
const kcl = (source) => step('kcl', { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source } });
const kclDatabase = (fields) =>
  `{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "db", spec.forProvider = {${fields}}}`;
const patching = (size, ...patches) =>
  step('patch-and-transform', {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    resources: [
      {
        name: 'db',
        base: { apiVersion: 'db.example.org/v1', kind: 'Database', spec: { forProvider: { size } } },
        patches,
      },
    ],
  });
const fromEnvironment = (fromFieldPath, field, transforms = []) => ({
  type: 'FromEnvironmentFieldPath',
  fromFieldPath,
  toFieldPath: `spec.forProvider.${field}`,
  transforms,
});
const mapping = (map) => [{ type: 'map', map }];
const requiring = `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements: { net: { apiVersion: v1, kind: ConfigMap, matchLabels: { role: net } } }`;

/** Checks the change from one pipeline to another. */
const check = (before, after, files = {}) =>
  checkEdit({ 'xr.yaml': xr(), 'c.yaml': composition(before), ...files }, { 'c.yaml': composition(after) });
const resize = (pipeline, files?) => check(pipeline('small'), pipeline('large'), files);
const inCluster = (...pieces) => [environment(named('cluster')), template(...pieces)];
const assumed = ({ only }) => only.assume?.map((phrase) => phrase.replaceAll(/example\d+/g, 'TEXT'));
const fieldsOf = ({ only }) => only.changes.flatMap(({ fields }) => fields.map(({ path }) => path.split('.').at(-1)));

describe('a stand-in has what the code reads', () => {
  it.each([
    [
      'a template and an EnvironmentConfig',
      (size) => inCluster(managed('db', { size, account: '{{ $env.account.id }}' })),
      ['EnvironmentConfig "cluster" has data.account.id: "TEXT"'],
    ],
    [
      'labels, a least number of matches and a toFieldPath',
      (size) => [
        environment({ ...labelled({ mode: 'Multiple', minMatch: 2 }), toFieldPath: 'net' }),
        template(managed('db', { size, vpc: '{{ $env.net.vpc }}' })),
      ],
      ['EnvironmentConfig labelled {"tier":"gold"} has data.vpc: "TEXT"'],
    ],
    [
      'lists',
      (size) =>
        inCluster(managed('db', { size, a: '{{ range $env.nets }}{{ .id }}{{ end }}', b: '{{ first $env.peers }}' })),
      [
        'EnvironmentConfig "cluster" has data.nets[0].id: "TEXT"',
        'EnvironmentConfig "cluster" has data.peers: ["TEXT"]',
      ],
    ],
    [
      'KCL and an EnvironmentConfig',
      (size) => [
        environment(labelled()),
        kcl(
          `_env = option("params").ctx["${ENVIRONMENT}"]\nitems = [${kclDatabase(`size = "${size}", id = _env.account.id`)}]`,
        ),
      ],
      ['EnvironmentConfig labelled {"tier":"gold"} has data.account.id: "TEXT"'],
    ],
    [
      'patches',
      (size) => [
        environment(named('cluster')),
        patching(size, fromEnvironment('aws.stage', 'class', mapping({ dev: 'a' }))),
      ],
      ['EnvironmentConfig "cluster" has data.aws.stage: "dev"'],
    ],
    [
      "a template's own requirement",
      (size) => [
        templateStep(
          requiring,
          '{{- range getExtraResources . "net" }}',
          managed('db', { size, vpc: '{{ .resource.data.vpc }}' }),
          '{{- end }}',
        ),
      ],
      ['ConfigMap labelled {"role":"net"} has data.vpc: "TEXT"'],
    ],
    [
      "KCL's own requirement",
      (size) => [
        kcl(`_found = option("params")?.extraResources?.net or []
_ask = {apiVersion = "meta.krm.kcl.dev/v1alpha1", kind = "ExtraResources", requirements.net = {apiVersion = "v1", kind = "ConfigMap", matchName = "net"}}
items = [_ask] + [${kclDatabase(`size = "${size}", vpc = found.Resource.data.vpc`)} for found in _found]`),
      ],
      ['ConfigMap "net" has data.vpc: "TEXT"'],
    ],
    [
      'function-extra-resources',
      (size) => [
        step('extra-resources', {
          apiVersion: 'extra-resources.fn.crossplane.io/v1beta1',
          kind: 'Input',
          spec: { extraResources: [{ apiVersion: 'example.org/v1', kind: 'Network', into: 'net', ...named('main') }] },
        }),
        templateStep(
          '{{- $net := index .context "apiextensions.crossplane.io/extra-resources" "net" 0 }}',
          managed('db', { size, vpc: '{{ $net.status.vpc }}' }),
        ),
      ],
      ['Network "main" has status.vpc: "TEXT"'],
    ],
    [
      'a credential',
      (size) => [
        {
          ...templateStep(
            '{{- $key := getCredentialData . "cloud" }}',
            managed('db', { size, user: '{{ $key.user | toString }}' }),
          ),
          credentials: [{ name: 'cloud', source: 'Secret', secretRef: { namespace: 'ops', name: 'key' } }],
        },
      ],
      ['Secret "key" in namespace "ops" has data.user'],
    ],
  ])('with %s', async (_, pipeline, assume) => {
    const report = await resize(pipeline);
    expect([report.verdict, report.only.status, ...fieldsOf(report)]).toEqual(['passed', 'changed', 'size']);
    expect(assumed(report)).toEqual(assume);
    expect(report.only.diagnostics).toContainEqual(
      expect.objectContaining({
        code: 'missing-input',
        preexisting: true,
        message: expect.stringContaining('stand-in'),
      }),
    );
  });

  it("in the form that a resource's schema wants", async () => {
    const crd = databaseCrd({
      size: { type: 'string' },
      disks: { type: 'integer', minimum: 20 },
      tier: { type: 'string', enum: ['gold', 'iron'] },
    });
    const patches = [fromEnvironment('disks', 'disks'), fromEnvironment('tier', 'tier')];
    const report = await resize((size) => [environment(named('cluster')), patching(size, ...patches)], {
      'crd.yaml': crd,
    });
    expect(assumed(report)).toEqual([
      'EnvironmentConfig "cluster" has data.disks: 21',
      'EnvironmentConfig "cluster" has data.tier: "gold"',
    ]);
  });

  it('and another value in each field, so that reading another one shows', async () => {
    const reading = (field) => inCluster(managed('db', { vpc: `{{ $env.${field} }}` }));
    expect(fieldsOf(await check(reading('vpc'), reading('net')))).toEqual(['vpc']);
  });
});

describe('real files win', () => {
  const pipeline = [
    environment(named('real'), named('cluster')),
    template(managed('db', { region: '{{ $env.region | default `none` }}', vpc: '{{ $env.vpc }}' })),
  ];

  it('even for a key that the change removes', async () => {
    const base = { 'xr.yaml': xr(), 'c.yaml': composition(pipeline), 'env.yaml': config('real', { region: 'eu' }) };
    const report = await checkEdit(base, { 'env.yaml': config('real', {}) });
    expect(report.only.changes[0].fields).toMatchObject([{ before: 'eu', after: 'none' }]);
    expect(assumed(report)).toEqual(['EnvironmentConfig "cluster" has data.vpc: "TEXT"']);
  });

  it('and so does "absent"', async () => {
    const absent = [{ kind: 'EnvironmentConfig', name: 'real' }];
    const report = await checkFiles({
      'xr.yaml': xr(),
      'c.yaml': composition(pipeline),
      'crosscheck.yaml': { absent },
    });
    expect(report.only.assume).toBeUndefined();
    expect(report.verdict).not.toBe('passed');
  });
});

describe('made-up data', () => {
  it('never fails a check', async () => {
    const guarded = inCluster('{{ if ne (sha256sum $env.key) `0` }}{{ fail `wrong key` }}{{ end }}', managed('db'));
    const report = await check(inCluster(managed('db')), guarded);
    expect([report.verdict, report.only.status, ...codesOf(report.only)]).toEqual([
      'needs-approval',
      'unchecked',
      'missing-input',
    ]);
    expect(report.only.assume).toBeUndefined();
  });

  it('does not hide a new name', async () => {
    const asking = (name) => [environment(named(name)), template(managed('db'))];
    const report = await check(asking('cluster'), asking('clutser'));
    expect(report.verdict).toBe('needs-approval');
    expect(report.groups.map(({ summary }) => summary).join()).toContain('now needs the EnvironmentConfig "clutser"');
  });

  it('does not hide that an EnvironmentConfig is dropped', async () => {
    const reading = template(managed('db', { vpc: '{{ $env.vpc }}' }));
    const report = await check([environment(named('a'), named('b')), reading], [environment(named('b')), reading]);
    expect(report.groups.map(({ summary }) => summary).join()).toContain('no longer needs the EnvironmentConfig "a"');
  });

  it('does not hide a changed default', async () => {
    const report = await resize((size) => inCluster(managed('db', { size: `{{ $env.size | default \`${size}\` }}` })));
    expect(report.only.changes).toMatchObject([
      {
        reason: expect.stringContaining('This happens if EnvironmentConfig "cluster" has no data.size.'),
        fields: [{ before: 'small', after: 'large' }],
      },
    ]);
  });

  it('does not hide a changed comparison', async () => {
    const gated = (stage) =>
      inCluster(managed('db'), `{{ if eq $env.stage "${stage}" }}`, managed('replica'), '{{ end }}');
    const report = await check(gated('prod'), gated('production'));
    expect(actionsOf(report.only)).toEqual(['delete replica!', 'create replica']);
    expect(reasonsOf(report)).toContain('destructive');
  });

  it("does not hide a change to a patch's map", async () => {
    const mapped = (map) => [
      environment(named('cluster')),
      patching('s', fromEnvironment('stage', 'class', mapping(map))),
    ];
    expect(fieldsOf(await check(mapped({ dev: 'a', prod: 'b' }), mapped({ dev: 'a', prod: 'c' })))).toEqual(['class']);
    expect((await check(mapped({ dev: 'a', prod: 'b' }), mapped({ dev: 'a' }))).verdict).toBe('needs-approval');
  });
});

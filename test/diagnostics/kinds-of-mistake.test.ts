import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, composing, databaseCrd, onceReady, reasonsOf } from '../support/check.ts';
import {
  autoReady,
  composition,
  emit,
  environmentStep,
  managed,
  observed,
  templateStep,
  xr,
  xrd,
} from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';
import { database, kclDatabase, kclStep, lineOf, patchStep } from './support.ts';

const SPEC = { size: 20, bytes: 5_000_000, tags: { team: 'shop' }, none: '', limit: '1e+06' };
const EXTERNAL_NAME = 'crossplane.io/external-name';

const filesOf = (steps, more = {}) => ({
  'xr.yaml': xr(SPEC),
  'composition.yaml': composition([steps].flat(), { writeConnectionSecretsToNamespace: 'ops' }),
  ...more,
});
const template = (...pieces) => [templateStep(...pieces), autoReady];
const kcl = (items, spec?) => [
  kclStep(`import base64\n_params = option("params")\nitems = [${items}]`, spec),
  autoReady,
];
const db = { ...database, spec: { forProvider: {} } };
const patched = (...patches) => patchStep([{ name: 'db', base: db, patches }]);
const formatted = (fromFieldPath, fmt, ...more) =>
  patched({
    fromFieldPath,
    toFieldPath: 'spec.forProvider.text',
    transforms: [{ type: 'string', string: { type: 'Format', fmt } }, ...more],
  });
const text = (action) => template(managed('db', { text: 'X' }).replace('X', () => action));
const meta = (kind, content) =>
  template(`---\n${JSON.stringify({ apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1', kind, ...content })}`);
const kclMeta = (kind, content) => kcl(JSON.stringify({ apiVersion: 'meta.krm.kcl.dev/v1alpha1', kind, ...content }));
const named = (key, name, forProvider = {}, rest = {}) =>
  managed(key, forProvider, { metadata: { annotations: { [EXTERNAL_NAME]: name } }, ...rest });
const sequence = (...rules) => ({
  step: 'order',
  functionRef: { name: 'function-sequencer' },
  input: {
    apiVersion: 'sequencer.fn.crossplane.io/v1beta1',
    kind: 'Input',
    rules: rules.map((keys) => ({ sequence: keys })),
  },
});
const required = (fromFieldPath, type = 'FromCompositeFieldPath') => ({
  type,
  fromFieldPath,
  toFieldPath: 'spec.forProvider.text',
  policy: { fromFieldPath: 'Required' },
});
const toStatus = { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.host', toFieldPath: 'status.host' };
const selecting = (field, matchLabels?, more = {}) =>
  managed('db', { [field]: { matchControllerRef: true, matchLabels, ...more } });
const subnet = managed('net', {}, { kind: 'Subnet', metadata: { labels: { tier: 'private' } } });
const usage = (of) =>
  emit('usage', {
    apiVersion: 'protection.crossplane.io/v1beta1',
    kind: 'ClusterUsage',
    spec: { of: { ...database, ...of } },
  });
const two = templateStep(managed('one'), managed('two'));
const typed = { 'xrd.yaml': xrd({ spec: { properties: { backups: { type: 'boolean' } } } }), 'xr.yaml': xr() };
const maps = { apiVersion: 'v1', kind: 'ConfigMap' };
const routes = { 'routes.yaml': { ...maps, metadata: { name: 'a', namespace: 'red', labels: { role: 'route' } } } };
const environment = {
  'env.yaml': {
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name: 'env' },
    data: { a: 'b' },
  },
};
const password = { name: 'password', type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'password' };

/** By code: the ways to make the mistake, each with words of its message, and then what only looks like it. */
const KINDS = {
  'garbled-format': {
    wrong: [
      ['%d in a patch', formatted('spec.size', '%dGi'), /%!d\(float64=…\)/],
      [
        'in another case',
        formatted('spec.size', '%dGi', { type: 'string', string: { type: 'Convert', convert: 'ToUpper' } }),
        /%!D/,
      ],
      ['too few values', formatted('metadata.name', '%s-%s'), /MISSING/],
      ['too few verbs', formatted('metadata.name', 'db'), /EXTRA/],
      ['a large number in a patch', formatted('spec.bytes', '%vB'), /exponent/],
      ['%s in a template', text('{{ printf `%s` $xr.spec.size }}'), /%!s\(int64=…\)/],
      ['a float in a template', text('{{ mulf $xr.spec.bytes 3 }}'), /exponent/],
      ['a map in a template', text('{{ $xr.spec.tags }}'), /map\[…\]/],
      [
        'in a Secret',
        template(
          emit('key', {
            ...maps,
            kind: 'Secret',
            metadata: { namespace: 'a' },
            data: { port: '{{ printf `%s` 1 | b64enc }}' },
          }),
        ),
        /data.port/,
      ],
    ],
    right: [
      ['an integer in a template', text('{{ $xr.spec.bytes }}')],
      ["the XR's own text", text('{{ $xr.spec.limit }}')],
      ["the template's own text", text('rate > 2.5e+09, map[a:b]')],
      [
        'a made-up value',
        [
          environmentStep('absent'),
          ...text('{{ printf `%d` (index .context `apiextensions.crossplane.io/environment`).port }}'),
        ],
      ],
    ],
  },
  'empty-external-name': {
    wrong: [
      [
        'by a patch',
        patched({ fromFieldPath: 'spec.none', toFieldPath: `metadata.annotations[${EXTERNAL_NAME}]` }),
        /is empty/,
      ],
      [
        'in KCL',
        kcl(
          `{**${JSON.stringify(db)}, metadata = {name = "db", annotations = {"${EXTERNAL_NAME}" = _params.oxr.spec?.id or ""}}}`,
        ),
        /is empty/,
      ],
      [
        'beside a read of a status',
        template('{{ $host := dig "resources" "db" "resource" "status" "host" "" .observed }}', named('db', '')),
        /is empty/,
      ],
    ],
    right: [
      [
        'from an output that the mock lacks',
        template(
          managed('a'),
          named('db', '{{ dig `resources` `a` `resource` `status` `atProvider` `host` `` .observed }}'),
        ),
      ],
    ],
  },
  'shared-external-name': {
    wrong: [
      [
        'with other sizes',
        template(named('a', 'orders', { size: 1 }), named('b', 'orders', { size: 2 })),
        /"a" and "b"/,
      ],
      [
        'across .m.',
        template(named('a', 'orders'), named('b', 'orders', {}, { apiVersion: 'db.m.example.org/v1' })),
        /one external/,
      ],
    ],
    right: [
      [
        'in other regions',
        template(named('a', 'orders', { region: 'north' }), named('b', 'orders', { region: 'south' })),
      ],
      [
        'on other servers',
        template(
          named('a', 'orders', { serverIdRef: { name: 'x' } }),
          named('b', 'orders', { serverIdRef: { name: 'y' } }),
        ),
      ],
      ['of other kinds', template(named('a', 'orders'), named('b', 'orders', {}, { kind: 'Policy' }))],
      [
        'only observed',
        template(named('a', 'orders'), named('b', 'orders', {}, { spec: { managementPolicies: ['Observe'] } })),
      ],
      [
        'kept and alike',
        template(...['a', 'b'].map((key) => named(key, 'orders', {}, { spec: { deletionPolicy: 'Orphan' } }))),
      ],
    ],
  },
  'never-created': {
    wrong: [
      [
        'no "---" in a loop',
        template(
          '{{ range list "a" "b" }}\napiVersion: db.example.org/v1\nkind: Database\nmetadata: {annotations: { {{ setResourceNameAnnotation . }} }}\n{{ end }}',
        ),
        /no "---"/,
      ],
      [
        'a status field that no step writes',
        template('{{ if $xr.status.migrated }}', managed('db'), '{{ end }}'),
        /no step writes/,
      ],
      [
        'a ProviderConfig that is to turn Ready',
        template(emit('config', { kind: 'ProviderConfig' }), onceReady('config', managed('db'))),
        /no Ready condition/,
      ],
      [
        'the same in KCL',
        kcl(
          `{apiVersion = "a.org/v1", kind = "ProviderConfig", metadata.name = "config"}, {**${JSON.stringify(db)}, metadata.name = "db"} if _params.ocds?.config?.Resource?.status?.conditions else None`,
        ),
        /no Ready condition/,
      ],
      ['no step for readiness', [two, sequence(['one', 'two'])], /"two" is never created.*no earlier step says/],
      ['a circle', [two, autoReady, sequence(['one', 'two'], ['two', 'one'])], /"two" is never created/],
      ['an absent resource', [two, autoReady, sequence(['network', 'two'])], /no earlier step composes/],
      [
        'a kind with no conditions',
        [templateStep(emit('one', { kind: 'ProviderConfig' }), managed('two')), autoReady, sequence(['one', 'two'])],
        /no Ready condition/,
      ],
      ['a status that nothing writes', patched(required('status.host')), /status.host of the XR/],
      ['a status of its own', patched(toStatus, required('status.host')), /before "db" exists/],
      [
        'a key that the environment lacks',
        [environmentStep('env'), patched(required('c', 'FromEnvironmentFieldPath'))],
        /c of the environment/,
        environment,
      ],
      [
        'an undeclared field',
        template('{{ if $xr.spec.backup }}', managed('db'), '{{ end }}'),
        /Did you mean spec.backups/,
        typed,
      ],
      [
        'an undeclared field in KCL',
        kcl(`{**${JSON.stringify(db)}, metadata.name = "db"} if _params.oxr.spec?.backup else None`),
        /spec.backup of the XR/,
        typed,
      ],
    ],
    right: [
      [
        'a kind within a document',
        template(
          '---\napiVersion: db.example.org/v1\nkind: Database\nmetadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}\nspec:\n  kind: a\n  other:\n    kind: b',
        ),
      ],
      [
        'a readiness check that the mock fails',
        [
          patchStep([
            { name: 'one', base: db, readinessChecks: [{ type: 'NonEmpty', fieldPath: 'status.host' }] },
            { name: 'two', base: db },
          ]),
          sequence(['one', 'two']),
        ],
      ],
      [
        'a status that the mock lacks',
        patchStep([
          { name: 'a', base: db, patches: [toStatus] },
          { name: 'b', base: db, patches: [required('status.host')] },
        ]),
      ],
      [
        'a status that is copied whole',
        template(
          managed('a'),
          '{{ with $xr.status.host }}',
          managed('db'),
          '{{ end }}\n---\napiVersion: example.org/v1\nkind: XApp\nstatus: {{ dig "resources" "a" "resource" "status" "atProvider" dict .observed | toJson }}',
        ),
      ],
      ['an option that is off', template('{{ if $xr.spec.backups }}', managed('db'), '{{ end }}'), typed],
    ],
  },
  'read-beside-object': {
    wrong: [
      [
        'a path without .resource',
        template(
          managed('a'),
          '{{ with dig "resources" "a" "status" "atProvider" "id" "" .observed }}',
          managed('b'),
          '{{ end }}',
        ),
        /through .resource/,
      ],
      [
        'a path without .Resource',
        kcl(
          `{**${JSON.stringify(db)}, metadata.name = "a"}, {**${JSON.stringify(db)}, metadata.name = "b"} if _params.ocds?.a?.status else None`,
        ),
        /through .resource/,
      ],
    ],
    right: [
      [
        'a condition of a kind that has none',
        template(emit('config', { kind: 'ProviderConfig' }), onceReady('config', '')),
      ],
      ['a helper that takes the object out', template(managed('a'), '{{ $id := (getComposedResource . "a").status }}')],
    ],
  },
  'ignored-input': {
    wrong: [
      [
        'labels beside a name',
        meta('ExtraResources', {
          requirements: { a: { ...maps, namespace: 'red', matchName: 'a', matchLabels: { a: 'b' } } },
        }),
        /matchLabels/,
        routes,
      ],
      [
        'name for matchName',
        meta('ExtraResources', { requirements: { a: { ...maps, name: 'a' } } }),
        /requirements.a.name/,
        routes,
      ],
      [
        'namespace for matchNamespace',
        kclMeta('ExtraResources', {
          requirements: { a: { ...maps, namespace: 'red', matchLabels: { role: 'route' } } },
        }),
        /matchNamespace/,
        routes,
      ],
      [
        'an unknown target',
        meta('ClaimConditions', { conditions: [{ type: 'Up', status: 'True', reason: 'Up', target: 'Claim' }] }),
        /target/,
      ],
      ['stringData', meta('CompositeConnectionDetails', { stringData: { a: 'b' } }), /stringData/],
      [
        "another function's annotation",
        template(managed('db', {}, { metadata: { annotations: { 'krm.kcl.dev/ready': 'True' } } })),
        /krm.kcl.dev\/ready/,
      ],
      [
        'an external name as a label',
        template(managed('db', {}, { metadata: { labels: { [EXTERNAL_NAME]: 'a' } } })),
        /metadata.annotations/,
      ],
      [
        'a format beside a conversion',
        patched({
          fromFieldPath: 'metadata.name',
          toFieldPath: 'spec.forProvider.a',
          transforms: [{ type: 'string', string: { type: 'Convert', convert: 'ToUpper', fmt: '%s-a' } }],
        }),
        /string.fmt/,
      ],
      ['a sequence that comes first', [sequence(['one', 'two']), two, autoReady], /only a later step/],
      ["KCL's resources", kcl('', { resources: [{ name: 'db', base: db }] }), /PatchResources/],
    ],
    right: [
      [
        'a namespace beside labels in KCL',
        kclMeta('ExtraResources', {
          requirements: { a: { ...maps, matchNamespace: 'red', matchLabels: { role: 'route' } } },
        }),
        routes,
      ],
      [
        'a base that looks like input',
        patchStep([{ name: 'db', base: { ...database, spec: { transforms: [{ type: 'map', math: {} }] } } }]),
      ],
    ],
  },
  'misplaced-field': {
    wrong: [
      [
        'patches under spec',
        patchStep([{ name: 'db', base: { ...database, spec: { patches: [{ fromFieldPath: 'a' }] } } }]),
        /spec.patches/,
      ],
      [
        'readiness checks under base',
        patchStep([{ name: 'db', base: { ...db, readinessChecks: [{ type: 'None' }] } }]),
        /as far as base/,
      ],
      [
        'a spread wrapper',
        [
          templateStep(managed('db')),
          ...kcl(`{**_params.dcds["db"], **${JSON.stringify(database)}, metadata.name = "db"}`),
        ],
        /\.Resource in KCL/,
      ],
      ['labels at the top', template(emit('db', { labels: { a: 'b' } })), /under metadata/],
      [
        'a parameter beside forProvider',
        template(managed('db', {}, { apiVersion: 'db.acme.upbound.io/v1', spec: { region: 'north' } })),
        /under forProvider/,
      ],
      ['a provider config within it', template(managed('db', { providerConfigRef: { name: 'a' } })), /no parameter/],
      [
        'Orphan on a namespaced kind',
        template(managed('db', {}, { apiVersion: 'db.m.example.org/v1', spec: { deletionPolicy: 'Orphan' } })),
        /managementPolicies/,
      ],
    ],
    right: [
      [
        "a kind's own top-level fields",
        template(emit('class', { kind: 'VolumeSnapshotClass', driver: 'ebs', deletionPolicy: 'Delete' })),
      ],
      ["a kind's own patches", template(emit('app', { kind: 'Kustomization', spec: { patches: [{ patch: 'a' }] } }))],
      [
        "an Object's own details",
        template(managed('app', {}, { spec: { connectionDetails: [{ fieldPath: 'a', toConnectionSecretKey: 'b' }] } })),
      ],
    ],
  },
  'connection-key-missing': {
    wrong: [
      [
        'a read in a template',
        template(managed('db'), '{{ $password := dig "resources" "db" "connectionDetails" "password" "" .observed }}'),
        /details of "db"/,
      ],
      [
        'a read in KCL',
        [kclStep(kclDatabase('password = _params.ocds?.db?.ConnectionDetails?.password or ""')), autoReady],
        /details of "db"/,
      ],
      [
        'a field that the CRD lacks',
        patchStep([
          {
            name: 'db',
            base: db,
            connectionDetails: [{ name: 'a', type: 'FromFieldPath', fromFieldPath: 'status.arn' }],
          },
        ]),
        /no status.arn/,
        { 'crd.yaml': databaseCrd({}) },
      ],
      [
        'a key that only the XRD has',
        template(managed('db')),
        /"host"/,
        { 'xrd.yaml': xrd({ connectionSecretKeys: ['host'] }), 'xr.yaml': xr() },
      ],
      [
        'a claim whose XR writes no Secret',
        [],
        /claim's connection Secret/,
        {
          'xrd.yaml': xrd({ claimNames: { kind: 'App', plural: 'apps' } }),
          'xr.yaml': xr({ writeConnectionSecretToRef: { name: 'a' } }, { namespace: 'a' }, 'App'),
          'composition.yaml': composing(managed('db')),
        },
      ],
    ],
    right: [
      [
        'an external secret store',
        patchStep([
          {
            name: 'db',
            base: { ...database, spec: { forProvider: {}, publishConnectionDetailsTo: { name: 'a' } } },
            connectionDetails: [password],
          },
        ]),
      ],
      [
        'an XR from another repository',
        patchStep([{ name: 'db', base: { ...database, kind: 'XDatabase' }, connectionDetails: [password] }]),
      ],
      [
        'an XR that publishes nothing',
        [],
        {
          'composition.yaml': composition([
            patchStep([
              {
                name: 'db',
                base: db,
                connectionDetails: [password],
                patches: [{ fromFieldPath: 'spec.writeConnectionSecretToRef' }],
              },
            ]),
          ]),
        },
      ],
      [
        'a loop over all resources',
        template(
          managed('a'),
          managed('b'),
          '{{ range .observed.resources }}{{ $all := .connectionDetails }}{{ end }}',
        ),
      ],
    ],
  },
  'connection-detail-not-encoded': {
    wrong: [
      ['plain text', meta('CompositeConnectionDetails', { data: { host: 'db.example.org' } }), /other bytes/],
      [
        'a word that happens to decode',
        kclMeta('CompositeConnectionDetails', { data: { user: 'postgres' } }),
        /other bytes/,
      ],
    ],
    right: [['base64 with no padding', meta('CompositeConnectionDetails', { data: { user: 'YWJj', later: null } })]],
  },
  'unmatched-selector': {
    wrong: [
      [
        'in a list',
        template(
          subnet,
          managed('db', {
            peers: [{ subnetIdSelector: { matchControllerRef: true, matchLabels: { tier: 'public' } } }],
          }),
        ),
        /peers\[0\].*nearest is "net"/,
      ],
      [
        'an output that decides nothing',
        template(selecting('subnetIdSelector'), '{{ with $xr.status.host }}\n{{ $host := . }}\n{{ end }}'),
        /subnetIdSelector/,
      ],
      ['labels on another kind', template(subnet, selecting('vpcIdSelector', { tier: 'private' })), /vpcIdSelector/],
      ['no sibling of the kind', template(subnet, selecting('vpcIdSelector')), /leave out matchControllerRef/],
      [
        "a Usage's kind",
        template(subnet, usage({ resourceSelector: { matchControllerRef: true } })),
        /protects nothing/,
      ],
      ["a Usage's key", template(managed('db'), usage({ resourceRef: { name: 'db' } })), /key and not/],
      ["a reference's key", template(subnet, managed('db', { subnetIdRefs: [{ name: 'net' }] })), /key and not/],
    ],
    right: [
      [
        'a sibling that waits for a state',
        template(
          selecting('subnetIdSelector'),
          '{{ $state := dig "resources" "db" "resource" "status" "atProvider" "state" "" .observed }}\n{{ if and (eq $state "up") $xr.status.host }}',
          subnet,
          '{{ end }}',
        ),
      ],
      ['a match', template(subnet, selecting('subnetIdSelector', { tier: 'private' }))],
      ['the whole cluster', template(selecting('subnetIdSelector', { tier: 'a' }, { matchControllerRef: false }))],
      [
        'an optional one',
        template(selecting('subnetIdSelector', { tier: 'a' }, { policy: { resolution: 'Optional' } })),
      ],
      ['one with a value', template(managed('db', { vpcId: 'a', vpcIdSelector: { matchControllerRef: true } }))],
      [
        'a sibling behind a mock',
        template(
          selecting('subnetIdSelector'),
          '{{ if dig "resources" "db" "resource" "status" "atProvider" "host" "" .observed }}',
          subnet,
          '{{ end }}',
        ),
      ],
    ],
  },
};

describe.each(Object.entries(KINDS))('%s', (code, { wrong, right }) => {
  const found = async (steps, more) => {
    const { only } = await checkFiles(filesOf(steps, more));
    expect(only.status).toBe('added');
    return only.diagnostics.filter((diagnostic) => diagnostic.code === code);
  };

  it.each(wrong.map(([name, steps, words, more]) => ({ name, steps, words, more })))(
    'is found for $name',
    async ({ steps, words, more }) => {
      const [first] = await found(steps, more);
      expect(`${first?.message} ${first?.fix}`).toMatch(words);
      expect(first).toMatchObject({ file: 'composition.yaml', severity: 'warning' });
    },
  );

  it.each(right.map(([name, steps, more]) => ({ name, steps, more })))(
    'is not found for $name',
    async ({ steps, more }) => {
      expect(await found(steps, more)).toEqual([]);
    },
  );
});

it('an ignored field of a request is shown at its own line', async () => {
  const steps = template(
    'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ExtraResources\nrequirements:\n  a:\n    apiVersion: v1\n    kind: ConfigMap\n    namespace: red',
  );
  const [found] = (await checkFiles(filesOf(steps, routes))).only.diagnostics;
  expect(lineOf(found)).toBe('namespace: red');
});

it('a render does not blame an external name that waits for an observed resource', async () => {
  const steps = template(
    managed('a'),
    named('db', '{{ dig `resources` `a` `resource` `status` `atProvider` `id` `` .observed }}'),
  );
  expect(codesOf(await renderFiles(filesOf(steps)))).toEqual([]);
});

it('a random name is not unstable, though a field beside it is', async () => {
  const check = (forProvider) =>
    checkFiles(filesOf(template(managed('db', forProvider, { metadata: { name: 'db-{{ randNumeric 8 }}' } }))));
  expect((await check({})).only.diagnostics).toEqual([]);
  expect((await check({ salt: '{{ randNumeric 8 }}' })).only.diagnostics).toMatchObject([
    { message: expect.stringMatching(/^spec.forProvider.salt/) },
  ]);
});

it('a required patch says once what becomes of a resource that exists', async () => {
  const { only } = await checkFiles(filesOf(patched(required('spec.absent')), { 'db.yaml': observed('db') }));
  expect(only.diagnostics).toMatchObject([
    { code: 'patch-source-missing', message: expect.stringMatching(/exists, it is applied without/) },
  ]);
});

describe('resource-shifted', () => {
  const unnamed = (...roles) => ({
    'composition.yaml': composition(undefined, {
      mode: 'Resources',
      resources: roles.map(([role, size = 1]) => ({
        base: { ...database, spec: { forProvider: { role, owner: `${role}-team`, size } } },
      })),
    }),
  });
  const shifts = async (before, after) =>
    codesOf((await checkEdit({ 'xr.yaml': xr(), ...unnamed(...before) }, unnamed(...after))).only).includes(
      'resource-shifted',
    );

  it.each([
    ['a removal', [['a'], ['b']], [['b']], true],
    ['a swap', [['a'], ['b']], [['b'], ['a']], true],
    ['an insertion with an edit', [['a']], [['b'], ['a', 2]], true],
    ['an addition at the end', [['a']], [['a'], ['b']], false],
    ['an edit with an addition', [['a']], [['a', 2], ['b']], false],
    [
      'edits in place',
      [
        ['a', 1],
        ['b', 2],
      ],
      [
        ['a', 2],
        ['b', 1],
      ],
      false,
    ],
  ])('%s', async (_, before, after, expected) => {
    expect(await shifts(before, after)).toBe(expected);
  });
});

describe('XRs that name one thing', () => {
  const app = (name, topic) => xr({ topic }, { name });
  const base = (piece) => ({ 'a.yaml': app('a', 'orders'), 'composition.yaml': composing(piece) });
  const byExternalName = base(named('db', '{{ $xr.spec.topic }}'));
  const wrapping = managed(
    'db',
    { manifest: { ...maps, metadata: { name: '{{ $xr.spec.topic }}', namespace: 'a' } } },
    { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' },
  );

  it.each([
    ['an external name', byExternalName, 'shared-external-name'],
    ['a wrapped object', base(wrapping), 'shared-external-name'],
    ['an object', base(managed('db', {}, { metadata: { name: '{{ $xr.spec.topic }}' } })), 'shared-object'],
  ])('are held when the change makes them share %s', async (_, files, code) => {
    const report = await checkEdit(files, { 'b.yaml': app('b', 'orders') });
    expect([codesOf(report), reasonsOf(report)]).toEqual([[code], ['unknown-effect']]);
  });

  it('pass where the base has the clash too', async () => {
    const report = await checkEdit(
      { ...byExternalName, 'b.yaml': app('b', 'orders') },
      { 'c.yaml': app('c', 'other') },
    );
    expect(report).toMatchObject({ verdict: 'passed', diagnostics: [{ preexisting: true }] });
  });

  it('pass where a new example is a copy of another', async () => {
    const moved = { ...byExternalName, 'a.yaml': undefined, 'examples/a.yaml': app('a', 'orders') };
    const report = await checkEdit(moved, { 'examples/b.yaml': app('b', 'orders') });
    expect([report.verdict, codesOf(report)]).toEqual(['passed', ['shared-external-name']]);
  });

  it.each([
    [{ id: 'demo' }, 'passed'],
    [{}, 'needs-approval'],
  ])('as two examples that both have %j and gain the resource are %s', async (spec, verdict) => {
    const examples = { 'examples/a.yaml': xr(spec, { name: 'a' }), 'examples/b.yaml': xr(spec, { name: 'b' }) };
    const report = await checkEdit(
      { ...examples, 'composition.yaml': composing(managed('other')) },
      { 'composition.yaml': composing(managed('other'), named('db', 'demo')) },
    );
    expect([report.verdict, codesOf(report)]).toEqual([verdict, ['shared-external-name']]);
  });

  it('may do so in different clusters, or within a parent of their own', async () => {
    const apart = {
      'a.yaml': undefined,
      'clusters/x/a.yaml': app('a', 'orders'),
      'clusters/y/b.yaml': app('b', 'orders'),
    };
    expect(codesOf(await checkFiles({ ...byExternalName, ...apart }))).toEqual([]);
    const child = named('db', 'app', { serverIdSelector: { matchControllerRef: true } });
    expect(codesOf(await checkFiles({ ...base(child), 'b.yaml': app('b', 'orders') }))).toEqual([]);
  });
});

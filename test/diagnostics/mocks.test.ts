import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { exampleOf, formsOf } from '../../src/diagnostics/mocks/pattern-example.ts';
import { checkEdit, checkFiles, codesOf, composing, databaseCrd } from '../support/check.ts';
import { autoReady, composition, managed, observed, xr } from '../support/manifests.ts';
import { kclComposition } from '../support/sources.ts';
import { database, kclDatabase, kclStep, lineOf, patchStep } from './support.ts';

const filesOf = (written, more = {}) => ({ 'xr.yaml': xr(), 'composition.yaml': written, ...more });
const onceThere = (action) => composing(managed('db'), `{{ with getComposedResource . "db" }}\n# ${action}\n{{ end }}`);
const pasted = ({ fix }) => fix.slice(fix.indexOf('\n') + 1);

describe('a failure in a later reconcile', () => {
  it.each([
    ['a list', onceThere('{{ first .status.atProvider.addresses }}'), 'status.atProvider.addresses of "db"'],
    [
      'an item',
      onceThere('{{ upper (index .status.atProvider.nodes 0).host }}'),
      'status.atProvider.nodes[0].host of "db"',
    ],
    [
      'two values',
      onceThere('{{ upper .status.host }}\n# {{ upper .status.port }}'),
      'status.host of "db" and status.port',
    ],
    [
      'a connection detail',
      composing(
        managed('db', {}, { spec: { writeConnectionSecretToRef: { name: 'db', namespace: 'ops' } } }),
        '{{ with .observed.resources }}# {{ $all := .db.connectionDetails }}{{ b64dec $all.password }}{{ end }}',
      ),
      'connectionDetails.password of "db"',
    ],
    [
      'a value in KCL',
      composition([
        kclStep(kclDatabase('if _params.ocds:', '    host = _params.ocds.db.Resource.status.atProvider.endpoint.host')),
        autoReady,
      ]),
      'status.atProvider.endpoint',
    ],
  ])('is unchecked for want of %s, until its mock is pasted', async (_, written, path) => {
    const { only } = await checkFiles(filesOf(written));
    expect(only).toMatchObject({ status: 'unchecked', diagnostics: [{ code: 'missing-mock', severity: 'warning' }] });
    expect(only.diagnostics[0].message).toContain(path);
    const mocked = await checkFiles(filesOf(written, { 'crosscheck.yaml': pasted(only.diagnostics[0]) }));
    expect(mocked.only).toMatchObject({ status: 'added', diagnostics: [] });
  });

  const arnPatch = {
    type: 'ToCompositeFieldPath',
    fromFieldPath: 'status.atProvider.id',
    toFieldPath: 'status.project',
    transforms: [{ type: 'string', string: { type: 'Regexp', regexp: { match: 'projects/(.+)', group: 1 } } }],
  };
  it.each([
    ['a template', onceThere('{{ index (splitList "/" .status.atProvider.id) 3 }}')],
    [
      'a patch',
      composition([patchStep([{ name: 'db', base: { ...database, spec: { forProvider: {} } }, patches: [arnPatch] }])]),
    ],
  ])('is unchecked when %s takes a made-up id apart', async (_, written) => {
    const { only } = await checkFiles(filesOf(written));
    expect(only).toMatchObject({ status: 'unchecked', diagnostics: [{ code: 'missing-mock' }] });
    expect(only.diagnostics[0].message).toContain('status.atProvider.id of "db"');
  });

  const namePatch = {
    ...arnPatch,
    fromFieldPath: 'metadata.annotations[crossplane.io/external-name]',
    transforms: [{ type: 'string', string: { type: 'Regexp', regexp: { match: 'arn:aws:iam::(\\d+):.*', group: 1 } } }],
  };
  const parsingName = (base = {}, patch = namePatch) =>
    composition([
      patchStep([{ name: 'db', base: { ...database, spec: { forProvider: {} }, ...base }, patches: [patch] }]),
    ]);

  it('is unchecked when code takes apart an external name that the provider assigns, until its mock is pasted', async () => {
    const { only } = await checkFiles(filesOf(parsingName()));
    expect(only).toMatchObject({ status: 'unchecked', diagnostics: [{ code: 'missing-mock' }] });
    expect(only.diagnostics[0].message).toContain('externalName of "db"');
    const mocked = await checkFiles(filesOf(parsingName(), { 'crosscheck.yaml': pasted(only.diagnostics[0]) }));
    expect(mocked.only).toMatchObject({ status: 'added', diagnostics: [] });
  });

  it('fails when that external name is the Composition’s own', async () => {
    const named = parsingName({ metadata: { annotations: { 'crossplane.io/external-name': 'orders' } } });
    expect((await checkFiles(filesOf(named))).only.status).toBe('failed');
  });

  it.each([
    ['iam', 'Role', '^arn:aws:iam::(\\d+):role/'],
    ['s3', 'Bucket', '^arn:aws:s3:::(.+)'],
    ['sqs', 'Queue', '^arn:aws:sqs:eu-west-1:(\\d+):'],
  ])('does not come of the ARN that is made up for %s', async (service, kind, match) => {
    const base = {
      apiVersion: `${service}.aws.upbound.io/v1beta1`,
      kind,
      spec: { forProvider: { region: 'eu-west-1' } },
    };
    const transforms = [{ type: 'string', string: { type: 'Regexp', regexp: { match, group: 1 } } }];
    const written = parsingName(base, { ...arnPatch, fromFieldPath: 'status.atProvider.arn', transforms });
    expect((await checkFiles(filesOf(written))).only.status).toBe('added');
  });

  it('does not come of the ARN that a reference resolves to', async () => {
    const base = {
      apiVersion: 'eks.aws.upbound.io/v1beta1',
      kind: 'Cluster',
      spec: { forProvider: { roleArnRef: { name: 'a' } } },
    };
    const written = parsingName(base, { ...namePatch, fromFieldPath: 'status.atProvider.roleArn' });
    expect((await checkFiles(filesOf(written))).only.status).toBe('added');
  });

  const reading = onceThere('{{ first .status.atProvider.addresses }}');
  it.each([
    ['has another cause', onceThere('{{ .status.atProvider.port }}\n# {{ fail "no" }}'), {}],
    ['lacks a value, and then fails whatever it is', onceThere('{{ upper .status.host }}\n# {{ fail "no" }}'), {}],
    ['reads what the CRD does not have', reading, { 'crd.yaml': databaseCrd({}) }],
    [
      'reads what the observed status does not have',
      reading,
      { 'db.yaml': observed('db', { status: { atProvider: {} } }) },
    ],
  ])('fails when it %s', async (_, written, more) => {
    expect((await checkFiles(filesOf(written, more))).only).toMatchObject({
      status: 'failed',
      diagnostics: [{ code: 'fatal-result' }],
    });
  });

  it('needs approval when a change brings it', async () => {
    const report = await checkEdit(filesOf(composing(managed('db'))), { 'composition.yaml': reading });
    expect([report.verdict, report.only.status]).toEqual(['needs-approval', 'unchecked']);
  });
});

describe('an output that the mock lacks', () => {
  const reading = (field, ...more) =>
    composing(
      managed('db'),
      `{{ with getComposedResource . "db" }}\n# {{ upper .status.${field} }}\n{{ end }}`,
      ...more,
    );
  const change = (before, after) => checkEdit(filesOf(before), { 'composition.yaml': after });

  it('is assumed on both sides if the base needs it', async () => {
    const { only, verdict } = await change(reading('host', managed('replica')), reading('host'));
    expect([verdict, only.changes.map(({ action }) => action)]).toEqual(['needs-approval', ['delete']]);
    expect(only.assume).toEqual([expect.stringContaining('status.host of "db" reported as')]);
    expect((await change(reading('host'), reading('host', managed('replica')))).verdict).toBe('passed');
  });

  it('is not assumed if only the head reads it', async () => {
    const { only, verdict } = await change(reading('host'), reading('hots'));
    expect([verdict, only.status]).toEqual(['needs-approval', 'unchecked']);
  });
});

describe('a made-up value', () => {
  const text = { type: 'string' };
  const outputs = {
    id: text,
    issuer: text,
    cidr: text,
    state: text,
    policy: text,
    zones: { type: 'array', items: text },
  };
  const crd = (forProvider = {}) => ({ 'crd.yaml': databaseCrd(forProvider, outputs) });
  const reporting = (...lines) =>
    composing(managed('db'), '{{ with (getComposedResource . "db").status.atProvider }}', ...lines, '{{ end }}');
  const broken = 'ttl: 60\n  target: {{ .id }}';

  it.each([
    ['a URL', 'issuer', '# {{ index (splitList "//" .issuer) 1 }}'],
    ['a version', 'state', '# {{ semver .state }}'],
    ['a prefix', 'id', '{{ if not (hasPrefix "sg-" .id) }}\n{{ fail "no group" }}\n{{ end }}'],
    ['a pattern', 'id', '# {{ index (regexFindAll "^z[0-9]{4}$" .id 1) 0 }}'],
    ['a word', 'state', '{{ if ne .state "available" }}{{ fail "too early" }}{{ end }}'],
    ['JSON', 'policy', '{{ $policy := mustFromJson .policy }}\n# {{ first $policy.Statement }}'],
    ['a longer list', 'zones', '# {{ index .zones 2 }}'],
    [
      'two forms',
      'issuer of "db" and status.atProvider.state',
      '# {{ index (splitList "//" .issuer) 1 }}\n# {{ semver .state }}',
    ],
    ['a form that breaks another', 'state', '# {{ index (splitList "-" .id) 2 }}\n# {{ semver .state }}'],
  ])('is blamed when the code wants %s, until its mock is pasted', async (_, field, code) => {
    const { only } = await checkFiles(filesOf(reporting(code), crd()));
    expect(only).toMatchObject({ status: 'unchecked', diagnostics: [{ code: 'missing-mock' }] });
    expect(only.diagnostics[0].message).toContain(`fails on status.atProvider.${field} of "db", which`);
    const mocks = { 'crosscheck.yaml': pasted(only.diagnostics[0]) };
    expect((await checkFiles(filesOf(reporting(code), { ...crd(), ...mocks }))).only.status).toBe('added');
  });

  it.each([
    ['YAML that quotes it', `---\n${broken}`, 'mapping values'],
    ['a failure that quotes it', '{{ fail .id }}', 'mock-'],
    ['a faulty line that another value avoids', '{{ if ne .state "gone" }}\n# {{ first 1 }}\n{{ end }}', 'first'],
    ['a fault behind one that it causes', '# {{ semver .state }}\n{{ fail "always" }}', 'always'],
  ])('is not blamed for %s', async (_, code, cause) => {
    const { only } = await checkFiles(filesOf(reporting(code), crd()));
    expect(only).toMatchObject({ status: 'failed', diagnostics: [{ message: expect.stringContaining(cause) }] });
  });

  it('is known by where it comes from, and not by its spelling', async () => {
    const statusOf = async (code, more) => (await checkFiles(filesOf(reporting(code), more))).only.status;
    const mocks = { 'crosscheck.yaml': { mocks: [{ resource: 'db', status: { atProvider: { id: 'mock-1' } } }] } };
    expect(await statusOf('# {{ semver .id }}', { 'xr.yaml': xr({}, { name: 'mock-db' }) })).toBe('unchecked');
    expect(await statusOf('# {{ semver .id }}', mocks)).toBe('failed');
    expect(await statusOf('# {{ semver $xr.spec.version }}', { 'xr.yaml': xr({ version: 'mock-1' }) })).toBe('failed');
  });

  it("is followed through the XR's status, and from the base into the head", async () => {
    const copying = '---\n{ apiVersion: example.org/v1, kind: XApp, status: { id: {{ .id }} } }';
    const parsing = '{{ with $xr.status.id }}# {{ semver . }}{{ end }}';
    const report = await checkEdit(filesOf(reporting(copying)), { 'composition.yaml': reporting(copying, parsing) });
    expect([report.verdict, ...codesOf(report.only)]).toEqual(['needs-approval', 'missing-mock']);
  });

  it.each([
    ['a pattern', { source: '{{ .id }}' }, 'mock-refused'],
    ['an enum', { tier: '{{ .state }}' }, 'mock-refused'],
    ['two fields', { source: '{{ .id }}', range: '{{ .cidr }}' }, 'mock-refused'],
    ['text around it', { source: 'x{{ .id }}' }, 'invalid-resource'],
    ["a value of the user's that looks like it", { source: 'mock-db' }, 'invalid-resource'],
    ['another field as well', { source: '{{ .id }}', tier: 'tin' }, 'invalid-resource'],
  ])('that a schema refuses for %s gives the right code', async (_, forProvider, code) => {
    const fields = {
      source: { ...text, pattern: '^db-[0-9a-f]{8}$' },
      tier: { ...text, enum: ['gold'] },
      range: { ...text, format: 'cidr' },
    };
    const { only } = await checkFiles(filesOf(reporting(managed('replica', forProvider)), crd(fields)));
    expect(codesOf(only)).toEqual([code]);
  });

  it('may be a number where it is an id whose CRD is not at hand', async () => {
    const code = (group, kind) => `_id = option("params").ocds?.owner?.Resource?.status?.atProvider?.id
items = [
  {apiVersion = "${group}.example.org/v1", kind = "${kind}", metadata.name = "owner", spec.forProvider = {}}
  {apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "db", spec.forProvider.owner = _id}
]`;
    const codesWith = async (source, more = {}) =>
      codesOf(
        (await checkFiles(filesOf(kclComposition(source), { ...crd({ owner: { type: 'integer' } }), ...more }))).only,
      );
    const ofOtherKind = { 'observed.yaml': observed('owner', { status: { atProvider: { id: 'db-1' } } }) };
    expect(await codesWith(code('git', 'Group'))).toContain('mock-refused');
    expect(await codesWith(code('git', 'Group'), ofOtherKind)).not.toContain('invalid-resource');
    expect(await codesWith(code('db', 'Database'))).toContain('invalid-resource');
  });

  it.each([
    ['status.atProvider.id', []],
    ['metadata.name', ['function-warning']],
  ])('excuses a warning on %s only if it is the cause', async (fromFieldPath, codes) => {
    const transforms = [{ type: 'map', map: { known: 'yes' } }];
    const patches = [{ type: 'ToCompositeFieldPath', fromFieldPath, toFieldPath: 'status.size', transforms }];
    const base = { ...database, metadata: { name: 'mock-db' }, spec: { forProvider: {} } };
    const step = patchStep([{ name: 'db', base, patches }]);
    const functions = [
      { package: 'function-patch-and-transform', builtin: 'function-conditional-patch-and-transform' },
    ];
    const files = filesOf(composition([step]), {
      'crosscheck.yaml': { functions },
      'xr.yaml': xr({}, { name: 'mock-db' }),
    });
    expect(codesOf((await checkFiles(files)).only)).toEqual(codes);
  });
});

it.each([
  ['^\\d+(\\.\\d+)?$', ['1.1', '1']],
  ['^(db|cache)-[a-z]*$', ['db-a', 'cache-a']],
  ['^[a-z][a-z0-9-]*$', ['aa']],
])('makes text in each form that %s spells out', (pattern, forms) => expect(formsOf(pattern)).toEqual(forms));

it('makes examples that match a pattern', () => {
  const atom = fc.constantFrom('a', '-', '\\.', '.', '\\d', '\\w', '[0-9a-f]', '[^a-z]', '(x|yz)', '(?:[A-Z]b?)');
  const piece = fc.tuple(atom, fc.constantFrom('', '?', '*', '+', '+?', '{3}', '{2,5}')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const pattern = `^${pieces.join('')}$`;
      for (const text of [exampleOf(pattern), ...formsOf(pattern)]) expect(text).toMatch(new RegExp(pattern));
    }),
    { seed: 1 },
  );
});

describe('a failure in the first reconcile', () => {
  it('names the whole path, across lines and past reads that are guarded', async () => {
    const written = composing(
      '{{ $other := dig "resources" "other" "" .observed }}',
      '{{ $db := index .observed.resources "db" }}',
      '# {{ first $db.resource.status.atProvider.addresses }}',
      managed('db'),
    );
    const [diagnostic] = (await checkFiles(filesOf(written))).only.diagnostics;
    expect(diagnostic.message).toMatch(/^This reads status.atProvider.addresses of "db", which/);
    expect(lineOf(diagnostic)).toContain('index .observed.resources');
  });

  it('gets a guard in KCL', async () => {
    const written = composition([kclStep(kclDatabase('host = _params.ocds["my-db"].Resource.status.hosts[0]'))]);
    const [diagnostic] = (await checkFiles(filesOf(written))).only.diagnostics;
    expect(diagnostic.code).toBe('fails-on-first-reconcile');
    expect(diagnostic.fix).toContain('option("params").ocds?["my-db"]?.Resource?.status?.hosts');
  });

  it('is not laid to a guarded read when the XR is at fault', async () => {
    const written = composing('{{ $db := getComposedResource . "db" }}', '# {{ upper $xr.spec.missing }}');
    expect(codesOf((await checkFiles(filesOf(written))).only)).toEqual(['fatal-result']);
  });
});

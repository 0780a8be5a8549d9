import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileProgram } from '../../src/languages/kcl/program.ts';
import { crdModel } from '../../src/repository/models/crd-model.ts';
import { META_MODELS, META_PACKAGE } from '../../src/repository/models/fixed-models.ts';
import { foldersOf, schemaName } from '../../src/repository/models/names.ts';
import { likelyGroup } from '../../src/repository/models/open-model.ts';
import { checkEdit, checkFiles, codesOf, reasonsOf } from '../support/check.ts';
import { xr, xrd } from '../support/manifests.ts';
import { IMPORTS, PROVIDER, project, providerCrd, sizeXrd, typedDatabase, withProvider } from '../support/project.ts';
import { downloadsOf, packageFiles, valuesOf } from '../support/sources.ts';

const MAIN = 'functions/db/main.k';
const messagesOf = ({ diagnostics }) => diagnostics.map(({ message }) => message).join('\n');
/** Checks an edit that makes the Database's `note` an expression, and gives what it comes to. */
async function noted(expression, start = '', files = {}, options = {}) {
  const code = (note) =>
    `${start}\nitems = [{apiVersion = "v.example.org/v1", kind = "Note", metadata.name = "n", spec.note = ${note}}]\n`;
  const report = await checkEdit({ ...project(code('"before"')), ...files }, { [MAIN]: code(expression) }, options);
  return report.only.status === 'changed' ? valuesOf(report.only).join().replace('before -> ', '') : report.only;
}

// The expected names and behaviour are those of kcl-openapi, as the KCL 0.11.2 of both tools has it.
describe('the model of a CRD', () => {
  it.each([
    ['ec2.aws.m.upbound.io.v1beta1.VPCSpec', 'Ec2AwsmUpboundIoV1beta1VPCSpec'],
    ['my-api.a.x-k8s.io.v1alpha1.XIPv6ApiDNSThing', 'MyAPIaxK8sIoV1alpha1XIPV6APIDNSThing'],
    ['ipv6_cidr_ids', 'IPV6CidrIds'],
    ['2fa', 'Nr2fa'],
  ])('names %s as %s', (text, name) => expect(schemaName(text)).toBe(name));

  const run = (properties, spec, required = []) => {
    const schema = { properties: { spec: { type: 'object', properties, required } } };
    const model = crdModel({ group: 'example.org', version: 'v1', kind: 'Thing' }, schema);
    const files = new Map([
      ['thing.k', model],
      [`${META_PACKAGE}/meta.k`, META_MODELS],
    ]);
    const main = [{ file: 'main.k', text: `import thing\nresult = thing.Thing {spec = ${spec}}.spec` }];
    return compileProgram({ main, files, root: '.', isLegacy: true }).run()[0].result;
  };
  const text = { type: 'string' };

  it('gives defaults, but none to an object with properties', () => {
    const properties = {
      type: { ...text, default: 'a' },
      'dashed-name': { type: 'boolean', default: false },
      tags: { type: 'object', additionalProperties: text, default: { a: 'b' } },
      inner: { type: 'object', default: {}, properties: { size: { type: 'integer', default: 0 } } },
      list: { type: 'array', items: { type: 'object', properties: { port: { type: 'integer', default: 80 } } } },
    };
    const always = { type: 'a', 'dashed-name': false, tags: { a: 'b' } };
    expect(run(properties, '{}')).toEqual(always);
    expect(run(properties, '{inner = {}, list = [{}]}')).toEqual({
      ...always,
      inner: { size: 0 },
      list: [{ port: 80 }],
    });
  });

  it.each([
    [{ ...text, enum: ['a', 'b'] }, '"b"', '"c"'],
    [{ ...text, pattern: String.raw`^\d+$` }, '""', '"a"'],
    [{ ...text, minLength: 2 }, '"ab"', '"a"'],
    [{ type: 'integer', minimum: 1 }, 'None', '0'],
    [{ type: 'number', maximum: 2, exclusiveMaximum: true }, '1', '2.0'],
    [{ 'x-kubernetes-int-or-string': true }, '"1%"', 'True'],
    [{ type: 'array', items: { ...text, enum: ['a'], maxLength: 1 } }, '["b"]', '["ab"]'],
    [{ type: 'object', additionalProperties: { type: 'integer', maximum: 1 } }, '{a = 1}', '{a = 2}'],
    [{ type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties: { a: text } }, '{a = ""}', '{b = ""}'],
  ])('of %j takes %s and refuses %s', (field, good, bad) => {
    expect(() => run({ field }, `{field = ${good}}`)).not.toThrow();
    expect(() => run({ field }, `{field = ${bad}}`)).toThrow();
  });

  it('insists on a required field', () => {
    expect(() => run({ a: text, b: text }, '{b = ""}', ['a'])).toThrow("attribute 'a' of ExampleOrgV1ThingSpec");
  });
});

describe('the group of an import path', () => {
  it.each([
    'ec2.aws.m.upbound.io',
    'iam.aws.upbound.io',
    'aws.platform.upbound.io',
    'helm.crossplane.io',
    'helm.m.crossplane.io',
    'compute.gcp-beta.m.upbound.io',
    'acme.cert-manager.io',
    'infrastructure.cluster.x-k8s.io',
    'platform.example.com',
  ])('is %s', (group) => expect(likelyGroup(foldersOf(group), [])).toBe(group));

  it('follows a group that is in use, and always leads back to the path', () => {
    const label = fc.stringMatching(/^[a-z]{2,5}\d?(-[a-z]{2,4})?$/);
    const domain = fc.array(label, { minLength: 2, maxLength: 3 }).map((labels) => labels.join('.'));
    fc.assert(
      fc.property(domain, fc.stringMatching(/^[a-z]{2,6}$/), (known, service) => {
        const folders = foldersOf(`${service}.${known}`);
        expect(likelyGroup(folders, [known])).toBe(`${service}.${known}`);
        expect(foldersOf(likelyGroup(folders, []))).toEqual(folders);
      }),
      { seed: 1 },
    );
  });
});

describe("a project's models", () => {
  it("come from its XRDs and its dependencies' CRDs, with their defaults and checks", async () => {
    const read = 'db.Database {spec.forProvider = {}}.spec.forProvider.tier';
    expect(await noted(read, IMPORTS, {}, withProvider())).toBe('basic');
    const report = await checkEdit(project(), { [MAIN]: typedDatabase('size = 11') }, withProvider());
    expect([report.verdict, messagesOf(report.only)]).toEqual(['failed', expect.stringContaining('Check failed')]);
    expect(codesOf(report)).toEqual([]);
  });

  it.each([
    ['a package', 'import models.org.example.db.v1 as m', 'm.Database {}.apiVersion', 'db.example.org/v1'],
    ['a package with no alias', 'import models.org.example.db.v1', 'v1.Database {}.kind', 'Database'],
    ["one kind's file", 'import models.org.example.db.v1.database as m', 'm.Database {}.kind', 'Database'],
    ['a version of all groups', 'import models.v1 as m', 'm.Database {}.apiVersion', 'db.example.org/v1'],
    ['a file of that', 'import models.v1.db_example_org_v1_database as m', 'm.Database {}.kind', 'Database'],
    ['a part', IMPORTS, 'db.DbExampleOrgV1DatabaseSpecForProvider {}.tier', 'basic'],
    ['a claim', IMPORTS, 'app.App {spec = {}}.spec.size', '1'],
    ['ObjectMeta', 'import models.k8s.apimachinery.pkg.apis.meta.v1 as m', 'm.ObjectMeta {name = "a"}.name', 'a'],
    ['Kubernetes', 'import models.io.k8s.api.rbac.v1 as m', 'm.Role {}.apiVersion', 'rbac.authorization.k8s.io/v1'],
    ['a part of that', 'import models.io.k8s.api.core.v1 as m', 'm.Container {name = "a"}.name', 'a'],
  ])('can be imported as %s', async (_, start, expression, value) => {
    const files = { 'apis/xrd.yaml': sizeXrd(undefined, { claimNames: { kind: 'App', plural: 'apps' } }) };
    expect(await noted(expression, start, files, withProvider())).toBe(value);
  });

  it('serve several packages of a function, each with its own names', async () => {
    const files = { 'functions/db/lib/a.k': `${IMPORTS}kind = db.Database {}.kind + app.XApp {spec = {}}.kind` };
    expect(await noted('lib.kind', `${IMPORTS}import lib`, files, withProvider())).toBe('DatabaseXApp');
  });

  it("are each side's own, and an XRD that only a model reads is an input", async () => {
    const other = (size) => xrd({ kind: 'XOther', spec: { properties: { size: { type: 'integer', default: size } } } });
    const base = { ...project(typedDatabase('size = app.XOther {spec = {}}.spec.size')), 'apis/other.yaml': other(2) };
    const report = await checkEdit(base, { 'apis/other.yaml': other(3) }, withProvider());
    expect([valuesOf(report.only), reasonsOf(report)]).toEqual([['2 -> 3'], []]);
    expect(report.only.inputs).toContain('apis/other.yaml');
  });

  it('are an input of every XR, though the program is compiled once', async () => {
    const code = typedDatabase('size = len(db.Database {spec.forProvider = {}}.spec.forProvider.tier)');
    const base = { ...project(code), 'examples/two.yaml': xr({}, { name: 'two' }) };
    const bumped = structuredClone(base['upbound.yaml']);
    bumped.spec.dependsOn[0].version = 'v2.0.0';
    const download = downloadsOf({
      [PROVIDER]: packageFiles([providerCrd()]),
      [PROVIDER.replace('v1', 'v2')]: packageFiles([providerCrd({ tier: { type: 'string', default: 'pro' } })]),
    });
    const { cases } = await checkEdit(base, { 'upbound.yaml': bumped }, download);
    expect(cases.filter(({ generated }) => !generated).map(valuesOf)).toEqual([
      ['5 -> 3', 'basic -> pro'],
      ['5 -> 3', 'basic -> pro'],
    ]);
  });

  it('are lost with the dependency that they come from, unless it cannot be had', async () => {
    const base = project(typedDatabase('size = 1'));
    const alone = structuredClone(base['upbound.yaml']);
    alone.spec.dependsOn.shift();
    const verdictWith = async (options?) => (await checkEdit(base, { 'upbound.yaml': alone }, options)).verdict;
    expect([await verdictWith(withProvider()), await verdictWith()]).toEqual(['failed', 'passed']);
  });

  it('lack a kind that its group does not have', async () => {
    expect(await noted('db.Databse {}.kind', IMPORTS, {}, withProvider())).toMatchObject({ status: 'failed' });
  });

  it('are made afresh where a build has left stale ones, which hold no change back', async () => {
    const stale = (size) => `schema XApp:\n    size: int = ${size}\n`;
    const built = (size) => ({
      '.up/kcl/models/org/example/v1/xapp.k': stale(size),
      '.up/kcl/models/org/example/v1/unused.k': stale(size),
    });
    const report = await checkEdit({ ...project(), ...built(7) }, built(8), withProvider());
    expect([report.only.status, report.verdict]).toEqual(['unchanged', 'passed']);
  });

  it("leave alone a folder of the author's own that is called model", async () => {
    const files = { 'functions/db/model/org/example/v1/a.k': 'schema XApp:\n    own = "yes"\n' };
    expect(await noted('app.XApp {}.own', 'import models.org.example.v1 as app', files)).toBe('yes');
  });
});

describe('with no CRD at hand', () => {
  it('a model is open, and its kind is named', async () => {
    const report = await checkEdit(project(), { [MAIN]: typedDatabase('size = 11') });
    expect([valuesOf(report.only), report.verdict]).toEqual([['1 -> 11'], 'passed']);
    expect(messagesOf(report)).toContain('Database (db.example.org/v1). Only the import path tells the group');
  });

  it('the parts that code names are open too, and a comment names no kind', async () => {
    const code = `${typedDatabase('**db.DbExampleOrgV1DatabaseSpecForProvider {size = 2}')}# db.Replica {}\n`;
    const report = await checkEdit(project(), { [MAIN]: code });
    expect([valuesOf(report.only), messagesOf(report).includes('Replica')]).toEqual([['1 -> 2'], false]);
  });

  it('reading what may be a default is unchecked', async () => {
    const start = `${IMPORTS}_db = db.Database {spec.forProvider = {size = 2}}`;
    expect(await noted('_db.spec.forProvider.size', start)).toBe('2');
    expect(await noted('_db.status?.id or _db.metadata?.name or "none"', start)).toBe('none');
    const only = await noted('_db.spec.forProvider.tier or "none"', start);
    expect([only.status, messagesOf(only)]).toEqual(['unchecked', expect.stringContaining('reads "tier"')]);
  });

  it("a managed resource's last string keeps its line break, as its real defaults would have it", async () => {
    const code = (text) =>
      typedDatabase(`policy = "${text}\\nb\\n"`, ', {**_db, metadata.annotations = {}, metadata.name = "x"}');
    const { only } = await checkEdit(project(code('a')), { [MAIN]: code('c') });
    expect(valuesOf(only)[0]).toBe('a\nb\n -> c\nb\n');
  });

  it('the models of an earlier build are used', async () => {
    const built = { 'org/example/db/v1/database.k': 'schema Database:\n    tier = "built"\n' };
    expect(await noted('db.Database {}.tier', IMPORTS, {}, downloadsOf({ '.up/kcl/models': built }))).toBe('built');
  });

  it('a path that names no group is unchecked', async () => {
    const report = await checkFiles(project('import models.v1\nitems = [v1.Database {}]'));
    expect([report.only.status, codesOf(report.only)]).toEqual(['unchecked', ['missing-source']]);
  });
});

describe('a typed XR that is returned for its status', () => {
  const properties = {
    size: { type: 'integer', default: 1 },
    zones: { type: 'array', items: { type: 'string' }, default: ['a'] },
    tags: { type: 'object', additionalProperties: { type: 'string' }, default: { team: 'none' } },
  };
  const codesWith = async (returned) => {
    const files = {
      ...project(typedDatabase(undefined, `, ${returned}`)),
      'apis/xrd.yaml': sizeXrd(undefined, { spec: { properties } }),
      'examples/xr.yaml': xr({ size: 5, zones: ['b'], tags: { team: 'shop' } }),
    };
    const { only } = await checkFiles(files, undefined, withProvider());
    return codesOf(only).filter((code) => code !== 'never-ready');
  };

  it.each([
    'app.XApp {spec = {}, status.id = "x"}',
    'app.XApp {**option("params").dxr, spec: {}, status.id = "x"}',
    '{**app.XApp {spec = {}}, status.id = "x"}',
  ])("does not set its model's defaults in %s", async (returned) => expect(await codesWith(returned)).toEqual([]));

  it.each([
    'app.XApp {spec.size = 1, status.id = "x"}',
    'app.XApp {**option("params").oxr, spec.size = 2}',
    'app.XApp {spec.zones = ["c"]}',
    '{**option("params").oxr, spec.tags.team = "other"}',
  ])('is still reported for what %s writes', async (returned) =>
    expect(await codesWith(returned)).toEqual(['xr-field-ignored']),
  );
});

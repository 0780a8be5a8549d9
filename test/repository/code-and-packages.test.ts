import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, codesOf, composing, databaseCrd, reasonsOf } from '../support/check.ts';
import { composition, functionManifest, managed, xr, xrd } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';
import {
  downloadsOf,
  folderComposition,
  kclComposition,
  kclDatabase,
  packageFiles,
  provider,
  valuesOf,
} from '../support/sources.ts';

const firstOf = ({ only }) => only.diagnostics[0];

describe('a template folder', () => {
  const files = {
    'xr.yaml': xr(),
    'apis/app/composition.yaml': folderComposition('/templates'),
    'apis/app/templates/db.yaml': managed('db', { size: 1 }),
    'templates/db.yaml': managed('far'),
  };

  it('is the nearest to the Composition, and is an input', async () => {
    const { only } = await checkEdit(files, { 'apis/app/templates/db.yaml': managed('db', { size: 2 }) });
    expect(valuesOf(only)).toEqual(['1 -> 2']);
    expect(Object.keys((await renderFiles(files)).result.resources)).toEqual(['db']);
  });

  it('is what crosscheck.yaml says, which is a rule', async () => {
    const report = await checkEdit(files, {
      'crosscheck.yaml': { sources: [{ source: '/templates', path: 'templates' }] },
    });
    expect(actionsOf(report.only).sort()).toEqual(['create far', 'delete db!']);
    expect(reasonsOf(report)).toContain('rules');
  });

  it('leaves the case unchecked when it is nowhere, and says what to paste', async () => {
    const { only } = await checkFiles({ 'xr.yaml': xr(), 'c.yaml': folderComposition('baked') });
    expect(only.status).toBe('unchecked');
    expect(only.diagnostics[0].message).toContain('{ source: "baked", path: FOLDER }');
  });

  it('can be a mounted ConfigMap, in which errors are placed', async () => {
    const pod = {
      containers: [{ name: 'package-runtime', volumeMounts: [{ name: 'code', mountPath: '/templates' }] }],
      volumes: [{ name: 'code', configMap: { name: 'code' } }],
    };
    const configMap = (text) =>
      `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: code }\ndata:\n  a.yaml: |\n    # one\n    ${text}\n`;
    const mounted = {
      ...files,
      'functions.yaml': [
        functionManifest('function-go-templating', 'example.org/function-go-templating:v1'),
        {
          apiVersion: 'pkg.crossplane.io/v1beta1',
          kind: 'DeploymentRuntimeConfig',
          metadata: { name: 'default' },
          spec: { deploymentTemplate: { spec: { template: { spec: pod } } } },
        },
      ],
      'code.yaml': configMap('# two'),
    };
    const report = await checkEdit(mounted, { 'code.yaml': configMap('{{ nope }}') });
    expect(firstOf(report)).toMatchObject({ code: 'fatal-result', file: 'code.yaml', line: 7 });
  });
});

describe('a project', () => {
  const project = (version = 'v0.7.0') => ({
    apiVersion: 'dev.crossplane.io/v1alpha1',
    kind: 'Project',
    metadata: { name: 'shop' },
    spec: {
      repository: 'example.org/acme/shop',
      dependencies: [
        { type: 'xpkg', xpkg: { kind: 'Function', package: 'example.org/acme/function-auto-ready', version } },
      ],
    },
  });
  const steps = ['acme-shopdb', 'acme-function-auto-ready'].map((name) => ({ step: name, functionRef: { name } }));
  const common = { 'xr.yaml': xr(), 'c.yaml': composition(steps), 'crossplane-project.yaml': project() };
  const templated = { ...common, 'functions/db/01.gotmpl': managed('db', { size: 1 }) };

  it('runs its Go templates', async () => {
    const report = await checkEdit(templated, { 'functions/db/01.gotmpl': managed('db', { size: 2 }) });
    expect([valuesOf(report.only), report.verdict]).toEqual([['1 -> 2'], 'passed']);
  });

  it('runs its KCL, with the generated models', async () => {
    const files = {
      ...common,
      'functions/db/kcl.mod': '[dependencies]\nmodels = { path = "./model" }\n',
      'functions/db/main.k': `import models.v1\n${kclDatabase('v1.size')}`,
    };
    const edit = { 'functions/db/main.k': `import models.v1\n${kclDatabase('v1.size + 1')}` };
    const report = await checkEdit(files, edit, downloadsOf({ 'schemas/kcl/models': { 'v1/a.k': 'size = 4' } }));
    expect(valuesOf(report.only)).toEqual(['4 -> 5']);
    expect((await checkEdit(files, edit)).only.status).toBe('unchecked');
  });

  it('holds a change to a function in another language', async () => {
    const report = await checkEdit({ ...common, 'functions/db/main.py': 'a' }, { 'functions/db/main.py': 'b' });
    expect([codesOf(report.only), reasonsOf(report)]).toEqual([['unknown-function'], ['unread']]);
  });

  it('holds a new version of a function that it depends on', async () => {
    const report = await checkEdit(templated, { 'crossplane-project.yaml': project('v0.8.0') });
    expect(codesOf(report.only)).toEqual(['function-version-changed']);
  });
});

describe('code that a build pastes in', () => {
  it.each(['$CODE\n', 'import base64\n$CODE', '# built\n__CODE__', 'CODE_HERE'])(
    'is unchecked when unmapped: %j',
    async (source) => {
      const { only } = await checkFiles({ 'xr.yaml': xr(), 'c.yaml': kclComposition(source) });
      expect([only.status, codesOf(only)]).toEqual(['unchecked', ['missing-source']]);
    },
  );

  const files = {
    'xr.yaml': xr(),
    'app/c.yaml': kclComposition('import math\n$CODE\n'),
    'app/step.k': kclDatabase('math.floor(1.5)'),
    'crosscheck.yaml': { paste: [{ placeholder: '$CODE', file: 'step.k' }] },
  };

  it('is an input once mapped', async () => {
    const report = await checkEdit(files, { 'app/step.k': kclDatabase(2) });
    expect([valuesOf(report.only), report.verdict]).toEqual([['1 -> 2'], 'passed']);
  });

  it('needs no setting if only one file beside it could be meant', async () => {
    const { 'crosscheck.yaml': _, ...plain } = files;
    expect(valuesOf((await checkEdit(plain, { 'app/step.k': kclDatabase(2) })).only)).toEqual(['1 -> 2']);
    expect((await checkFiles({ ...plain, 'app/other.k': '' })).only.status).toBe('unchecked');
  });

  it('has its errors placed in its own file, and must exist', async () => {
    expect(firstOf(await checkEdit(files, { 'app/step.k': 'a = 1\n\nb = nope\n' }))).toMatchObject({
      file: 'app/step.k',
      line: 3,
    });
    expect((await checkEdit(files, { 'app/step.k': undefined })).verdict).toBe('failed');
  });
});

describe('a KCL module', () => {
  const using = (source, dependencies?) => ({ 'xr.yaml': xr(), 'c.yaml': kclComposition(source, dependencies) });

  it('shows what a new version changes', async () => {
    const downloads = downloadsOf({
      'oci://example.org/db:1': { 'main.k': kclDatabase(1) },
      'oci://example.org/db:2': { 'main.k': kclDatabase(2) },
    });
    const { only } = await checkFiles(using('oci://example.org/db:2'), using('oci://example.org/db:1'), downloads);
    expect(valuesOf(only)).toEqual(['1 -> 2']);
  });

  it('gets only the dependencies that it imports, at the versions of its lock file', async () => {
    const downloads = downloadsOf({
      'git::https://example.org/all//db?ref=v1': {
        'db/kcl.mod': '[dependencies]\nmy-sizes = "1.0.0"\nunused = "1.0.0"\nnear = { path = "../near" }',
        'db/kcl.mod.lock': '[dependencies.base]\nreg = "example.org"\nrepo = "base"\noci_tag = "2"',
        'db/main.k': `import my_sizes\nimport near\n${kclDatabase('my_sizes.size + near.size')}`,
        'near/a.k': 'size = 100',
      },
      'oci://ghcr.io/kcl-lang/my-sizes:1.0.0': {
        'kcl.mod': '[dependencies]\nbase = { oci = "oci://example.org/base", tag = "1" }',
        'a.k': 'import base\nsize = base.size + 10',
      },
      'oci://example.org/base:2': { 'a.k': 'size = 2' },
    });
    const { result } = await renderFiles(using('git::https://example.org/all//db?ref=v1'), downloads);
    expect(result.resources.db.spec.forProvider.size).toBe(112);
    expect(downloads.asked).toHaveLength(3);
  });

  it('is asked for once, and leaves every case unchecked if it cannot be had', async () => {
    const downloads = downloadsOf({});
    const files = { ...using('git::https://me:hunter2@example.org/db'), 'other.yaml': xr({}, { name: 'other' }) };
    const { cases } = await checkFiles(files, undefined, downloads);
    expect(cases.map(({ status }) => status)).toEqual(['unchecked', 'unchecked']);
    expect(cases[1].diagnostics[0].message).toMatch(/no such thing.*"git::https:\/\/\*@example.org\/db"/s);
    expect(downloads.asked).toHaveLength(1);
  });

  it('can be mapped to a folder, whose files errors then name', async () => {
    const report = await checkFiles({
      ...using(`import sizes\n${kclDatabase('sizes.size')}`, 'sizes = "1.2.3"'),
      'crosscheck.yaml': { sources: [{ source: 'oci://ghcr.io/kcl-lang/sizes:*', path: 'lib' }] },
      'lib/a.k': '\nsize = nope',
    });
    expect(firstOf(report)).toMatchObject({ code: 'fatal-result', file: 'lib/a.k', line: 2 });
  });
});

describe("a provider's package", () => {
  const files = (version) => ({
    'xr.yaml': xr(),
    'c.yaml': composing(managed('db', { size: 1 })),
    'provider.yaml': version && provider(`example.org/db:${version}`),
  });
  const withTier = (tier) =>
    packageFiles([databaseCrd({ size: { type: 'integer' }, tier: { type: 'string', default: tier } })]);
  const packages = { 'example.org/db:v1': withTier('small'), 'example.org/db:v2': withTier('large') };

  it('validates, also through its dependencies', async () => {
    const downloads = downloadsOf({
      'example.org/db:v1': packageFiles([], [{ provider: 'example.org/family', version: '>=v1' }]),
      'example.org/family:>=v1': packageFiles([databaseCrd({ size: { type: 'string' } })]),
    });
    expect(codesOf((await checkFiles(files('v1'), undefined, downloads)).only)).toContain('invalid-resource');
  });

  it('is an input, so a new version can fail a case', async () => {
    const downloads = downloadsOf({
      ...packages,
      'example.org/db:v3': packageFiles([databaseCrd({ size: { type: 'string' } })]),
    });
    expect((await checkFiles(files('v3'), files('v1'), downloads)).verdict).toBe('failed');
  });

  it.each([
    ['only the head names it', 'v1', undefined, []],
    ['one version is missing', 'v9', 'v1', ['missing-schemas']],
  ])('shows no default as a change when %s', async (_, head, base, codes) => {
    const report = await checkFiles(files(head), files(base), downloadsOf(packages));
    expect([report.only.status, codesOf(report)]).toEqual(['unchanged', codes]);
  });

  it('is never asked for by a render, nor for a kind whose CRD is at hand', async () => {
    const downloads = downloadsOf(packages);
    await renderFiles(files('v1'), downloads);
    await checkFiles(
      { ...files('v1'), 'xrd.yaml': xrd(), 'crd.yaml': databaseCrd({ size: { type: 'integer' } }) },
      undefined,
      downloads,
    );
    expect(downloads.asked).toEqual([]);
  });
});

describe('separate examples in one repository', () => {
  it("do not take another's XRD that lacks their version", async () => {
    const other = JSON.parse(JSON.stringify(xrd()).replace('"name":"v1"', '"name":"v9"'));
    const files = { 'a/xr.yaml': xr(), 'a/c.yaml': composing(managed('db')), 'b/xrd.yaml': other, 'c/xrd.yaml': other };
    expect((await checkFiles(files)).only.status).toBe('added');
    expect((await checkFiles({ ...files, 'a/xrd.yaml': other })).only.status).toBe('failed');
  });

  it("do not run their XRs through each other's Compositions", async () => {
    const named = (name) => composition([], { name });
    const { cases } = await checkFiles({
      'a/all.yaml': [xr(), named('a')],
      'b/all.yaml': [xr(), named('b')],
      'c/c.yaml': named('c'),
    });
    expect(cases.map(({ file, composition: name }) => `${file[0]} ${name}`).sort()).toEqual([
      'a a',
      'a c',
      'b b',
      'b c',
    ]);
  });

  it('may keep an EnvironmentConfig in its first version', async () => {
    const input = {
      apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
      kind: 'Input',
      spec: { environmentConfigs: [{ type: 'Reference', ref: { name: 'prod' } }] },
    };
    const { only } = await checkFiles({
      'xr.yaml': xr(),
      'c.yaml': composition([{ step: 'env', functionRef: { name: 'function-environment-configs' }, input }]),
      'env.yaml': {
        apiVersion: 'apiextensions.crossplane.io/v1alpha1',
        kind: 'EnvironmentConfig',
        metadata: { name: 'prod' },
        data: {},
      },
    });
    expect(only.status).toBe('added');
  });
});

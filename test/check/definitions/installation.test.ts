import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, composing } from '../../support/check.ts';
import { emit, functionManifest, managed, xr, xrd } from '../../support/manifests.ts';

const app = (...pieces) => ({ 'xr.yaml': xr(), 'composition.yaml': composing(...pieces) });

describe('managementPolicies', () => {
  const codesFor = async (resource) => codesOf((await checkFiles(app(resource))).only);
  const withPolicies = (actions) => managed('db', {}, { spec: { managementPolicies: actions.split(' ') } });

  it.each(['*', 'Observe', 'Delete Observe', 'Observe Update LateInitialize', 'Create Observe Delete Observe'])(
    'may be %s',
    async (actions) => expect(await codesFor(withPolicies(actions))).toEqual([]),
  );
  it.each(['Create Update', '* Observe', 'Observe Update Delete', 'Observe LateInitialize Delete', 'observe'])(
    'may not be %s',
    async (actions) => expect(await codesFor(withPolicies(actions))).toEqual(['unsupported-policies']),
  );
  it('mean nothing on a resource that is not managed', async () => {
    expect(await codesFor(emit('db', { spec: { managementPolicies: ['Create'] } }))).toEqual([]);
  });
});

describe('activation policies', () => {
  const policy = (...activate) => ({
    apiVersion: 'apiextensions.crossplane.io/v1alpha1',
    kind: 'ManagedResourceActivationPolicy',
    metadata: { name: 'cloud' },
    spec: { activate },
  });
  const resource = (kind, group = 'iam.aws.m.upbound.io') => managed('r', {}, { apiVersion: `${group}/v1`, kind });

  it.each([
    [resource('Policy'), policy('policies.iam.aws.m.upbound.io'), []],
    [resource('Index'), policy('indices.iam.aws.m.upbound.io'), []],
    [resource('Role'), policy('*.aws.m.upbound.io'), []],
    [resource('Role'), undefined, []],
    [resource('Release', 'helm.crossplane.io'), policy('*.aws.m.upbound.io'), []],
    [resource('Role'), policy('roles.iam.aws.upbound.io'), ['kind-not-activated']],
    [resource('Role', 'iam.aws.upbound.io'), policy('*.aws.m.upbound.io'), ['kind-not-activated']],
  ])('judge a composed kind (%#)', async (piece, document, codes) => {
    expect(codesOf((await checkFiles({ ...app(piece), 'policy.yaml': document })).only)).toEqual(codes);
  });

  it('blame a change to the policy alone, and no other', async () => {
    const [covered, bare] = ['*', 'users.*'].map((pattern) => ({ 'policy.yaml': policy(pattern) }));
    const after = async (base) => (await checkEdit({ ...app(resource('Role')), ...base }, bare)).only.diagnostics;
    expect((await after(covered)).map(({ preexisting }) => preexisting)).toEqual([undefined]);
    expect((await after(bare)).map(({ preexisting }) => preexisting)).toEqual([true]);
  });
});

describe('a functionRef', () => {
  const packageOf = (name) => `xpkg.crossplane.io/crossplane-contrib/${name}`;
  const declared = (...names) => names.map((name) => functionManifest(name, `${packageOf(name)}:v1.0.0`));
  const dependingOn = (...dependsOn) => ({
    apiVersion: 'meta.pkg.crossplane.io/v1',
    kind: 'Configuration',
    metadata: { name: 'app' },
    spec: { dependsOn },
  });
  const calling = (name) => {
    const files = app(managed('db'));
    files['composition.yaml'].spec.pipeline = [{ step: 'ready', functionRef: { name } }];
    return files;
  };
  const [short, long] = ['function-auto-ready', 'crossplane-contrib-function-auto-ready'];

  it.each([
    [short, undefined, []],
    [short, declared(short), []],
    [long, declared(short), ['undeclared-function']],
    [long, dependingOn({ function: packageOf(short) }), []],
    [short, dependingOn({ function: packageOf(short) }), ['undeclared-function']],
    [long, [...declared('function-kcl'), dependingOn({ configuration: 'example.org/team/base' })], []],
  ])('to %s is judged by what is declared (%#)', async (name, documents, codes) => {
    const found = codesOf(await checkFiles({ ...calling(name), 'functions.yaml': documents }));
    expect(found.filter((code) => code !== 'missing-schemas')).toEqual(codes);
  });

  it("is not judged by another folder's package", async () => {
    const files = { ...calling(short), 'other/crossplane.yaml': dependingOn({ function: packageOf('function-kcl') }) };
    expect(codesOf(await checkFiles(files))).toEqual([]);
  });

  it('is reported when the last Function goes', async () => {
    const report = await checkEdit({ ...calling(short), 'f.yaml': declared(short) }, { 'f.yaml': undefined });
    expect([report.verdict, codesOf(report)]).toEqual(['needs-approval', ['undeclared-function']]);
  });

  it.each([
    ['its Function is renamed', short, { 'f.yaml': declared(long) }, true],
    ['it moves to an undeclared Function', short, calling(long), true],
    ['both are renamed', short, { ...calling(long), 'f.yaml': declared(long) }, false],
    ['it was undeclared all along', long, { 'f.yaml': declared(short, 'function-kcl') }, false],
  ])('is held or not when %s', async (_, name, edits, isHeld) => {
    const { groups } = await checkEdit({ ...calling(name), 'f.yaml': declared(short) }, edits);
    expect(groups.some(({ summary }) => summary.includes('which is not declared'))).toBe(isHeld);
  });
});

describe('claimNames', () => {
  const without = { ...app(managed('db')), 'xrd.yaml': xrd() };
  const offering = { ...without, 'xrd.yaml': xrd({ claimNames: { kind: 'App', plural: 'apps' } }) };

  it('may be added, but dropping them needs approval', async () => {
    expect((await checkFiles(offering, without)).verdict).toBe('passed');
    const { verdict, groups } = await checkFiles(without, offering);
    expect([verdict, groups[0].summary]).toEqual(['needs-approval', expect.stringContaining('the claim App')]);
  });
});

import { describe, expect, it } from 'vitest';
import { checkMarkdown } from '../../src/reports/check-markdown.ts';
import { actionsOf, checkEdit, checkFiles, checkTemplates, codesOf, composing } from '../support/check.ts';
import {
  autoReady,
  composition,
  environmentStep,
  managed,
  observed,
  templateStep,
  xr,
  xrd,
} from '../support/manifests.ts';

/** Such as `rds.aws Instance`. */
const typeOf = (name) => {
  const [group, kind] = name.split(' ');
  return { apiVersion: `${group}${group.endsWith('.io') ? '' : '.upbound.io'}/v1beta1`, kind };
};
const resource = (name, forProvider, more = {}) => managed('it', forProvider, { ...typeOf(name), ...more });
const edit = (name, before, after, more?) => checkTemplates(resource(name, before, more), resource(name, after, more));
const outcomeOf = ({ verdict, only }) =>
  verdict === 'needs-approval' ? 'held' : codesOf(only).includes('may-force-replacement') ? 'warned' : verdict;
const reasonOf = ({ only }) => only.changes[0]?.reason;

const RDS = 'rds.aws Instance';
const noLateInit = { spec: { managementPolicies: ['Observe', 'Create', 'Update', 'Delete'] } };

describe('an edit of a managed resource', () => {
  it.each([
    [RDS, { engine: 'postgres' }, { engine: 'mysql' }, 'held'],
    ['rds.aws.m Instance', { engine: 'postgres' }, { engine: 'mysql' }, 'held'],
    [RDS, { engine: 'postgres' }, { engine: 'Postgres' }, 'passed'],
    [RDS, { instanceClass: 'small' }, { instanceClass: 'large' }, 'passed'],
    [RDS, { region: 'eu-west-1' }, { region: 'eu-west-2' }, 'held'],
    [RDS, {}, { storageEncrypted: true }, 'held'],
    [RDS, {}, { storageEncrypted: false }, 'passed'],
    [RDS, {}, { availabilityZone: 'eu-west-1a' }, 'held'],
    ['rds.aws Cluster', {}, { storageEncrypted: false }, 'passed'],
    ['rds.aws Cluster', { snapshotIdentifier: 'a' }, { snapshotIdentifier: 'a', storageEncrypted: false }, 'warned'],
    ['ec2.aws EBSVolume', {}, { encrypted: false }, 'warned'],
    ['elasticache.aws ReplicationGroup', {}, { atRestEncryptionEnabled: 'false' }, 'passed'],
    ['elasticache.aws ReplicationGroup', {}, { engine: 'valkey', atRestEncryptionEnabled: 'false' }, 'warned'],
    ['compute.azure LinuxVirtualMachine', {}, { provisionVmAgent: true }, 'passed'],
    ['compute.azure LinuxVirtualMachine', {}, { provisionVmAgent: false }, 'held'],
    ['eks.aws NodeGroup', {}, { capacityType: 'ON_DEMAND', instanceTypes: ['t3.medium'] }, 'passed'],
    ['eks.aws NodeGroup', {}, { capacityType: 'SPOT' }, 'held'],
    ['storage.gcp Bucket', { location: 'eu' }, { location: 'EU' }, 'passed'],
    ['rds.aws Cluster', {}, { engineMode: 'provisioned' }, 'passed'],
    ['rds.aws Cluster', {}, { engineMode: 'serverless' }, 'held'],
    ['ec2.aws Subnet', { cidrBlock: '10.0.0.0/24' }, { cidrBlock: '10.0.1.0/24' }, 'held'],
    ['eks.aws NodeGroup', { instanceTypes: ['t3.small'] }, { instanceTypes: ['t3.large'] }, 'held'],
    ['eks.aws NodeGroup', { subnetIds: ['a', 'b'] }, { subnetIds: ['b', 'a'] }, 'passed'],
    ['eks.aws NodeGroup', { remoteAccess: [{ ec2SshKey: 'a' }] }, { remoteAccess: [{ ec2SshKey: 'b' }] }, 'held'],
    ['eks.aws NodeGroup', { remoteAccess: [{ ec2SshKey: 'a' }] }, { remoteAccess: { ec2SshKey: 'a' } }, 'passed'],
    ['eks.aws NodeGroup', {}, { remoteAccess: {} }, 'held'],
    ['eks.aws NodeGroup', { scalingConfig: { maxSize: 1 } }, { scalingConfig: { maxSize: 2 } }, 'passed'],
    ['elasticache.aws ReplicationGroup', { engineVersion: '6.2' }, { engineVersion: '7.0' }, 'passed'],
    ['elasticache.aws ReplicationGroup', { engineVersion: '7.0' }, { engineVersion: '6.2' }, 'held'],
    ['ec2.aws SecurityGroupRule', { protocol: 'tcp', toPort: 0 }, { protocol: 'tcp', toPort: 1 }, 'held'],
    ['ec2.aws SecurityGroupRule', { protocol: '-1', toPort: 0 }, { protocol: '-1', toPort: 1 }, 'passed'],
    ['ec2.aws Instance', { userData: 'a' }, { userData: 'b' }, 'passed'],
    ['ec2.aws Instance', { userData: 'a' }, { userData: 'b', userDataReplaceOnChange: true }, 'held'],
    ['compute.gcp Subnetwork', { ipCidrRange: '10.0.1.0/24' }, { ipCidrRange: '10.0.0.0/20' }, 'passed'],
    ['compute.gcp Subnetwork', { ipCidrRange: '10.0.1.0/24' }, { ipCidrRange: '10.1.0.0/20' }, 'held'],
    ['sql.gcp DatabaseInstance', { settings: [{ diskSize: 20 }] }, { settings: [{ diskSize: 10 }] }, 'passed'],
    [
      'sql.gcp DatabaseInstance',
      { settings: { diskSize: 20 } },
      { settings: { diskSize: 10, diskAutoresize: false } },
      'held',
    ],
    ['compute.gcp Disk', { size: 10 }, { size: 20 }, 'passed'],
    ['compute.gcp Disk', { size: 20 }, { size: 10 }, 'held'],
    ['compute.gcp Disk', {}, { size: 10 }, 'warned'],
    ['container.gcp Cluster', { network: 'a' }, { network: 'projects/p/global/networks/a' }, 'warned'],
    ['azure ResourceGroup', { location: 'West Europe' }, { location: 'westeurope' }, 'passed'],
    ['azure ResourceGroup', { location: 'West Europe' }, { location: 'North Europe' }, 'held'],
    ['storage.azure Account', { accountReplicationType: 'LRS' }, { accountReplicationType: 'GRS' }, 'passed'],
    ['storage.azure Account', { accountReplicationType: 'LRS' }, { accountReplicationType: 'ZRS' }, 'held'],
    ['helm.crossplane.io Release', { namespace: 'a' }, { namespace: 'b' }, 'held'],
    ['helm.crossplane.io Release', { chart: { version: '1' } }, { chart: { version: '2' } }, 'passed'],
  ])('%s from %j to %j is %s', async (kind, before, after, outcome) => {
    expect(outcomeOf(await edit(kind, before, after))).toBe(outcome);
  });

  it('names the field, and says that the provider refuses it', async () => {
    const report = await edit(RDS, { engine: 'a', port: 1 }, { engine: 'b', port: 2 });
    expect(report.only.changes).toMatchObject([
      { action: 'update', destructive: true, replacing: ['spec.forProvider.engine'] },
    ]);
    expect(report.summary).toBe(
      '1 XR needs Instance "it" replaced for a change to spec.forProvider.engine, which the provider refuses.',
    );
    expect(checkMarkdown(report)).toMatch(/! Instance "it" needs a replacement[^]*stops syncing/);
  });

  it('is held though the field is ignored', async () => {
    const config = { 'crosscheck.yaml': { ignore: [{ field: 'spec.forProvider.engine' }] } };
    const report = await checkTemplates(resource(RDS, { engine: 'a' }), resource(RDS, { engine: 'b' }), config);
    expect(outcomeOf(report)).toBe('held');
  });

  it('is only a warning for a real XR where the new value comes from an object that the repository lacks', async () => {
    const files = (engine) => ({
      'xr.yaml': xr(),
      'composition.yaml': composition([
        environmentStep('cluster'),
        templateStep(
          '{{- $env := index .context "apiextensions.crossplane.io/environment" }}',
          resource(RDS, { engine }),
        ),
        autoReady,
      ]),
    });
    const { only } = await checkFiles(files('{{ $env.engine }}'), files('postgres'));
    expect([actionsOf(only), codesOf(only)]).toEqual([
      ['update it'],
      expect.arrayContaining(['may-force-replacement']),
    ]);
    expect(outcomeOf(await checkFiles(files('{{ $env.engine }}-b'), files('{{ $env.engine }}-a')))).toBe('held');
  });

  it('forces nothing where the provider may not update', async () => {
    const spec = { managementPolicies: ['Observe', 'Create', 'Delete'] };
    expect(outcomeOf(await edit(RDS, { engine: 'a' }, { engine: 'b' }, { spec }))).toBe('passed');
  });

  it.each([
    ['eu-west-1a', 'passed'],
    ['eu-west-1b', 'held'],
  ])('to %s, of a resource that reports eu-west-1a, is %s', async (availabilityZone, outcome) => {
    const live = observed('it', { ...typeOf(RDS), status: { atProvider: { availabilityZone: 'eu-west-1a' } } });
    const report = await checkTemplates(resource(RDS, {}), resource(RDS, { availabilityZone }), {
      'observed.yaml': live,
    });
    expect(outcomeOf(report)).toBe(outcome);
  });

  it('is held where a disk has grown beyond its new size', async () => {
    const DISK = 'compute.gcp Disk';
    const live = { 'live.yaml': observed('it', { ...typeOf(DISK), status: { atProvider: { size: 200 } } }) };
    const resize = (size) => checkTemplates(resource(DISK, { size: 100 }), resource(DISK, { size }), live);
    expect([outcomeOf(await resize(150)), outcomeOf(await resize(250))]).toEqual(['held', 'passed']);
  });

  it.each([
    ['postgres', 'passed'],
    ['mysql', 'held'],
  ])('that lets the provider make an observed postgres database %s is %s', async (engine, outcome) => {
    const live = { 'live.yaml': observed('it', { ...typeOf(RDS), status: { atProvider: { engine: 'postgres' } } }) };
    const observer = resource(RDS, { engine }, { spec: { managementPolicies: ['Observe'] } });
    expect(outcomeOf(await checkTemplates(observer, resource(RDS, { engine }), live))).toBe(outcome);
  });

  it('warns of a provider config of another kind', async () => {
    const using = (kind) =>
      resource(
        'rds.aws.m Instance',
        {},
        { spec: { providerConfigRef: { kind, name: 'a' } }, metadata: { namespace: 'team' } },
      );
    const { only } = await checkTemplates(using('ClusterProviderConfig'), using('ProviderConfig'));
    expect(codesOf(only)).toEqual(['may-move-resource']);
  });

  it.each([
    ['engine: postgres', 'engine: mysql'],
    ['storageEncrypted: false', 'storageEncrypted: true'],
    ['port: 1', 'kmsKeyId: key'],
  ])('from %s to %s is held for an XR that is in no file', async (usual, rare) => {
    const definition = xrd({ spec: { properties: { legacy: { type: 'boolean' } } } });
    const body = (field) => resource(RDS, { region: 'a', FIELD: 0 }).replace('"FIELD": 0', field);
    const base = { 'xrd.yaml': definition, 'xr.yaml': xr(), 'composition.yaml': composing(body(usual)) };
    const head = composing(body(`{{ if $xr.spec.legacy }}${rare}{{ else }}${usual}{{ end }}`));
    const { verdict, summary } = await checkEdit(base, { 'composition.yaml': head });
    expect([verdict, summary]).toEqual([
      'needs-approval',
      expect.stringMatching(/legacy.* would need Instance "it" replaced/),
    ]);
  });
});

describe('an external name that is set to metadata.name', () => {
  const EXTERNAL_NAME = 'crossplane.io/external-name';
  const named = (kind, annotations) => resource(kind, {}, { metadata: { name: 'ours', annotations } });

  it.each([
    ['s3.aws Bucket', 'passed'],
    ['pubsub.gcp Topic', 'passed'],
    ['ec2.aws VPC', 'held'],
    [RDS, 'held'],
  ])('of %s is %s', async (kind, outcome) => {
    expect(outcomeOf(await checkTemplates(named(kind, {}), named(kind, { [EXTERNAL_NAME]: 'ours' })))).toBe(outcome);
  });

  it('passes where it is only copied back from what is observed', async () => {
    const read = `{{- $name := dig "resources" "it" "resource" "metadata" "annotations" "${EXTERNAL_NAME}" "" $.observed }}`;
    const echo = [
      read,
      '{{- if $name }}',
      named('ec2.aws VPC', { [EXTERNAL_NAME]: '{{ $name }}' }),
      '{{- else }}',
      named('ec2.aws VPC', {}),
      '{{- end }}',
    ];
    expect(outcomeOf(await checkTemplates(named('ec2.aws VPC', {}), echo))).toBe('passed');
  });
});

describe('an edit that does nothing', () => {
  it('drops a field that the provider writes back', async () => {
    const report = await edit(RDS, { storageEncrypted: true }, {});
    expect([outcomeOf(report), reasonOf(report)]).toEqual([
      'passed',
      expect.stringMatching(/^Dropping .*storageEncrypted does nothing/),
    ]);
    expect(outcomeOf(await edit(RDS, { storageEncrypted: true }, {}, noLateInit))).toBe('held');
  });

  it('drops a field that the cloud computes', async () => {
    expect(reasonOf(await edit(RDS, { availabilityZone: 'a' }, {}, noLateInit))).toMatch(/does nothing/);
  });

  it('is not the drop of a field within a block, which is never written back', async () => {
    expect(
      outcomeOf(
        await edit(
          'eks.aws NodeGroup',
          { remoteAccess: { ec2SshKey: 'a', sourceSecurityGroupIds: ['x'] } },
          { remoteAccess: { ec2SshKey: 'a' } },
        ),
      ),
    ).toBe('held');
  });

  it('changes initProvider, or moves a field into it or out of it', async () => {
    const initial = (engine, forProvider = {}) => resource(RDS, forProvider, { spec: { initProvider: { engine } } });
    const report = await checkTemplates(initial('a'), initial('b'));
    expect([outcomeOf(report), report.summary]).toEqual(['passed', expect.stringContaining('only at creation')]);
    expect(outcomeOf(await checkTemplates(resource(RDS, { engine: 'a' }), initial('b')))).toBe('passed');
    expect(outcomeOf(await checkTemplates(initial('a'), resource(RDS, { engine: 'a' })))).toBe('passed');
    expect(outcomeOf(await checkTemplates(initial('a'), resource(RDS, { engine: 'b' })))).toBe('held');
  });
});

describe('a reference in a field that forces a replacement', () => {
  const vpc = (name) =>
    managed(name, {}, { ...typeOf('ec2.aws VPC'), metadata: { name, labels: { net: name, of: 'us' } } });
  const withVpcs = (forProvider) => [vpc('one'), vpc('two'), resource('ec2.aws Subnet', forProvider)];
  const selector = (matchLabels) => ({ vpcIdSelector: { matchLabels } });
  const reference = (name, more = {}) => ({ vpcIdRef: { name, ...more } });

  it.each([
    [reference('one'), reference('two'), 'held'],
    [reference('one'), reference('one', { policy: { resolve: 'Always' } }), 'passed'],
    [selector({ net: 'one' }), selector({ net: 'two' }), 'held'],
    [selector({ net: 'far' }), selector({ net: 'further' }), 'held'],
    [selector({ net: 'one' }), selector({ net: 'one', of: 'us' }), 'passed'],
    [selector({ net: 'one' }), selector({ shared: 'yes' }), 'held'],
    [selector({ net: 'one' }), reference('one'), 'passed'],
    [selector({ net: 'one' }), reference('two'), 'held'],
    [{ vpcId: 'mock-one' }, reference('one'), 'passed'],
    [{ vpcId: 'mock-one' }, reference('two'), 'held'],
    [{ vpcId: 'vpc-123' }, reference('one'), 'warned'],
    [reference('one'), { vpcId: 'vpc-123' }, 'warned'],
    [{ vpcId: 'mock-one' }, { vpcId: 'vpc-123' }, 'warned'],
    [{ vpcId: 'mock-one' }, { vpcId: 'one' }, 'passed'],
    [reference('one'), {}, 'passed'],
  ])('from %j to %j is %s', async (before, after, outcome) => {
    expect(outcomeOf(await checkTemplates(withVpcs(before), withVpcs(after)))).toBe(outcome);
  });

  it('is held though the observed resource has the value that was resolved', async () => {
    const spec = { forProvider: { vpcId: 'vpc-123', ...reference('one') } };
    const live = { 'live.yaml': observed('it', { ...typeOf('ec2.aws Subnet'), spec }) };
    const { only } = await checkTemplates(withVpcs(selector({ net: 'one' })), withVpcs(selector({ net: 'two' })), live);
    expect(only.changes[0].replacing).toEqual(['spec.forProvider.vpcIdSelector']);
  });

  it('is held when it is new, or when a list of them grows', async () => {
    expect(outcomeOf(await edit(RDS, {}, { kmsKeyIdRef: { name: 'key' } }))).toBe('held');
    const subnets = (...names) => ({ subnetIdRefs: names.map((name) => ({ name })) });
    expect(outcomeOf(await edit('eks.aws NodeGroup', subnets('a'), subnets('a', 'b')))).toBe('held');
    expect(outcomeOf(await edit('eks.aws NodeGroup', subnets('a', 'b'), subnets('b', 'a')))).toBe('passed');
  });
});

describe('the object in a provider-kubernetes Object', () => {
  const deployment = (app, replicas) => ({
    manifest: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web', namespace: 'shop' },
      spec: {
        replicas,
        selector: { matchLabels: { app } },
        template: { metadata: { labels: { app } }, spec: { containers: [{ name: 'web', image: 'web' }] } },
      },
    },
  });
  const OBJECT = 'kubernetes.crossplane.io Object';

  const object = (kind, metadata, more = {}) =>
    resource(OBJECT, { manifest: { apiVersion: 'v1', kind, metadata } }, { metadata: { name: 'ours' }, ...more });

  it.each([
    ['spells out its name', object('ConfigMap', {}), object('ConfigMap', { name: 'ours' }), 'passed'],
    ['gets another name', object('ConfigMap', {}), object('ConfigMap', { name: 'other' }), 'held'],
    ['drops an ignored namespace', object('Namespace', { namespace: 'a' }), object('Namespace', {}), 'passed'],
    ['gets another namespace', object('Secret', { namespace: 'a' }), object('Secret', { namespace: 'b' }), 'held'],
    [
      'has an Object with a new external name',
      object('ConfigMap', {}),
      object('ConfigMap', {}, { metadata: { name: 'ours', annotations: { 'crossplane.io/external-name': 'b' } } }),
      'passed',
    ],
  ])('that %s', async (_, before, after, outcome) => {
    expect(outcomeOf(await checkTemplates(before, after))).toBe(outcome);
  });

  it.each([
    ['Observe', 'delete it'],
    ['ObserveCreateUpdate', 'delete it'],
    ['ObserveDelete', 'delete it!'],
    ['Default', 'delete it!'],
  ])('follows the managementPolicy %s of v1alpha1', async (managementPolicy, action) => {
    const first = object(
      'ConfigMap',
      {},
      { apiVersion: 'kubernetes.crossplane.io/v1alpha1', spec: { managementPolicy } },
    );
    expect(actionsOf((await checkTemplates([managed('other'), first], managed('other'))).only)).toEqual([action]);
  });

  it('needs a replacement for a field that Kubernetes does not let change', async () => {
    const { only } = await edit(OBJECT, deployment('a', 1), deployment('b', 1));
    expect(only.changes[0].replacing).toEqual(['spec.forProvider.manifest.spec.selector.matchLabels.app']);
    expect(reasonOf(await edit(OBJECT, deployment('a', 1), deployment('a', 2)))).toBeUndefined();
  });
});

describe('a kind that no table has', () => {
  const KIND = 'future.azure Thing';
  const text = (description) => ({ type: 'string', description });
  const inputs = {
    tier: text('The tier. Changing this forces a new Thing to be created.'),
    size: text('The size. Lowering it forces a new resource.'),
    note: text('A note.'),
  };
  const spec = {
    type: 'object',
    properties: {
      forProvider: { type: 'object', properties: { ...inputs, parent: text('Its parent.') } },
      initProvider: { type: 'object', properties: inputs },
    },
  };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'things.future.azure.upbound.io' },
    spec: {
      group: 'future.azure.upbound.io',
      names: { kind: 'Thing' },
      scope: 'Cluster',
      versions: [
        { name: 'v1beta1', served: true, schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } },
      ],
    },
  };

  it('is named as not covered', async () => {
    const report = await edit(KIND, { tier: 'a' }, { tier: 'b' });
    expect([outcomeOf(report), report.only.changes[0].isUncovered]).toEqual(['passed', true]);
  });

  it.each([
    ['tier', 'held'],
    ['parent', 'held'],
    ['size', 'warned'],
    ['note', 'passed'],
  ])('is judged by its CRD, so that a new %s is %s', async (field, outcome) => {
    const report = await checkTemplates(resource(KIND, { [field]: 'a' }), resource(KIND, { [field]: 'b' }), {
      'crd.yaml': crd,
    });
    expect(outcomeOf(report)).toBe(outcome);
  });
});

describe('with no CRD', () => {
  it("a namespaced XR cannot compose a provider's cluster-scoped kind", async () => {
    const files = (kind) => ({
      'xrd.yaml': xrd({ version: 'v2', scope: 'Namespaced' }),
      'xr.yaml': xr({}, { namespace: 'team' }),
      'composition.yaml': composing(resource(kind, {})),
    });
    expect(codesOf((await checkFiles(files('s3.aws Bucket'))).only)).toEqual(['cluster-scoped-resource']);
    expect(codesOf((await checkFiles(files('s3.aws.m Bucket'))).only)).toEqual([]);
  });

  it('a password in the spec is named and masked', async () => {
    const { cases, groups } = await edit(RDS, {}, { password: 'correct-horse-battery' });
    expect([actionsOf(cases[0]), codesOf(cases[0])]).toEqual([['update it'], ['inline-secret']]);
    expect(JSON.stringify([cases, groups])).not.toContain('correct-horse');
  });
});

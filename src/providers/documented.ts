import { stringAt } from '../manifests/json.ts';
import type { FieldFacts } from './facts.ts';

const MAY_START_ON: FieldFacts = { mayStartOn: () => true };
const STARTS_ON: FieldFacts = { default: true };

/** Encryption follows a setting of the account, a public address one of the subnet, and `ebsOptimized` the instance type. */
const OF_INSTANCE = {
  associatePublicIpAddress: MAY_START_ON,
  ebsOptimized: MAY_START_ON,
  'ebsBlockDevice.encrypted': MAY_START_ON,
  'rootBlockDevice.encrypted': MAY_START_ON,
};

/**
 * What a plan without a cloud does not show, by API group, kind and field: mostly the value that the cloud picks for a
 * computed field. Each follows the Terraform provider's source or manual.
 */
export const DOCUMENTED: Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, FieldFacts>>>>>> = {
  'cognitoidp.aws': { UserPool: { 'usernameConfiguration.caseSensitive': MAY_START_ON } },
  'dms.aws': { ReplicationInstance: { publiclyAccessible: MAY_START_ON } },
  'ec2.aws': { EBSVolume: { encrypted: MAY_START_ON }, Instance: OF_INSTANCE, SpotInstanceRequest: OF_INSTANCE },
  'efs.aws': { FileSystem: { performanceMode: { default: 'generalPurpose' } } },
  'eks.aws': {
    NodeGroup: {
      capacityType: { default: 'ON_DEMAND' },
      diskSize: { default: 20 },
      instanceTypes: { default: 't3.medium' },
    },
  },
  'elasticache.aws': {
    ReplicationGroup: {
      atRestEncryptionEnabled: { mayStartOn: (block) => stringAt(block, 'engine') === 'valkey' },
      networkType: { default: 'ipv4' },
    },
  },
  'memorydb.aws': { MultiRegionCluster: { tlsEnabled: MAY_START_ON } },
  'rds.aws': { Instance: { backupTarget: { default: 'region' } } },
  'compute.gcp': { InstanceTemplate: { 'disk.boot': MAY_START_ON } },
  'containeraws.gcp': { NodePool: { 'kubeletConfig.cpuCfsQuota': MAY_START_ON } },
  'storage.gcp': { Bucket: { location: { caseless: true } } },
  'compute.azure': {
    LinuxVirtualMachine: { disablePasswordAuthentication: STARTS_ON, provisionVmAgent: STARTS_ON },
    WindowsVirtualMachine: {
      automaticUpdatesEnabled: STARTS_ON,
      enableAutomaticUpdates: STARTS_ON,
      provisionVmAgent: STARTS_ON,
    },
  },
};

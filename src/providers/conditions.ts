import { type Json, own, stringAt, valueAt } from '../manifests/json.ts';
import type { Condition, Fields, GroupTable } from './facts.ts';
import { isLower } from './values.ts';

const withReplaceOnChange: Condition = (_was, _now, block) => valueAt(block, 'userDataReplaceOnChange') === true;
const unlessHyperdisk: Condition = (_was, _now, block) => !stringAt(block, 'type').includes('hyperdisk');
const unlessAllProtocols: Condition = (_was, _now, block) => !/^(-1|all)$/i.test(stringAt(block, 'protocol'));
const isHyperscale = (sku: Json | undefined): boolean => stringAt(sku).startsWith('HS');

/**
 * The rules that trying one field at a time cannot find, by API group, kind and field. Each follows the Terraform
 * provider's source or manual.
 */
const CONDITIONS: Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, Condition>>>>>> = {
  'ec2.aws': {
    SecurityGroupRule: { fromPort: unlessAllProtocols, toPort: unlessAllProtocols },
    Instance: { userData: withReplaceOnChange, userDataBase64: withReplaceOnChange },
  },
  'elasticache.aws': {
    Cluster: { nodeType: (_was, _now, block) => valueAt(block, 'engine') === 'memcached', engineVersion: isLower },
  },
  'compute.gcp': {
    Disk: { provisionedIops: unlessHyperdisk },
    Subnetwork: { ipCidrRange: (was, now) => !covers(stringAt(now), stringAt(was)) },
  },
  'sql.gcp': {
    DatabaseInstance: {
      'settings.diskSize': (was, now, block) => isLower(was, now) && valueAt(block, 'diskAutoresize') === false,
    },
  },
  'containerservice.azure': {
    KubernetesCluster: {
      'networkProfile.networkPlugin': (was, now, block) =>
        !(was === 'kubenet' && now === 'azure' && valueAt(block, 'networkPluginMode') === 'overlay'),
    },
  },
  'sql.azure': { MSSQLDatabase: { skuName: (was, now) => isHyperscale(was) && !isHyperscale(now) } },
};

/** `group` is such as `ec2.aws`. */
export function withConditions(table: GroupTable, group: string): GroupTable {
  const kinds = Object.entries(own(CONDITIONS, group) ?? {}).map(([kind, conditions]) => {
    const fields = Object.entries(conditions).reduce(
      (known, [path, condition]) => withCondition(known, path.split('.'), condition),
      table[kind]?.fields ?? {},
    );
    return [kind, { ...table[kind], fields }] as const;
  });
  return { ...table, ...Object.fromEntries(kinds) };
}

function withCondition(fields: Fields, [name = '', ...rest]: readonly string[], condition: Condition): Fields {
  const more = rest.length > 0 ? { fields: withCondition(fields[name]?.fields ?? {}, rest, condition) } : { condition };
  return { ...fields, [name]: { ...fields[name], ...more } };
}

/** Whether one IPv4 range has every address of another. */
function covers(outer: string, inner: string): boolean {
  const [wide = '', narrow = ''] = [outer, inner].map((range) => {
    const [address = '', length] = range.split('/');
    const bits = address.split('.').map((byte) => Number(byte).toString(2).padStart(8, '0'));
    return bits.join('').slice(0, Number(length));
  });
  return narrow.startsWith(wide);
}

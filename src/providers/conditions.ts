import { type Json, own, stringAt, valueAt } from '../manifests/json.ts';
import { DOCUMENTED } from './documented.ts';
import type { Condition, FieldFacts, Fields, GroupTable } from './facts.ts';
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

/** A table with the conditions, and with what is only documented. `group` is such as `ec2.aws`. */
export function completed(table: GroupTable, group: string): GroupTable {
  const kinds = { ...table };
  const add = (kind: string, path: string, more: FieldFacts): void => {
    kinds[kind] = { ...kinds[kind], fields: withFacts(kinds[kind]?.fields ?? {}, path.split('.'), more) };
  };
  for (const [kind, fields] of Object.entries(own(CONDITIONS, group) ?? {}))
    for (const [path, condition] of Object.entries(fields)) add(kind, path, { condition });
  for (const [kind, fields] of Object.entries(own(DOCUMENTED, group) ?? {}))
    for (const [path, facts] of Object.entries(fields)) add(kind, path, facts);
  return kinds;
}

function withFacts(fields: Fields, [name = '', ...rest]: readonly string[], facts: FieldFacts): Fields {
  const more = rest.length > 0 ? { fields: withFacts(fields[name]?.fields ?? {}, rest, facts) } : facts;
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

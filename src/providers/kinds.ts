import type { Schema } from '../apiserver/schema.ts';
import { type JsonObject, own } from '../manifests/json.ts';
import { apiVersionOf, groupOf, kindOf } from '../manifests/kubernetes.ts';
import { remembered } from '../support/remembered.ts';
import { completed } from './conditions.ts';
import type { GroupTable, KindFacts } from './facts.ts';

/** The family's own group, such as `azure.upbound.io`, has no service. A group with `.m.` has the namespaced kinds. */
export const CLOUD_GROUP = /^(?:(\w+)\.)?(aws|gcp|azure)\.(m\.)?upbound\.io$/;
const CLUSTER_GROUP = /^(?:kubernetes|helm)\.(m\.)?crossplane\.io$/;

const CLOUDS = {
  aws: () => import('./tables/aws/loaders.ts'),
  gcp: () => import('./tables/gcp/loaders.ts'),
  azure: () => import('./tables/azure/loaders.ts'),
};

/** Their only fields that cannot change are in the object that they wrap, or say which one that is. */
const WRAPPER: KindFacts = { fields: {}, lateInitialises: false };

const tables = new Map<string, Promise<GroupTable | undefined>>();

/** Whether a kind of one of the providers that Crosscheck knows is namespaced. */
export function isNamespacedByProvider(resource: JsonObject): boolean | undefined {
  const group = groupOf(apiVersionOf(resource));
  if (!CLOUD_GROUP.test(group) && !CLUSTER_GROUP.test(group)) return undefined;
  return group.includes('.m.') && kindOf(resource) !== 'ClusterProviderConfig';
}

/** What is known of a managed resource's kind: from the table of its API group, or else from its CRD. */
export async function factsOf(resource: JsonObject, schema: Schema | undefined): Promise<KindFacts | undefined> {
  const group = groupOf(apiVersionOf(resource));
  if (CLUSTER_GROUP.test(group)) return WRAPPER;
  const [, service, cloud] = CLOUD_GROUP.exec(group) ?? [];
  const table = cloud && (await tableOf(cloud as keyof typeof CLOUDS, service ?? cloud));
  const listed = table ? own(table, kindOf(resource)) : undefined;
  return listed ?? (schema && (await import('./described.ts')).factsInSchema(schema, group));
}

function tableOf(cloud: keyof typeof CLOUDS, service: string): Promise<GroupTable | undefined> {
  return remembered(tables, `${service}.${cloud}`, async () => {
    const { loaders } = await CLOUDS[cloud]();
    const loaded = await own(loaders, service)?.();
    return loaded && completed(loaded.default as GroupTable, `${service}.${cloud}`);
  });
}

import { type JsonObject, own } from '../manifests/json.ts';
import { apiVersionOf, groupOf, kindOf } from '../manifests/kubernetes.ts';
import { CLOUD_GROUP } from './kinds.ts';
import aws from './tables/names/aws.json' with { type: 'json' };
import azure from './tables/names/azure.json' with { type: 'json' };
import gcp from './tables/names/gcp.json' with { type: 'json' };
import { isRelease } from './wrapped.ts';

/**
 * For a kind that takes `metadata.name` for its external name, the parameters within which that name is unique.
 * `false` for a kind whose provider records the external name once it has created the resource.
 */
export type Naming = readonly string[] | false;

type Table = Readonly<Record<string, Readonly<Record<string, readonly string[] | boolean>>>>;

/** Written by "npm run provider-names". */
const TABLES: Readonly<Record<string, Table>> = { aws, azure, gcp };

/** Nothing for a kind that is not known. */
export function namingOf(resource: JsonObject): Naming | undefined {
  if (isRelease(resource)) return ['namespace'];
  const [, service, cloud = ''] = CLOUD_GROUP.exec(groupOf(apiVersionOf(resource))) ?? [];
  return own(own(own(TABLES, cloud), service ?? cloud), kindOf(resource)) as Naming | undefined;
}

import { own } from '../../manifests/json.ts';
import { groupKindOf, groupOf, type TypeRef, versionOf } from '../../manifests/kubernetes.ts';
import { kinds } from './tables/kinds.ts';

/** What a cluster knows of a kind in one of Kubernetes' own groups. */
export interface BuiltInKind {
  /** The name of its Go type, if this version is served. */
  readonly builtIn?: string | undefined;
  readonly versions: readonly string[];
  readonly namespaced?: boolean;
}

/** Their beta versions still exist, and a cluster may have turned them on. */
const OPTIONAL_BETAS = /^(IPAddress|ServiceCIDR|VolumeAttributesClass)\.|\.resource\.k8s\.io$/;
/** No CRD can add a kind to a group without a dot, and none does to RBAC's. */
const CLOSED_GROUPS = new Set([
  '',
  'apps',
  'autoscaling',
  'batch',
  'extensions',
  'policy',
  'rbac.authorization.k8s.io',
]);
const REMOVED_KINDS = ['PodSecurityPolicy'];

/** Nothing for any other kind, which may come from a CRD or a later Kubernetes. */
export function builtInKind(type: TypeRef): BuiltInKind | undefined {
  const groupKind = groupKindOf(type);
  const entry = own(kinds, groupKind);
  if (entry === undefined) return isMisplaced(type) ? { versions: [] } : undefined;
  const builtIn = own(entry.versions, versionOf(type.apiVersion));
  if (builtIn === undefined && OPTIONAL_BETAS.test(groupKind)) return undefined;
  return { builtIn, versions: Object.keys(entry.versions), namespaced: entry.namespaced };
}

/** A known kind in the wrong group or case, such as a Deployment in `v1` or an Ingress in `extensions/v1beta1`. */
function isMisplaced({ apiVersion, kind }: TypeRef): boolean {
  const prefix = `${kind.toLowerCase()}.`;
  return (
    CLOSED_GROUPS.has(groupOf(apiVersion)) &&
    [...Object.keys(kinds), ...REMOVED_KINDS].some((known) => `${known.toLowerCase()}.`.startsWith(prefix))
  );
}

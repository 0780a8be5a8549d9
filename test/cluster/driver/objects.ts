// The driver reads Kubernetes objects without Crosscheck's own code, so that the two cannot share a mistake.

export const KEY = 'crossplane.io/composition-resource-name';
export const PAUSED = 'crossplane.io/paused';
export const EXTERNAL_NAME = 'crossplane.io/external-name';
export const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
export const REVISION = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'CompositionRevision' };
export const SECRET = { apiVersion: 'v1', kind: 'Secret' };

export const groupOf = ({ apiVersion }) => (apiVersion.includes('/') ? apiVersion.split('/')[0] : '');
export const groupKindOf = (object) => `${object.kind}.${groupOf(object)}`;
export const keyOf = (object) => object.metadata.annotations?.[KEY];
export const ownerOf = (object) => object.metadata.ownerReferences?.find(({ controller }) => controller);
export const conditionOf = (object, type) => object?.status?.conditions?.find((condition) => condition.type === type);

/** `Kind/name` or `Kind/namespace/name`, as a check names its cases. */
export const idOf = ({ kind, metadata }) => [kind, metadata.namespace, metadata.name].filter(Boolean).join('/');
export const identityOf = (object) => `${groupOf(object)}/${idOf(object)}`;

/** An object's type and name, with more metadata. */
export const stubOf = ({ apiVersion, kind, metadata: { name, namespace } }, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, ...metadata },
});

export const controlledBy = ({ apiVersion, kind, metadata: { name, uid } }) => [
  { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true },
];

/** Where an XR keeps Crossplane's own fields: a legacy one has them directly in its spec. */
export const machineryOf = (xr) => xr.spec?.crossplane ?? xr.spec ?? {};

export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

export function overlay(base, top) {
  if (!isMap(base) || !isMap(top)) return top === undefined ? base : top;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(top).map(([key, value]) => [key, overlay(base[key], value)])),
  };
}

export const uniqueBy = (items, identify) => [...new Map(items.map((item) => [identify(item), item])).values()];

/** An exported object without what the cluster that it came from had added. */
export function portable({ status, metadata, ...content }) {
  const { name, namespace, labels, annotations } = metadata;
  return { ...content, metadata: { name, namespace, labels, annotations } };
}

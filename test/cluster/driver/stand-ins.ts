import { CRD, groupKindOf, groupOf, uniqueBy } from './objects.ts';

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const OPEN_PARTS = { type: 'object', properties: { spec: OPEN, status: OPEN } };
const BUILT_IN_GROUP = /^([^.]*|.*\.k8s\.io|(apiextensions|pkg|ops|protection)\.crossplane\.io)$/;
const LEGACY_FIELD = /^(composition|writeConnectionSecretToRef)/;

/** What is installed for a pair that declares no Function. */
const RELEASES = {
  'function-go-templating': 'v0.12.2',
  'function-patch-and-transform': 'v0.10.8',
  'function-auto-ready': 'v0.7.0',
  'function-environment-configs': 'v0.7.1',
};

/** What a pair needs of a cluster and does not bring. Pairs that need the same can share it. */
export function standInsFor(cast) {
  const { base, both } = cast;
  const defined = new Set(
    [...both.crds, ...base.xrds, ...both.xrds].flatMap(({ spec }) =>
      [spec.names, spec.claimNames ?? []].flat().map(({ kind }) => `${kind}.${spec.group}`),
    ),
  );
  const undefinedOf = (types) =>
    uniqueBy(types, groupKindOf).filter(
      (type) => !defined.has(groupKindOf(type)) && !BUILT_IN_GROUP.test(groupOf(type)),
    );
  const providerTypes = undefinedOf([...cast.composedTypes, ...both.others]).filter((type) => !cast.isXr(type));
  return [
    ...namespacesOf(cast).map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
    ...providerTypes.map((type) => providerDefinition(type, cast)),
    ...undefinedOf(cast.xrTypes).map((type) => openXrd(type, both.xrs)),
    ...(both.functions.length > 0 ? [] : functionsOf(cast.steps)),
  ];
}

function namespacesOf({ base, head }) {
  const named = JSON.stringify([base, head]).matchAll(/[nN]amespace\\?"?: ?\\?"?([a-z][a-z\d-]*)/g);
  return [...new Set([...named].map(([, name]) => name))];
}

function functionsOf(steps) {
  return Object.entries(RELEASES)
    .filter(([name]) => steps.some(({ functionRef }) => functionRef?.name === name))
    .map(([name, release]) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name },
      spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}:${release}` },
    }));
}

function definitionOf(type, spec) {
  const plural = `${type.kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`;
  const group = groupOf(type);
  return { metadata: { name: `${plural}.${group}` }, spec: { group, names: { kind: type.kind, plural }, ...spec } };
}

const versionOf = ({ apiVersion }) => apiVersion.split('/')[1];

/** Where a pair has activation policies, a kind is served only once they activate it. */
function providerDefinition(type, { both, composedTypes }) {
  const isNamespaced =
    groupOf(type).includes('.m.') ||
    (both.xrs.every(({ metadata }) => metadata.namespace) && !both.xrds.some(({ spec }) => spec.claimNames));
  const used = [type, ...composedTypes].filter((other) => groupKindOf(other) === groupKindOf(type));
  const versions = [...new Set<string>(used.map(versionOf))].sort().map((name, index) => ({
    name,
    served: true,
    storage: index === 0,
    subresources: { status: {} },
    schema: { openAPIV3Schema: OPEN },
  }));
  return {
    ...(both.activations.length > 0
      ? { apiVersion: 'apiextensions.crossplane.io/v1alpha1', kind: 'ManagedResourceDefinition' }
      : CRD),
    ...definitionOf(type, { scope: isNamespaced && both.xrs.length > 0 ? 'Namespaced' : 'Cluster', versions }),
  };
}

function openXrd(type, xrs) {
  const own = xrs.filter((xr) => groupKindOf(xr) === groupKindOf(type));
  const isLegacy = own.some(({ spec }) => Object.keys(spec ?? {}).some((field) => LEGACY_FIELD.test(field)));
  const scope = own.some(({ metadata }) => metadata.namespace) ? 'Namespaced' : 'Cluster';
  return {
    apiVersion: `apiextensions.crossplane.io/${isLegacy ? 'v1' : 'v2'}`,
    kind: 'CompositeResourceDefinition',
    ...definitionOf(type, {
      scope: isLegacy ? 'LegacyCluster' : scope,
      versions: [{ name: versionOf(type), served: true, referenceable: true, schema: { openAPIV3Schema: OPEN_PARTS } }],
    }),
  };
}

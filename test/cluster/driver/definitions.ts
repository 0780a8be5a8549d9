import { isDeepStrictEqual } from 'node:util';
import { warningsAbout } from './events.ts';
import { conditionOf, idOf, REVISION } from './objects.ts';
import { until } from './wait.ts';

const holds = (object, type) => conditionOf(object, type)?.status === 'True';

/** A revision leaves out the empty lists of its Composition. */
const terse = (value = null) =>
  JSON.parse(JSON.stringify(value), (_, part) => (part?.length === 0 ? undefined : part)) ?? null;

export async function majorVersionOf(api) {
  const xrds = await api.served({ apiVersion: 'apiextensions.crossplane.io/v2', kind: 'CompositeResourceDefinition' });
  if (!xrds) throw new Error('The cluster does not have Crossplane.');
  return xrds.apiVersion.endsWith('v2') ? 2 : 1;
}

export async function revisionsOf(api, { metadata }) {
  return (await api.list(REVISION, { labelSelector: `crossplane.io/composition-name=${metadata.name}` })).items;
}

/** By kind: true once a controller has acted on the object, or the message with which it refused to. */
const OUTCOMES = {
  CustomResourceDefinition: async (api, crd) => holds(await api.get(crd), 'Established'),

  Function: async (api, applied) => {
    const installed = await api.get(applied);
    return holds(installed, 'Healthy') && installed.status.currentIdentifier === applied.spec.package;
  },

  /** The API server takes an XRD whose CRD it will refuse, and only an event tells of that. */
  CompositeResourceDefinition: async (api, applied) => {
    const xrd = await api.get(applied);
    const { generation } = xrd.metadata;
    const isCurrent = (type) =>
      holds(xrd, type) && (conditionOf(xrd, type).observedGeneration ?? generation) === generation;
    if (isCurrent('Established') && (!xrd.spec.claimNames || isCurrent('Offered'))) return true;
    const warnings = await warningsAbout(api, xrd, applied.metadata.resourceVersion);
    return warnings.filter((message) => /is invalid|cannot render/.test(message)).sort()[0];
  },

  Composition: async (api, composition) => {
    const revisions = await revisionsOf(api, composition);
    const newest = Math.max(...revisions.map(({ spec }) => spec.revision));
    const isCurrent = ({ metadata, spec }) =>
      spec.revision === newest &&
      ['pipeline', 'resources', 'patchSets'].every((field) =>
        isDeepStrictEqual(terse(spec[field]), terse(composition.spec[field])),
      ) &&
      Object.entries(composition.metadata.labels ?? {}).every(([label, value]) => metadata.labels[label] === value);
    return (
      revisions.some(isCurrent) &&
      ((await majorVersionOf(api)) === 1 || revisions.every((revision) => conditionOf(revision, 'ValidPipeline')))
    );
  },

  ManagedResourceActivationPolicy: async (api, applied) => {
    const policy = await api.get(applied);
    if (conditionOf(policy, 'Healthy')?.observedGeneration !== policy.metadata.generation) return false;
    const definitions = await Promise.all(
      (policy.status.activated ?? []).map((name) =>
        api.get({ apiVersion: policy.apiVersion, kind: 'ManagedResourceDefinition', metadata: { name } }),
      ),
    );
    return definitions.every((definition) => !definition || holds(definition, 'Established'));
  },
};

/** Waits until an applied object is in force. Gives a message if it never will be. */
export async function takeEffect(api, applied) {
  const outcomeOf = OUTCOMES[applied.kind];
  const outcome = outcomeOf && (await until(`${idOf(applied)} to take effect`, () => outcomeOf(api, applied)));
  return typeof outcome === 'string' ? outcome : undefined;
}

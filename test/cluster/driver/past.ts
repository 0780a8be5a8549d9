import { revisionsOf, takeEffect } from './definitions.ts';
import { applyAll } from './gitops.ts';
import { controlledBy, idOf, keyOf, machineryOf, overlay, PAUSED, portable, REVISION, stubOf } from './objects.ts';
import { provide } from './provider.ts';

const COMPOSITION_NAME = 'crossplane.io/composition-name';

/** Gives the base's Compositions the earlier revisions that the pair supplies, and those that its XRs are pinned to. */
export async function restoreRevisions({ api, cast }) {
  const refused = {};
  for (const document of cast.base.compositions) {
    const composition = await api.get(document);
    if (!composition) continue;
    const supplied = cast.both.revisions.filter(
      ({ metadata }) => metadata.labels?.[COMPOSITION_NAME] === document.metadata.name,
    );
    const revisions = [...supplied.map(portable), ...(await unknownPins(api, cast, composition))];
    const owned = { metadata: { ownerReferences: controlledBy(composition) } };
    Object.assign(
      refused,
      await applyAll(
        api,
        revisions.map((revision) => overlay(revision, owned)),
      ),
    );
    await takeEffect(api, composition);
  }
  return refused;
}

/** The pair does not say what these revisions hold, so they get the base's pipeline. */
async function unknownPins(api, { base, both }, composition) {
  const { metadata, spec } = composition;
  const usesIt = (xr) => {
    const chosen = machineryOf(xr).compositionRef?.name;
    return chosen ? chosen === metadata.name : xr.kind === spec.compositeTypeRef.kind;
  };
  const pins = base.xrs.filter(usesIt).flatMap((xr) => machineryOf(xr).compositionRevisionRef?.name ?? []);
  const [current] = await revisionsOf(api, composition);
  return [...new Set(pins)]
    .filter((name) => !both.revisions.some((revision) => revision.metadata.name === name))
    .map((name) => ({
      ...REVISION,
      metadata: { name, labels: { [COMPOSITION_NAME]: metadata.name } },
      spec: { ...current.spec, revision: 0 },
    }));
}

/** An XR as it was before somebody paused it. */
export const unpaused = (xr) =>
  xr.metadata.annotations?.[PAUSED] ? overlay(xr, { metadata: { annotations: { [PAUSED]: 'false' } } }) : xr;

/**
 * Makes a held XR's resources look like the observed ones. One that the base composed keeps its name, and gets the
 * observed fields from another writer. Any other is created and added to the XR's references.
 */
export async function restoreObserved({ api, cast, tracker, observedStatuses }, root) {
  const family = tracker.livingFamilyOf(root);
  const xr = family.findLast(({ key }) => key === '')?.object;
  const isOurs = ({ metadata }) => {
    const owner = metadata.ownerReferences?.[0]?.name ?? metadata.labels?.['crossplane.io/claim-name'];
    const name = owner ?? metadata.labels?.['crossplane.io/composite'];
    return name ? name === root.metadata.name : cast.base.xrs.length === 1;
  };
  const restored = [];
  for (const observed of xr ? cast.both.observed.filter(isOurs) : []) {
    const { metadata, ...content } = portable(observed);
    const composed = family.find(({ key }) => key === keyOf(observed))?.object;
    const object = composed
      ? await api.merge(composed, { ...content, metadata: { annotations: metadata.annotations } })
      : await adopt(api, xr, { ...content, metadata });
    observedStatuses.set(object.metadata.uid, observed.status);
    await provide(api, object, { status: observed.status });
    restored.push(object);
  }
  return restored;
}

async function adopt(api, xr, resource) {
  const adopted = await api.apply(overlay(resource, { metadata: { ownerReferences: controlledBy(xr) } }));
  const live = await api.get(xr);
  if (!live) throw new Error(`${idOf(xr)} is gone.`);
  const { metadata, ...type } = stubOf(adopted);
  const reference = {
    ...type,
    name: metadata.name,
    ...(!live.metadata.namespace && { namespace: metadata.namespace }),
  };
  const machinery = { resourceRefs: [...(machineryOf(live).resourceRefs ?? []), reference] };
  await api.merge(live, { spec: live.spec.crossplane ? { crossplane: machinery } : machinery });
  return adopted;
}

import { ignoring } from './api.ts';
import { revisionsOf, takeEffect } from './definitions.ts';
import { CRD, ownerOf } from './objects.ts';
import { until } from './wait.ts';

/** Removes all that a pair brought about, without waiting for the garbage collector. */
export async function cleanUp({ api, cast, tracker }) {
  const { base, both } = cast;
  for (const xrd of base.xrds) await restoreVersions(api, xrd);

  const isEmpty = async () => {
    const living = both.xrs.flatMap((root) => tracker.livingFamilyOf(root));
    for (const { object } of living) await destroy(api, object);
    return living.length === 0;
  };
  await until('the XRs and their resources to go', isEmpty);
  for (const composition of both.compositions) {
    await api.delete(composition);
    for (const revision of await revisionsOf(api, composition)) await api.delete(revision);
  }
  for (const object of [...both.others, ...both.activations, ...both.functions]) await api.deleteAndWait(object);
  await Promise.all(both.xrds.map((xrd) => removeXrd(api, xrd)));
  // A reconcile that was under way may have made a resource again.
  await until('the last resources to go', isEmpty);
  await Promise.all(both.crds.map((crd) => api.deleteAndWait(crd)));
}

/** Crossplane can delete neither the XRs nor the XRD of a kind whose versions the head broke. */
async function restoreVersions(api, xrd) {
  const live = await api.get(xrd);
  if (!live || live.metadata.deletionTimestamp) return;
  const referenceable = live.spec.versions.filter((version) => version.referenceable);
  const controlled = live.status?.controllers?.compositeResourceType.apiVersion;
  const [{ name, served } = {}] = referenceable;
  if (!controlled || (referenceable.length === 1 && served && controlled.endsWith(`/${name}`))) return;
  await takeEffect(api, await api.merge(xrd, { spec: { versions: xrd.spec.versions } }));
}

async function destroy(api, object) {
  await api.delete(object);
  if (object.metadata.finalizers) await api.merge(object, { metadata: { finalizers: null } }).catch(ignoring(404));
}

/** A reconcile that was under way may have made a CRD again. */
async function removeXrd(api, xrd) {
  await api.deleteAndWait(xrd);
  const { group, claimNames } = xrd.spec;
  for (const name of [xrd.metadata.name, ...(claimNames ? [`${claimNames.plural}.${group}`] : [])]) {
    const crd = await api.get({ ...CRD, metadata: { name } });
    if (crd && ownerOf(crd)?.name === xrd.metadata.name) await api.deleteAndWait(crd);
  }
}

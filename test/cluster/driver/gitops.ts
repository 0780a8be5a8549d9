import { GITOPS, Refusal } from './api.ts';
import { takeEffect } from './definitions.ts';
import { identityOf, idOf } from './objects.ts';
import { poll, until } from './wait.ts';

const DEFINITIONS = ['crds', 'functions', 'activations', 'xrds', 'compositions'];

/** The objects that a side keeps in a cluster. Observed resources and revisions are only exports of it. */
export const managedIn = (side) => [...DEFINITIONS, 'others', 'xrs'].flatMap((role) => side[role]);

/** Applies documents and waits for their effect. Gives the message for each one that is refused, by id. */
export async function applyAll(api, documents, query = {}) {
  const outcomes = await Promise.all(
    documents.map(async (document) => {
      try {
        return [idOf(document), await takeEffect(api, await api.apply(document, GITOPS, query))];
      } catch (error) {
        if (error instanceof Refusal) return [idOf(document), error.message];
        throw error;
      }
    }),
  );
  return Object.fromEntries(outcomes.filter(([, message]) => message));
}

/** Applies all but the XRs, each kind after those that it needs. */
export async function applyDefinitions(api, side) {
  const refused = {};
  for (const role of [...DEFINITIONS, 'others']) Object.assign(refused, await applyAll(api, side[role]));
  return { ...refused, ...(await applyAll(api, side.operations, { dryRun: 'All' })) };
}

export function droppedBy({ base, head }) {
  const kept = new Set(managedIn(head).map(identityOf));
  return managedIn(base).filter((document) => !kept.has(identityOf(document)));
}

/** The ids of the deleted objects that a finalizer does not let go. */
export async function stillThere(api, deleted) {
  const isGone = await Promise.all(
    deleted.map((object) => poll(async () => !(await api.get(object)), { seconds: 40 })),
  );
  return deleted.filter((_, index) => !isGone[index]).map(idOf);
}

/** Kubernetes' garbage collector must know an XR's kind before the XR goes, as it would in a cluster of any age. */
export async function awaitGarbageCollector(api, xr) {
  const { apiVersion, kind, metadata } = xr;
  const owner = { apiVersion, kind, name: 'crosscheck-nobody', uid: crypto.randomUUID() };
  const name = `crosscheck-probe-${owner.uid}`;
  const orphan = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: metadata.namespace, ownerReferences: [owner] },
  };
  let isPlanted = false;
  const isCollected = async () => {
    if (isPlanted && !(await api.get(orphan))) return true;
    // It backs off from one that it has failed on, so each try gets a new one.
    await api.delete(orphan);
    isPlanted = Boolean(await api.apply(orphan));
    return false;
  };
  await until(`the garbage collector to learn of ${kind}`, isCollected, { everyMs: 1500 });
}

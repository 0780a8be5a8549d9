import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from './api.ts';
import { conditionOf, idOf, ownerOf } from './objects.ts';
import { mockFor, provide } from './provider.ts';
import { poll, until } from './wait.ts';

const PROBE = 'Waiting for the next reconcile';
const QUIET_ROUNDS = 2;
const MOST_ROUNDS = 14;

/**
 * Makes Crossplane reconcile an XR or claim, and waits until it has. Every reconcile ends by writing the Synced
 * condition, so a message put there triggers one, and is gone when it is over. Time alone would prove nothing.
 */
export async function reconcile({ api, tracker }, xr) {
  let probedAt;
  const isReconciled = async () => {
    const latest = tracker.latest(xr);
    const synced = conditionOf(latest, 'Synced');
    if (!tracker.exists(xr) || latest.metadata.deletionTimestamp) return true;
    if (!synced) return false;
    const { resourceVersion } = latest.metadata;
    if (probedAt) return Number(resourceVersion) > probedAt && synced.message !== PROBE;
    const conditions = latest.status.conditions.map((old) => (old === synced ? { ...old, message: PROBE } : old));
    const probed = await api
      .merge(latest, { metadata: { resourceVersion }, status: { conditions } }, '/status')
      .catch(ignoring(404, 409));
    probedAt = probed && Number(probed.metadata.resourceVersion);
    return false;
  };
  return Boolean(await poll(isReconciled, { seconds: 45, everyMs: 25 }));
}

/**
 * Lets Crossplane and the provider take turns until nothing changes. Gives `settled`; `restless` if that never happens;
 * or `stalled` if Crossplane does not reconcile the XR at all.
 */
export async function settle(scene, root) {
  const { api, cast, tracker, observedStatuses } = scene;
  let previous;
  let quiet = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    await awaitDeletions(scene, root);
    for (const { object } of tracker.livingFamilyOf(root)) {
      if (cast.isXr(object) && !(await reconcile(scene, object))) return 'stalled';
    }
    // The other kinds are watched over other connections.
    await sleep(50);
    const family = tracker.livingFamilyOf(root);
    const state = JSON.stringify(family.map(({ object }) => stateOf(object, cast)));
    quiet = state === previous ? quiet + 1 : 0;
    previous = state;
    if (quiet === QUIET_ROUNDS) return 'settled';
    for (const { object, key } of family.filter(({ object, key }) => key && !cast.isXr(object))) {
      const observed = { status: observedStatuses.get(object.metadata.uid) };
      await provide(api, object, mockFor([...cast.mocks, observed], idOf(root), key, object.kind));
    }
  }
  return 'restless';
}

/** An XR's resource version moves with every probe, so its content is compared. */
function stateOf(object, cast) {
  const { uid, resourceVersion, labels, annotations } = object.metadata;
  if (!cast.isXr(object)) return [uid, resourceVersion];
  const conditions = object.status?.conditions?.map(({ type, status }) => `${type} ${status}`).sort();
  // Resources mode gives a resource that it cannot render a new name among the references on every reconcile.
  const spec = { ...object.spec, resourceRefs: undefined };
  // A Secret that holds a key which is no longer published is published again, with a new time, on every reconcile.
  const status = { ...object.status, conditions, connectionDetails: undefined };
  return [uid, labels, annotations, spec, status];
}

async function awaitDeletions({ tracker }, root) {
  const isOrphan = (object) => ownerOf(object) && !tracker.exists({ metadata: ownerOf(object) });
  const doomed = tracker
    .livingFamilyOf(root)
    .filter(({ object }) => object.metadata.deletionTimestamp || isOrphan(object));
  const isDone = () => doomed.every(({ object }) => !tracker.exists(object));
  await until(`the deletions under ${idOf(root)}`, isDone, { everyMs: 50 });
}

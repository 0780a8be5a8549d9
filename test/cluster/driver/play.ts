import { cleanUp } from './clean-up.ts';
import { warningsAbout } from './events.ts';
import { applyAll, applyDefinitions, awaitGarbageCollector, droppedBy, stillThere } from './gitops.ts';
import { hold, release } from './hold.ts';
import { identityOf, idOf, overlay, PAUSED, SECRET } from './objects.ts';
import { runOperations } from './operations.ts';
import { restoreObserved, restoreRevisions, unpaused } from './past.ts';
import { recordXr, snapshot } from './record.ts';
import { settle } from './settle.ts';
import { Tracker } from './tracker.ts';
import { until } from './wait.ts';

/** Takes a cluster from nothing to a pair's base, on to its head and back to nothing, and says what the head did. */
export async function play(api, cast) {
  const tracker = new Tracker(api, [SECRET, ...cast.composedTypes, ...cast.xrTypes]);
  const scene = { api, cast, tracker, observedStatuses: new Map() };
  try {
    const { refusedInBase, snapshots } = await playBase(scene);
    return { refusedInBase, ...(await playHead(scene, snapshots)) };
  } finally {
    await cleanUp(scene).finally(() => tracker.stop());
  }
}

const notReconciled = (root) =>
  new Error(`Crossplane does not reconcile ${idOf(root)}. Restart it if that kind once had another scope.`);

async function playBase(scene) {
  const { api, cast, tracker } = scene;
  const refusedInBase = {
    ...(await applyDefinitions(api, cast.base)),
    ...(await restoreRevisions(scene)),
    ...(await applyXrs(scene, cast.base.xrs.map(unpaused))),
  };
  const snapshots = await forEachXr(scene, async (root) => {
    if ((await settle(scene, root)) === 'stalled') throw notReconciled(root);
    const settled = await snapshot(scene, root);
    await hold(scene, root);
    for (const restored of await restoreObserved(scene, root)) await untilSeen(tracker, restored);
    // The XRs are remembered as they were before the hold.
    const { family, known } = await snapshot(scene, root);
    const isXr = ({ object }) => cast.isXr(object);
    return { ...settled, known, family: [...settled.family.filter(isXr), ...family.filter((member) => !isXr(member))] };
  });
  await applyXrs(
    scene,
    cast.base.xrs.filter(({ metadata }) => metadata.annotations?.[PAUSED]),
  );
  return { refusedInBase, snapshots };
}

async function playHead(scene, snapshots) {
  const { api, cast } = scene;
  const dropped = droppedBy(cast);
  const isUnserving = cast.head.xrds.some(({ spec }) => spec.versions.some(({ served }) => !served));
  if (
    isUnserving ||
    dropped.some((document) => cast.isXr(document) || document.kind === 'CompositeResourceDefinition')
  ) {
    const xrs = [...snapshots.values()].flatMap(({ family }) => family.map(({ object }) => object).filter(cast.isXr));
    await Promise.all(xrs.map((xr) => awaitGarbageCollector(api, xr)));
  }

  const { resourceVersion } = await api.list(SECRET, { limit: 1 });
  const refused = { ...(await applyDefinitions(api, cast.head)), ...(await applyXrs(scene, cast.head.xrs)) };
  for (const document of dropped) await api.delete(document);
  await forEachXr(scene, (root) => release(scene, root));
  const terminating = await stillThere(
    api,
    dropped.filter((document) => !cast.isXr(document)),
  );
  const endings = await forEachXr(scene, (root) => settle(scene, root));
  const operations = cast.head.operations.filter((operation) => !refused[idOf(operation)]);
  const failedOperations = await runOperations(api, operations);

  const xrs = await forEachXr(scene, async (root) => {
    const id = idOf(root);
    const after = await snapshot(scene, root, resourceVersion);
    if (endings.get(id) === 'stalled' && Object.keys(refused).length === 0) {
      // A reconcile that fails before it can write the status leaves only a warning.
      [after.failures['.']] = await warningsAbout(api, after.family[0].object, resourceVersion);
      if (!after.failures['.']) throw notReconciled(root);
    }
    return recordXr(scene, root, snapshots.get(id), after, endings.get(id));
  });
  return {
    refused,
    refusedAsNew: await refusalsAsNew(scene, refused),
    terminating,
    failedOperations,
    xrs: Object.fromEntries(xrs),
  };
}

async function applyXrs({ api, tracker }, xrs) {
  const refused = await applyAll(api, xrs);
  for (const xr of xrs.filter((xr) => !refused[idOf(xr)])) await untilSeen(tracker, await api.get(xr));
  return refused;
}

/** The API server lets a live XR keep a value that the schema no longer allows, but takes no new one like it. */
async function refusalsAsNew({ api, cast }, refused) {
  const refusals = {};
  for (const xr of cast.head.xrs.filter((xr) => !refused[idOf(xr)])) {
    const twin = overlay(xr, { metadata: { name: `${xr.metadata.name}-twin` } });
    const [message] = Object.values(await applyAll(api, [twin], { dryRun: 'All' }));
    if (message?.includes('is invalid')) refusals[idOf(xr)] = message;
  }
  return refusals;
}

function untilSeen(tracker, object) {
  const isSeen = () =>
    Number(tracker.latest(object)?.metadata.resourceVersion) >= Number(object.metadata.resourceVersion);
  return until(`a watch to show ${identityOf(object)}`, isSeen, { everyMs: 25 });
}

async function forEachXr({ cast }, act) {
  return new Map(await Promise.all(cast.both.xrs.map(async (root) => [idOf(root), await act(root)])));
}

import { ignoring } from './api.ts';
import { PAUSED, stubOf } from './objects.ts';
import { reconcile } from './settle.ts';

/** A field manager of its own, so that a pause that the pair asks for outlasts the hold. */
const HOLDER = 'crosscheck-hold';

const compositesOf = ({ cast, tracker }, root) =>
  tracker
    .livingFamilyOf(root)
    .map(({ object }) => object)
    .filter((object) => cast.isXr(object) && !cast.isClaim(object));

const annotate = (api, xr, annotations) =>
  api.apply(stubOf(xr, { uid: xr.metadata.uid, annotations }), HOLDER).catch(ignoring(404, 409, 422));

/** Pauses an XR and those nested in it, so that the head lands at once and no race decides what is recorded. */
export async function hold(scene, root) {
  for (const xr of compositesOf(scene, root)) {
    await annotate(scene.api, xr, { [PAUSED]: 'true' });
    await reconcile(scene, xr);
  }
}

/** Lets a claim hand on its edits first, and each XR before those nested in it. */
export async function release(scene, root) {
  for (const { object } of scene.tracker.livingFamilyOf(root).filter(({ object }) => scene.cast.isXr(object))) {
    const served = await scene.api.served(object);
    if (!served) continue;
    if (!scene.cast.isClaim(object)) await annotate(scene.api, served, undefined);
    await reconcile(scene, object);
  }
}

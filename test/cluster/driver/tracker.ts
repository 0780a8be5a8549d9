import { setTimeout as sleep } from 'node:timers/promises';
import { groupKindOf, identityOf, keyOf, ownerOf, uniqueBy } from './objects.ts';

/** Watches some kinds, and remembers every object of theirs by uid, even one that lived for a moment. */
export class Tracker {
  readonly #api;
  readonly #stopped = new AbortController();
  readonly #objects = new Map();
  readonly #gone = new Set();

  constructor(api, types) {
    this.#api = api;
    for (const type of uniqueBy(types, groupKindOf)) void this.#follow(type);
  }

  exists(object) {
    return !this.#gone.has(object.metadata.uid);
  }

  latest(object) {
    return this.#objects.get(object.metadata.uid);
  }

  /**
   * All that ever descended from an XR or claim, itself included, parents first. Each comes with the key that a check
   * gives it: the empty one for the XR, `outer/inner` inside a nested XR, and none for a connection Secret.
   */
  familyOf(root) {
    const objects = [...this.#objects.values()];
    const isClaimed = ({ spec }) =>
      spec?.claimRef && identityOf({ ...spec.claimRef, metadata: spec.claimRef }) === identityOf(root);
    const withDescendants = (object, key) => [
      { object, key },
      ...objects
        .filter((child) => ownerOf(child)?.uid === object.metadata.uid)
        .flatMap((child) => withDescendants(child, keyOf(child) && (key ? `${key}/${keyOf(child)}` : keyOf(child)))),
    ];
    return [
      ...objects.filter((object) => identityOf(object) === identityOf(root)),
      ...objects.filter(isClaimed),
    ].flatMap((object) => withDescendants(object, ''));
  }

  livingFamilyOf(root) {
    return this.familyOf(root).filter(({ object }) => this.exists(object));
  }

  stop() {
    this.#stopped.abort();
  }

  /** A kind may be defined late, change its versions or go away, and each of these ends its watch. */
  async #follow(type) {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      try {
        const served = await this.#api.served(type);
        if (served) await this.#listAndWatch(served, signal);
      } catch {
        // The next turn lists the kind again. A server that is down fails the driver's other calls.
      }
      await sleep(300);
    }
  }

  async #listAndWatch(type, signal) {
    const { items, resourceVersion } = await this.#api.list(type);
    const listed = new Set(items.map(({ metadata }) => metadata.uid));
    for (const [uid, object] of this.#objects) {
      if (groupKindOf(object) === groupKindOf(type) && !listed.has(uid)) this.#gone.add(uid);
    }
    for (const item of items) this.#objects.set(item.metadata.uid, item);
    for await (const { type: event, object } of this.#api.watch(type, resourceVersion, signal)) {
      if (!['ADDED', 'MODIFIED', 'DELETED'].includes(event)) return;
      this.#objects.set(object.metadata.uid, object);
      if (event === 'DELETED') this.#gone.add(object.metadata.uid);
    }
  }
}

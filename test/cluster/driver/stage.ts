import { takeEffect } from './definitions.ts';
import { CRD, identityOf, idOf } from './objects.ts';

/** An XRD, an MRD and a CRD of one name all stand for the same kind. */
const placeOf = (object) => (object.kind.endsWith('Definition') ? object.metadata.name : identityOf(object));

/**
 * Shares a cluster among pairs. Two run side by side unless they want different things under one name. Stand-ins stay
 * for the next pair, because Kubernetes' garbage collector takes half a minute to notice a new kind.
 */
export class Stage {
  readonly #api;
  readonly #running = new Set();
  readonly #standIns = new Map();

  constructor(api) {
    this.#api = api;
  }

  /** Runs `play` on each act, which has `own` objects and `standIns`, at most `limit` at a time. */
  async run(acts, limit, play) {
    const waiting = acts.map((act) => ({ act, wants: wantsOf(act) }));
    while (waiting.length > 0 || this.#running.size > 0) {
      const index = this.#running.size < limit ? waiting.findIndex(({ wants }) => this.#isFree(wants)) : -1;
      if (index < 0) {
        await Promise.race([...this.#running].map(({ done }) => done));
        continue;
      }
      const [turn] = waiting.splice(index, 1);
      turn.done = play(turn.act, () => this.#prepare(turn)).finally(() => this.#running.delete(turn));
      this.#running.add(turn);
    }
    await Promise.all([...this.#standIns.keys()].map((place) => this.#remove(place)));
  }

  #isFree(wanted) {
    return [...this.#running].every(({ wants }) =>
      [...wanted].every(([place, want]) => (wants.get(place) ?? want) === want),
    );
  }

  async #prepare({ act, wants }) {
    await Promise.all(act.own.map((object) => this.#remove(placeOf(object))));
    for (const object of act.own) {
      if (await this.#api.get(object)) throw new Error(`The cluster already has ${idOf(object)}, which is left alone.`);
    }
    await Promise.all(act.standIns.map((object) => this.#provide(object, wants.get(placeOf(object)))));
  }

  #provide(object, want) {
    const place = placeOf(object);
    if (this.#standIns.get(place)?.want !== want) {
      const made = this.#remove(place).then(() => this.#create(object));
      this.#standIns.set(place, { want, made });
    }
    return this.#standIns.get(place).made;
  }

  /** What the cluster has already is used as it is, and stays. */
  async #create(object) {
    if (await this.#api.get(object)) return undefined;
    const refusal = await takeEffect(this.#api, await this.#api.apply(object));
    if (refusal) throw new Error(refusal);
    return object;
  }

  async #remove(place) {
    const standIn = this.#standIns.get(place);
    this.#standIns.delete(place);
    const object = await standIn?.made.catch(() => undefined);
    if (!object) return;
    await this.#api.deleteAndWait(object);
    // An XRD or MRD may leave its CRD to the garbage collector.
    if (object.kind.endsWith('Definition')) await this.#api.deleteAndWait({ ...CRD, metadata: object.metadata });
  }
}

function wantsOf(act) {
  return new Map([
    ...act.own.map((object) => [placeOf(object), act]),
    ...act.standIns.map((object) => [placeOf(object), JSON.stringify(object)]),
  ]);
}

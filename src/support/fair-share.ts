/** Whom work is done for: a project's id, or null for work outside any project. */
export type Owner = string | null;

/**
 * Shares slots between owners. One that is alone gets them all. Work cannot be interrupted, so an owner that finds them
 * taken is lent more, up to an equal share, and does not wait for another's slow work. The loans together are at most
 * as many as the slots, and are paid back as work ends.
 */
export class FairShare {
  readonly #slots: number;
  readonly #held = new Map<Owner, number>();
  #inUse = 0;

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** Who may have a slot now, if anyone: the owner that holds the fewest, and of those the first. */
  next(waiting: Iterable<Owner>): Owner | undefined {
    if (this.#inUse >= 2 * this.#slots) return undefined;
    let next: Owner | undefined;
    let [fewest, owners] = [Infinity, this.#held.size];
    for (const owner of waiting) {
      const held = this.#held.get(owner) ?? 0;
      if (held === 0) owners++;
      if (held < fewest) [next, fewest] = [owner, held];
    }
    return this.#inUse < this.#slots || fewest < this.#slots / owners ? next : undefined;
  }

  take(owner: Owner): void {
    this.#inUse++;
    this.#held.set(owner, (this.#held.get(owner) ?? 0) + 1);
  }

  giveBack(owner: Owner): void {
    this.#inUse--;
    const held = (this.#held.get(owner) ?? 0) - 1;
    if (held > 0) this.#held.set(owner, held);
    else this.#held.delete(owner);
  }
}

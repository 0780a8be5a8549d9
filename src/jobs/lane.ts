import { FairShare, type Owner } from '../support/fair-share.ts';

/** Runs a job that has been claimed. It never rejects. */
export type Work = () => Promise<void>;

/** Claims a project's next job, if it has one. It never rejects. */
type Claim = (project: Owner) => Promise<Work | undefined>;

/** A worker's slots for one kind of job, which it gives to projects in turn. */
export class Lane {
  readonly #share: FairShare;
  readonly #claim: Claim;
  /** The projects that may have a job waiting. The one that was served longest ago is first. */
  readonly #waiting = new Set<Owner>();
  readonly #inHand = new Set<Promise<void>>();
  #filled = Promise.resolve();
  #isFilling = false;
  #isDraining = false;

  constructor(slots: number, claim: Claim) {
    this.#share = new FairShare(slots);
    this.#claim = claim;
  }

  /** Starts as many of a project's jobs as its turn allows, and the rest later. Gives whether none is left waiting. */
  async offer(project: Owner): Promise<boolean> {
    this.#waiting.add(project);
    await this.#fill();
    return !this.#waiting.has(project);
  }

  /** Claims no more, and waits for the jobs in hand. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    await this.#filled;
    await Promise.all(this.#inHand);
  }

  #fill(): Promise<void> {
    if (!this.#isFilling) this.#filled = this.#claimInTurn();
    return this.#filled;
  }

  async #claimInTurn(): Promise<void> {
    this.#isFilling = true;
    while (!this.#isDraining) {
      const project = this.#share.next(this.#waiting);
      if (project === undefined) break;
      // Before the claim, so that an offer which comes during it is not forgotten.
      this.#waiting.delete(project);
      const work = await this.#claim(project);
      if (work === undefined) continue;
      this.#waiting.add(project);
      this.#start(project, work);
    }
    this.#isFilling = false;
  }

  #start(project: Owner, work: Work): void {
    this.#share.take(project);
    const done = work().finally(() => {
      this.#inHand.delete(done);
      this.#share.giveBack(project);
      void this.#fill();
    });
    this.#inHand.add(done);
  }
}

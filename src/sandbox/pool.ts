import { FairShare, type Owner } from '../support/fair-share.ts';
import { remembered } from '../support/remembered.ts';
import { Child, type ChildOptions } from './child.ts';

export interface PoolOptions extends ChildOptions {
  /** The most processes at once for one owner, and half the most for all. Each is started when it is first needed. */
  readonly size: number;
  /** Whether slow tasks that occupy every process start one more, so that the next task finds it ready. */
  readonly keepsSpare?: boolean;
}

/** About what it takes to start a process. */
const SLOW_MS = 500;

/** Child processes, shared fairly between owners. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #share: FairShare;
  readonly #children = new Set<Child>();
  /** With its last owner. The warmest child is last. */
  #idle: { child: Child; owner?: Owner }[] = [];
  /** The owner that was served longest ago is first. */
  readonly #waiting = new Map<Owner, (() => void)[]>();
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#share = new FairShare(options.size);
  }

  async use<Result>(owner: Owner, work: (child: Child) => Promise<Result>): Promise<Result> {
    await new Promise<void>((resolve) => {
      remembered(this.#waiting, owner, () => []).push(resolve);
      this.#admit();
    });
    const slow = this.#options.keepsSpare ? setTimeout(() => this.#addSpare(), SLOW_MS) : undefined;
    let child: Child | undefined;
    try {
      child = this.#takeChild(owner);
      return await work(child);
    } finally {
      clearTimeout(slow);
      if (child?.isUsable) this.#idle.push({ child, owner });
      this.#share.giveBack(owner);
      this.#admit();
      this.#endLoans();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const child of this.#children) child.stop(new Error('The sandbox was closed.'));
    await Promise.all([...this.#children].map((child) => child.exited));
  }

  #admit(): void {
    for (;;) {
      const owner = this.#share.next(this.#waiting.keys());
      if (owner === undefined) return;
      const tasks = this.#waiting.get(owner) ?? [];
      this.#share.take(owner);
      tasks.shift()?.();
      this.#waiting.delete(owner);
      if (tasks.length > 0) this.#waiting.set(owner, tasks);
    }
  }

  /** An owner's own last child has its plans and compiled templates. */
  #takeChild(owner: Owner): Child {
    if (this.#isClosed) throw new Error('The sandbox was closed.');
    this.#idle = this.#idle.filter(({ child }) => child.isUsable);
    const own = this.#idle.findLastIndex((idle) => idle.owner === owner);
    const [idle] = own < 0 ? this.#idle.splice(-1) : this.#idle.splice(own, 1);
    return idle?.child ?? this.#startChild();
  }

  #addSpare(): void {
    if (this.#isClosed || this.#idle.some(({ child }) => child.isUsable)) return;
    this.#idle.push({ child: this.#startChild() });
  }

  /** Processes that were lent do not stay for good. */
  #endLoans(): void {
    while (this.#idle.length > this.#options.size) this.#idle.shift()?.child.stop(undefined);
  }

  #startChild(): Child {
    const child = new Child(this.#options);
    this.#children.add(child);
    void child.exited.then(() => this.#children.delete(child));
    return child;
  }
}

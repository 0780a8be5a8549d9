import { createRequire } from 'node:module';
import { Child, type ChildOptions } from './child.ts';
import type { InputOf, OutputOf, ProgressOf, TaskSet } from './protocol.ts';

export interface SandboxOptions extends Omit<ChildOptions, 'entry'> {
  /** The most processes at once. Each is started when it is first needed. */
  readonly size: number;
  /** Replaces Crosscheck's own tasks. */
  readonly entry?: string;
}

/** Under 30 s, so that a runaway render has its answer within that time. */
export const defaultLimits = { seconds: 25, megabytes: 1024 };

/**
 * A pool of child processes with an empty environment and limits on time and memory, for work on untrusted bundles.
 * They are processes because a thread that exhausts its heap can abort the process that it is in.
 */
export class Sandbox<Tasks extends TaskSet> {
  readonly #options: SandboxOptions & ChildOptions;
  readonly #children = new Set<Child>();
  /** A stack, so that the warmest child is used first. */
  readonly #idle: Child[] = [];
  readonly #waiting: (() => void)[] = [];
  #freeSlots: number;
  #isClosed = false;

  constructor(options: SandboxOptions) {
    this.#options = { ...options, entry: options.entry ?? createRequire(import.meta.url).resolve('#sandbox') };
    this.#freeSlots = options.size;
  }

  /**
   * Rejects with a `TaskError` if the task is at fault, and with another error if its process was ended from outside.
   * `timeShare` is the part of the time limit that it gets.
   */
  async run<Name extends keyof Tasks & string>(
    task: Name,
    input: InputOf<Tasks[Name]>,
    onProgress?: (progress: ProgressOf<Tasks[Name]>) => void,
    timeShare?: number,
  ): Promise<OutputOf<Tasks[Name]>> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let child: Child | undefined;
    try {
      child = this.#takeChild();
      return (await child.run(task, input, onProgress, timeShare)) as OutputOf<Tasks[Name]>;
    } finally {
      if (child?.isUsable) this.#idle.push(child);
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freeSlots++;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const child of this.#children) child.stop(new Error('The sandbox was closed.'));
    await Promise.all([...this.#children].map((child) => child.exited));
  }

  #takeChild(): Child {
    if (this.#isClosed) throw new Error('The sandbox was closed.');
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) if (idle.isUsable) return idle;
    const child = new Child(this.#options);
    this.#children.add(child);
    void child.exited.then(() => this.#children.delete(child));
    return child;
  }
}

import { createRequire } from 'node:module';
import type { Owner } from '../support/fair-share.ts';
import type { RunOptions } from './child.ts';
import { Pool, type PoolOptions } from './pool.ts';
import type { InputOf, OutputOf, ProgressOf, TaskSet } from './protocol.ts';

export interface SandboxOptions extends Omit<PoolOptions, 'entry'> {
  /** Replaces Crosscheck's own tasks. */
  readonly entry?: string;
}

/**
 * A pool of child processes with an empty environment and limits on time and memory, for work on untrusted bundles.
 * They are processes because a thread that exhausts its heap can abort the process that it is in.
 */
export class Sandbox<Tasks extends TaskSet> {
  readonly #pool: Pool;
  readonly #owner: Owner;

  constructor(source: SandboxOptions | Pool, owner: Owner = null) {
    this.#owner = owner;
    this.#pool =
      source instanceof Pool
        ? source
        : new Pool({ ...source, entry: source.entry ?? createRequire(import.meta.url).resolve('#sandbox') });
  }

  /** The same processes, with tasks that count towards a project's share of them. */
  for(owner: Owner): Sandbox<Tasks> {
    return new Sandbox(this.#pool, owner);
  }

  /**
   * Rejects with a `TaskError` if the task is at fault, and with another error if its process was ended from outside.
   */
  async run<Name extends keyof Tasks & string>(
    task: Name,
    input: InputOf<Tasks[Name]>,
    onProgress?: (progress: ProgressOf<Tasks[Name]>) => void,
    options?: RunOptions,
  ): Promise<OutputOf<Tasks[Name]>> {
    const output = await this.#pool.use(this.#owner, (child) => child.run(task, input, onProgress, options));
    return output as OutputOf<Tasks[Name]>;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

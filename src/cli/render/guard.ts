import { subscribe } from 'node:diagnostics_channel';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import type * as threads from 'node:worker_threads';
import { HEAVY_WORK } from '../../support/allocations.ts';
import { UnsupportedError } from '../../support/errors.ts';

export interface WatchOrders {
  readonly maxResidentBytes: number;
  readonly message: string;
  /** Tells the watch's interrupt from the user's Ctrl-C. */
  readonly hasFired: Uint8Array;
}

export interface RenderLimits {
  readonly milliseconds: number;
  /** As the user wrote it. */
  readonly timeout: string;
  readonly megabytes: number;
}

/** In milliseconds. `performance` would load a dozen of Node's modules, which a small render feels. */
export const now = (): number => process.uptime() * 1000;

const WORK = Symbol.for('crosscheck.work');
const callWork = new Script(`globalThis[Symbol.for('crosscheck.work')]()`);

/** Stops synchronous work at the limits on time and memory, which no timer can do. */
export class Guard {
  readonly #limits: RenderLimits;
  #deadline: number;
  #watch: WatchOrders | undefined;

  constructor(limits: RenderLimits) {
    this.#limits = limits;
    this.#deadline = now() + limits.milliseconds;
    // A thread costs a fifth of a small render, so it waits until there is something to watch.
    subscribe(HEAVY_WORK, () => {
      this.#watch ??= watchMemory(limits.megabytes);
    });
  }

  extend(milliseconds: number): void {
    this.#deadline += milliseconds;
  }

  run<Result>(work: () => Result): Result {
    Reflect.set(globalThis, WORK, work);
    try {
      return callWork.runInThisContext({
        timeout: Math.max(Math.ceil(this.#deadline - now()), 1),
        breakOnSigint: true,
        displayErrors: false,
      }) as Result;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') {
        if (!this.#watch?.hasFired[0]) process.kill(process.pid, 'SIGINT');
        process.exit(1);
      }
      if (code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new UnsupportedError(`the render took longer than --timeout ${this.#limits.timeout}`);
    }
  }
}

function watchMemory(megabytes: number): WatchOrders {
  const workerData: WatchOrders = {
    maxResidentBytes: process.memoryUsage.rss() + megabytes * 2 ** 20,
    message: `crosscheck: error: the render was stopped at the memory limit of ${megabytes} MB, which CROSSCHECK_RENDER_MEGABYTES sets. [memory-limit]\n`,
    hasFired: new Uint8Array(new SharedArrayBuffer(1)),
  };
  const require = createRequire(import.meta.url);
  // Not imported, so that a small render does not load it.
  const { Worker } = require('node:worker_threads') as typeof threads;
  new Worker(require.resolve('#memory-watch'), { workerData }).unref();
  return workerData;
}

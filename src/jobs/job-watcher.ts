import { EventEmitter, once } from 'node:events';
import { findJobStatus, hasEnded } from '../store/queue/jobs.ts';
import type { Store } from '../store/store.ts';
import type { Queue } from './queue.ts';

const POLL_MS = 500;

/** Lets a request wait for a job. The queue's news makes that prompt, and polling makes it certain. */
export class JobWatcher {
  readonly #store: Store;
  readonly #ends = new EventEmitter().setMaxListeners(0);
  #isClosed = false;

  constructor(store: Store, queue: Queue) {
    this.#store = store;
    queue.onEnd((id) => this.#ends.emit(id));
  }

  /** Resolves when the job has ended, the time is up or the watcher is closed. */
  async waitFor(id: string, seconds: number): Promise<void> {
    const deadline = performance.now() + seconds * 1000;
    while (!this.#isClosed && performance.now() < deadline) {
      if (await this.#hearsOf(id, Math.min(POLL_MS, deadline - performance.now()))) return;
      if (hasEnded((await findJobStatus(this.#store, id)) ?? 'failed')) return;
    }
  }

  /** Lets every waiting request go, so that the server can stop. */
  close(): void {
    this.#isClosed = true;
  }

  #hearsOf(id: string, milliseconds: number): Promise<boolean> {
    return once(this.#ends, id, { signal: AbortSignal.timeout(Math.max(0, Math.ceil(milliseconds))) }).then(
      () => true,
      () => false,
    );
  }
}

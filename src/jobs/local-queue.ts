import type { JobRef } from '../store/queue/jobs.ts';
import type { Queue, Taker } from './queue.ts';

/** A queue within one process. */
export class LocalQueue implements Queue {
  readonly #listeners: ((id: string) => void)[] = [];
  #take: Taker | undefined;

  offer(jobs: readonly JobRef[]): void {
    for (const job of jobs) void this.#take?.(job);
  }

  consume(take: Taker): () => void {
    this.#take = take;
    return () => {
      this.#take = undefined;
    };
  }

  announceEnd(id: string): void {
    for (const listener of this.#listeners) listener(id);
  }

  onEnd(listener: (id: string) => void): void {
    this.#listeners.push(listener);
  }

  async isWorking(): Promise<boolean> {
    return true;
  }

  async close(): Promise<void> {
    this.#take = undefined;
  }
}

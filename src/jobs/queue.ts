import type { JobRef, Line } from '../store/queue/jobs.ts';

/** Tells a worker that a line has jobs. Gives whether it has started them all. */
export type Taker = (line: Line) => Promise<boolean>;

/**
 * Carries news of jobs to workers, and of their end to whoever waits. It may lose or repeat either: the database row is
 * the job, and the sweeper and the waiters look there too. Which job runs next is for each worker's lanes to say.
 */
export interface Queue {
  /** Never waits or throws. */
  offer(jobs: readonly JobRef[]): void;
  /** Makes this process a worker, and returns the function that ends that. */
  consume(take: Taker): () => void;
  announceEnd(id: string): void;
  onEnd(listener: (id: string) => void): void;
  isWorking(): Promise<boolean>;
  close(): Promise<void>;
}

import type { PrismaClient } from '../generated/client.ts';

const DEFAULT_QUEUE_LIMIT = 50_000;
const RECOUNT_MS = 1000;

export class BacklogFullError extends Error {
  override readonly name: string = 'BacklogFullError';
}

type Counts = Map<string | null, number>;

/** Limits the renders and checks that each project has waiting, so that none can fill the queue for the others. */
export class Backlog {
  readonly #prisma: PrismaClient;
  readonly #limit: number;
  #counts: Promise<Counts> | undefined;
  #countedAt = 0;

  constructor(prisma: PrismaClient, limit: number = DEFAULT_QUEUE_LIMIT) {
    this.#prisma = prisma;
    this.#limit = limit;
  }

  /** Counting for every job would take time as the square of a burst, so between counts this adds what it admits. */
  async admit(projectId: string | null): Promise<void> {
    if (this.#counts === undefined || performance.now() - this.#countedAt > RECOUNT_MS) {
      this.#countedAt = performance.now();
      this.#counts = this.#count();
    }
    const counts = await this.#counts;
    const waiting = counts.get(projectId) ?? 0;
    if (waiting >= this.#limit) {
      throw new BacklogFullError(
        `The queue is at its limit of ${this.#limit} waiting jobs, which CROSSCHECK_QUEUE_LIMIT sets. Try again later.`,
      );
    }
    counts.set(projectId, waiting + 1);
  }

  async #count(): Promise<Counts> {
    try {
      const where = { status: 'queued' as const, parentId: null };
      const groups = await this.#prisma.job.groupBy({ by: 'projectId', where, _count: true });
      return new Map(groups.map(({ projectId, _count }) => [projectId, _count]));
    } catch (error) {
      this.#counts = undefined;
      throw error;
    }
  }
}

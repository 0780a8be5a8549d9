import { setTimeout as sleep } from 'node:timers/promises';
import { Queue as BullQueue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { JOB_KINDS, type JobKind, type JobRef, LEASE_SECONDS } from '../store/jobs.ts';
import { groupBy } from '../support/group-by.ts';
import type { Queue } from './queue.ts';

const PATIENCE_MS = 2000;

/** BullMQ for the ids, and a Redis channel for the news. */
export class RedisQueue implements Queue {
  readonly #name: string;
  readonly #log: Logger;
  readonly #redis: Redis;
  readonly #lanes = new Map<JobKind, BullQueue>();
  #subscriber: Redis | undefined;

  /** Installations that share a Redis server must differ in `name`, or each would drop the other's ids. */
  constructor(url: string, name: string, log: Logger) {
    this.#name = name;
    this.#log = log;
    this.#redis = new Redis(url, { maxRetriesPerRequest: null });
    // Each lane's queue and worker listen to this one connection.
    this.#redis.setMaxListeners(0);
    this.#logOutages(this.#redis);
    // BullMQ reuses an id only once its job is removed.
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const options = { connection: this.#redis, defaultJobOptions, streams: { events: { maxLen: 100 } } };
    for (const kind of JOB_KINDS)
      this.#lanes.set(kind, new BullQueue(`${name}-${kind}`, options).on('error', this.#logFault));
  }

  offer(jobs: readonly JobRef[]): void {
    // While Redis is away, commands would pile up without bound.
    if (this.#redis.status !== 'ready') return;
    for (const [kind, ofKind] of groupBy(jobs, (job) => job.kind)) {
      const entries = ofKind.map(({ id }) => ({ name: 'job', data: {}, opts: { jobId: id } }));
      this.#lanes.get(kind)?.addBulk(entries).catch(this.#logFault);
    }
  }

  consume(kind: JobKind, handle: (id: string) => Promise<void>, concurrency: number): () => Promise<void> {
    const inHand = new Set<Promise<void>>();
    const worker = new Worker(
      `${this.#name}-${kind}`,
      async ({ id = '' }) => {
        const handled = handle(id);
        inHand.add(handled);
        await handled;
        inHand.delete(handled);
      },
      // A dead worker's id cannot be offered again until BullMQ lets go of it, which should not outlast the lease.
      { connection: this.#redis, concurrency, lockDuration: LEASE_SECONDS * 1000, stalledInterval: 2000 },
    );
    worker.on('error', this.#logFault);
    return async () => {
      // BullMQ waits for ever to close when Redis is away.
      const closed = worker.close().catch(this.#logFault);
      do await Promise.all(inHand);
      while ((await Promise.race([closed, sleep(PATIENCE_MS, 'late', { ref: false })])) === 'late' && inHand.size > 0);
    };
  }

  announceEnd(id: string): void {
    if (this.#redis.status === 'ready') this.#redis.publish(this.#name, id).catch(this.#logFault);
  }

  onEnd(listener: (id: string) => void): void {
    this.#subscriber ??= this.#redis.duplicate().on('error', this.#logFault);
    this.#subscriber.on('message', (_channel, id) => listener(id));
    this.#subscriber.subscribe(this.#name).catch(this.#logFault);
  }

  async isReachable(): Promise<boolean> {
    if (this.#redis.status !== 'ready') return false;
    const answer = await Promise.race([
      this.#redis.ping().catch(this.#logFault),
      sleep(PATIENCE_MS, '', { ref: false }),
    ]);
    return answer === 'PONG';
  }

  async close(): Promise<void> {
    this.#subscriber?.disconnect();
    this.#redis.disconnect();
  }

  readonly #logFault = (error: Error): void => {
    this.#log.debug({ reason: error.message }, 'A Redis command failed');
  };

  /** Once for each outage, not for each attempt to reconnect. Errors are not logged whole: they can hold the password. */
  #logOutages(redis: Redis): void {
    let isAway = false;
    redis.on('error', (error: NodeJS.ErrnoException) => {
      const reason = error.message || error.code;
      if (!isAway) this.#log.error({ reason }, 'Redis is unreachable. Jobs are kept, and run when it is back');
      isAway = true;
    });
    redis.on('ready', () => {
      if (isAway) this.#log.info('Redis is back');
      isAway = false;
    });
  }
}

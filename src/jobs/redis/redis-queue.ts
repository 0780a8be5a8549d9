import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { JobRef, Line } from '../../store/queue/jobs.ts';
import type { Queue, Taker } from '../queue.ts';
import type { RedisAddress, RedisNode } from './address.ts';
import { isClusterNode, RedisLink } from './link.ts';

const PROBE_MS = 1000;
/** One failure may be a dropped idle connection, or a pause of this process. */
const FAILURES_OF_AN_OUTAGE = 2;

/** BullMQ for offers, and Redis channels for other news. It keeps testing its link, and replaces one that fails. */
export class RedisQueue implements Queue {
  readonly #name: string;
  readonly #log: Logger;
  readonly #endListeners: ((id: string) => void)[] = [];
  readonly #firstProbe: Promise<void>;
  #address: RedisAddress;
  /** So that a cluster is found again when the nodes in its address are gone. */
  #discovered: readonly RedisNode[] = [];
  #link: RedisLink | undefined;
  #take: Taker | undefined;
  /** Links that have failed since one last proved lasting. */
  #failures = 0;
  #isWorking = false;
  #isClosed = false;

  /** Installations that share a Redis server must differ in `name`, or each would drop the other's offers. */
  constructor(address: RedisAddress, name: string, log: Logger) {
    this.#address = address;
    this.#name = name;
    this.#log = log;
    this.#firstProbe = new Promise((resolve) => void this.#keepLinked(resolve));
  }

  /** Each line goes to one worker, so that idle workers do not all ask the database. This process's own is the nearest. */
  offer(jobs: readonly JobRef[]): void {
    const oneOfEachLine = new Map(jobs.map((job) => [`${job.kind} ${job.projectId}`, job]));
    for (const job of oneOfEachLine.values()) {
      if (this.#take) void this.#takeOrPassOn({ kind: job.kind, projectId: job.projectId });
      else this.#link?.offer(job);
    }
  }

  consume(take: Taker): () => void {
    this.#take = take;
    this.#link?.consume(this.#takeOrPassOn);
    return () => {
      this.#take = undefined;
    };
  }

  announceEnd(id: string): void {
    this.#link?.announceEnd(id);
  }

  onEnd(listener: (id: string) => void): void {
    this.#endListeners.push(listener);
  }

  async isWorking(): Promise<boolean> {
    await this.#firstProbe;
    return this.#isWorking;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#link?.close();
  }

  /** A worker that cannot start all jobs of a line passes it on to the others. One that is stopping takes nothing. */
  readonly #takeOrPassOn = async (line: Line): Promise<void> => {
    if (!(await this.#take?.(line))) this.#link?.passOn(line);
  };

  async #keepLinked(onProbed: () => void): Promise<void> {
    while (!this.#isClosed) {
      try {
        await this.#useNewLink(onProbed);
      } catch (error) {
        if (!this.#isClosed) this.#noteFailure(error);
      }
      onProbed();
      this.#link?.close();
      this.#link = undefined;
      if (this.#failures >= FAILURES_OF_AN_OUTAGE) await sleep(PROBE_MS);
    }
  }

  /** Ends only when the link fails or is closed. */
  async #useNewLink(onProbed: () => void): Promise<void> {
    if (this.#address.topology === 'single' && (await isClusterNode(this.#address))) {
      this.#address = { ...this.#address, topology: 'cluster' };
    }
    if (this.#isClosed) return;
    const nodes = [...this.#address.nodes, ...this.#discovered];
    const link = new RedisLink({ ...this.#address, nodes }, this.#name, {
      onPassedOn: (line) => void this.#take?.(line),
      onEnd: (id) => {
        for (const listener of this.#endListeners) listener(id);
      },
    });
    this.#link = link;
    if (this.#take) link.consume(this.#takeOrPassOn);
    await link.probe();
    // After an outage one probe is not enough: a worker's error may come a moment later.
    if (this.#failures < FAILURES_OF_AN_OUTAGE) this.#isWorking = true;
    onProbed();
    for (;;) {
      this.#discovered = link.discovered;
      await sleep(PROBE_MS);
      await link.probe();
      if (!this.#isWorking) this.#log.info('The queue on Redis works again');
      [this.#isWorking, this.#failures] = [true, 0];
    }
  }

  /** Logs once for each outage. Errors are not logged whole: they can hold the password. */
  #noteFailure(error: unknown): void {
    if (++this.#failures !== FAILURES_OF_AN_OUTAGE) return;
    this.#isWorking = false;
    const { lastNodeError } = error as { lastNodeError?: Error };
    const { message, code } = (lastNodeError ?? error) as NodeJS.ErrnoException;
    this.#log.error(
      { reason: message || code },
      'The queue on Redis does not work. Until it does, workers find jobs in the database, up to a second late',
    );
  }
}

import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Queue as BullQueue, Worker } from 'bullmq';
import { Cluster, Redis } from 'ioredis';
import type { JobRef, Line } from '../../store/queue/jobs.ts';
import type { RedisAddress, RedisNode } from './address.ts';

export interface Listeners {
  /** A worker that was offered a line has left jobs of it waiting. */
  onPassedOn(line: Line): void;
  onEnd(id: string): void;
}

const PATIENCE_MS = 5000;
/** Handling an offer takes only as long as claiming its jobs. */
const OFFERS_AT_ONCE = 16;
const PROBE = 'probe';

/** One set of connections to Redis. It is of no more use after its first error. */
export class RedisLink {
  readonly #channels: { readonly ends: string; readonly lines: string; readonly probes: string };
  readonly #redis: Redis | Cluster;
  readonly #subscriber: Redis | Cluster;
  readonly #subscribed: Promise<unknown>;
  readonly #offers: BullQueue<Line | null>;
  readonly #heard = new EventEmitter();
  readonly #broken = new AbortController();
  #worker: Worker<Line> | undefined;

  constructor(address: RedisAddress, name: string, listeners: Listeners) {
    this.#channels = { ends: name, lines: `${name}-lines`, probes: `${name}-${randomUUID()}` };
    this.#redis = connect(address).on('error', this.#fail);
    this.#subscriber = connect(address).on('error', this.#fail);
    this.#subscriber.on('message', (channel: string, message: string) => this.#heard.emit(channel, message));
    this.#heard.on(this.#channels.ends, (id: string) => listeners.onEnd(id));
    this.#heard.on(this.#channels.lines, (line: string) => listeners.onPassedOn(JSON.parse(line) as Line));
    this.#subscribed = this.#subscriber.subscribe(...Object.values(this.#channels)).catch(this.#fail);
    // The braces put all keys in one slot of a cluster, as BullMQ's scripts need.
    this.#offers = new BullQueue<Line | null>(`{${name}}`, {
      connection: this.#redis,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    }).on('error', this.#fail);
  }

  offer({ id, kind, projectId }: JobRef): void {
    this.#offers.add('line', { kind, projectId }, { jobId: id }).catch(this.#fail);
  }

  /** Tells every worker. */
  passOn(line: Line): void {
    this.#publish(this.#channels.lines, JSON.stringify(line));
  }

  consume(onOffer: (line: Line) => Promise<void>): void {
    this.#worker = new Worker<Line>(
      this.#offers.name,
      async ({ name, data }) => {
        if (name !== PROBE) await onOffer(data);
      },
      { connection: this.#redis, concurrency: OFFERS_AT_ONCE },
    ).on('error', this.#fail);
  }

  announceEnd(id: string): void {
    this.#publish(this.#channels.ends, id);
  }

  /** Does what real use does, since a server that answers PING may still be read-only, full or forbidden. */
  async probe(): Promise<void> {
    const timer = setTimeout(() => this.#fail(new Error(`No answer within ${PATIENCE_MS / 1000} s`)), PATIENCE_MS);
    const { signal } = this.#broken;
    Promise.all([this.#subscribed, this.#offers.add(PROBE, null, { jobId: PROBE })]).then(
      () => this.#publish(this.#channels.probes, ''),
      this.#fail,
    );
    await once(this.#heard, this.#channels.probes, { signal }).catch(() => {});
    clearTimeout(timer);
    signal.throwIfAborted();
  }

  /** The nodes that a cluster has named. */
  get discovered(): RedisNode[] {
    const nodes = this.#redis instanceof Cluster ? this.#redis.nodes() : [];
    return nodes.map(({ options: { host = '', port = 0 } }) => ({ host, port }));
  }

  /** Waits for nothing, since Redis may be away. */
  close(): void {
    this.#fail(new Error('The link was closed'));
    this.#worker?.close(true).catch(this.#fail);
    this.#offers.close().catch(this.#fail);
    this.#subscriber.disconnect();
    this.#redis.disconnect();
  }

  #publish(channel: string, message: string): void {
    this.#redis.publish(channel, message).catch(this.#fail);
  }

  readonly #fail = (error: unknown): void => this.#broken.abort(error);
}

/** Whether an address that names one server leads to a cluster, as the one address of a managed cluster does. */
export async function isClusterNode({ nodes, options }: RedisAddress): Promise<boolean> {
  const limits = { connectTimeout: PATIENCE_MS, commandTimeout: PATIENCE_MS, retryStrategy: () => null };
  const redis = new Redis({ ...options, ...nodes[0], ...limits });
  // A failure also rejects the command, but only the event says why.
  const failed = once(redis, 'error').then(([error]) => Promise.reject(error as Error));
  try {
    return (await Promise.race([redis.info('cluster'), failed])).includes('cluster_enabled:1');
  } finally {
    redis.disconnect();
  }
}

function connect({ topology, nodes, options }: RedisAddress): Redis | Cluster {
  const common = { ...options, maxRetriesPerRequest: null };
  switch (topology) {
    case 'single':
      return new Redis({ ...common, ...nodes[0] });
    case 'cluster':
      // Certificates are for names, so these must not be turned into addresses first.
      return new Cluster([...nodes], { redisOptions: common, dnsLookup: (host, resolved) => resolved(null, host) });
    case 'sentinel':
      return new Redis({
        ...common,
        sentinels: [...nodes],
        failoverDetector: true,
        sentinelCommandTimeout: 1000,
        enableTLSForSentinelMode: options.tls !== undefined,
        sentinelTLS: options.tls,
      });
  }
}

import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { FunctionTime } from '../sandbox/protocol.ts';
import { JOB_KINDS, type JobKind, measureQueue } from '../store/queue/jobs.ts';
import type { Store } from '../store/store.ts';
import type { Queue } from './queue.ts';

const VERDICTS = ['passed', 'needs-approval', 'failed'];
const buckets = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, 120, 600];

/** Anyone may read these, so every label's values are Crosscheck's own words, and none is a project's. */
export class Metrics {
  readonly #store: Store;
  readonly #queue: Queue;
  readonly #registry = new Registry();
  readonly #databaseUp = this.#gauge('database_up', 'Whether the database answers.');
  readonly #queueUp = this.#gauge('queue_up', 'Whether this process can use the queue.');
  readonly #depth = this.#gauge('queue_depth', 'Jobs that wait for a worker.', 'kind');
  readonly #age = this.#gauge('queue_oldest_age_seconds', 'How long the oldest of them has waited.', 'kind');
  readonly #jobs = this.#histogram('job_duration_seconds', 'Last attempts at jobs that ended.', 'kind', 'status');
  readonly #requests = this.#histogram('http_request_duration_seconds', 'Replies.', 'method', 'route', 'status');
  readonly #verdicts = this.#counter('check_verdicts_total', 'Checks that ended, before any approval.', 'verdict');
  readonly #calls = this.#counter('render_function_calls_total', 'Calls of functions.', 'function');
  readonly #seconds = this.#counter('render_function_seconds_total', 'The time that they took.', 'function');

  constructor(store: Store, queue: Queue) {
    this.#store = store;
    this.#queue = queue;
    collectDefaultMetrics({ register: this.#registry });
    for (const verdict of VERDICTS) this.#verdicts.inc({ verdict }, 0);
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  jobEnded(kind: JobKind, status: 'succeeded' | 'failed', seconds: number, verdict: string | undefined): void {
    this.#jobs.observe({ kind, status }, seconds);
    if (verdict !== undefined) this.#verdicts.inc({ verdict });
  }

  /** `route` is the pattern, not the path that was asked for. */
  replied(method: string, route: string, status: number, seconds: number): void {
    this.#requests.observe({ method, route, status }, seconds);
  }

  functionsRan(times: readonly FunctionTime[]): void {
    for (const { name, calls, seconds } of times) {
      this.#calls.inc({ function: name }, calls);
      this.#seconds.inc({ function: name }, seconds);
    }
  }

  async text(): Promise<string> {
    const lanes = await measureQueue(this.#store).catch(() => undefined);
    this.#databaseUp.set(lanes ? 1 : 0);
    this.#queueUp.set((await this.#queue.isWorking()) ? 1 : 0);
    this.#depth.reset();
    this.#age.reset();
    for (const kind of lanes ? JOB_KINDS : []) {
      const { depth = 0, ageSeconds = 0 } = lanes?.find((lane) => lane.kind === kind) ?? {};
      this.#depth.set({ kind }, depth);
      this.#age.set({ kind }, ageSeconds);
    }
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `crosscheck_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `crosscheck_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #histogram(name: string, help: string, ...labelNames: string[]): Histogram {
    return new Histogram({ name: `crosscheck_${name}`, help, labelNames, buckets, registers: [this.#registry] });
  }
}

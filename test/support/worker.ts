import { pino } from 'pino';
import { LocalQueue } from '../../src/jobs/local-queue.ts';
import { Metrics } from '../../src/jobs/metrics.ts';
import { startWorker } from '../../src/jobs/worker.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';

/** Runs one waiting job of each kind to its end or pause. */
export function runOneRound(store) {
  const queue = new LocalQueue();
  const sandbox = new Sandbox({ size: 1 });
  return startWorker({ store, queue, sandbox, log: pino({ enabled: false }), metrics: new Metrics(store, queue) }, 1)();
}

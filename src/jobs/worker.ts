import { DISK_FULL, hasRoomToRun, isDiskFull } from '../store/disk-space.ts';
import {
  findUnleasedJobs,
  finishJob,
  JOB_KINDS,
  type JobKind,
  LEASE_SECONDS,
  type Lease,
  leaseJob,
  type Outcome,
  renewLease,
} from '../store/jobs.ts';
import { giveUpCheck, runCheck, runSlice } from './check.ts';
import { runDelivery } from './delivery.ts';
import { runRender } from './render.ts';
import { runRetention } from './retention.ts';
import type { Services } from './services.ts';

/** A user's mistake is an outcome. A handler throws only when trying again might help. */
type Handler = (lease: Lease, services: Services) => Promise<Outcome>;

const handlers: Readonly<Record<JobKind, Handler>> = {
  render: runRender,
  check: runCheck,
  slice: runSlice,
  delivery: runDelivery,
  retention: runRetention,
};

const MAX_ATTEMPTS = 5;
const AWAIT_ROOM: Outcome = { pauseSeconds: 10 };
const SWEEP_MS = 1000;
const SWEEP_SIZE = 200;

/** Runs up to `concurrency` jobs of each kind at once, and returns a function that stops once those in hand are done. */
export function startWorker(services: Services, concurrency: number): () => Promise<void> {
  const { queue, log } = services;
  const handle = (id: string): Promise<void> =>
    runJob(id, services).catch((err: unknown) => log.error({ jobId: id, err }, 'Job interrupted; it will run again'));
  const lanes = JOB_KINDS.map((kind) => queue.consume(kind, handle, concurrency));
  const stopSweeping = startSweeper(services);
  return async () => {
    await stopSweeping();
    await Promise.all(lanes.map((stop) => stop()));
  };
}

async function runJob(id: string, services: Services): Promise<void> {
  const { store, queue, metrics } = services;
  if (!hasRoomToRun(store)) return;
  const startedAt = performance.now();
  const lease = await leaseJob(store, id);
  if (!lease) return;
  const log = services.log.child({ jobId: id, attempt: lease.attempt });
  const heartbeat = setInterval(
    () => {
      renewLease(store, lease).catch((err: unknown) => log.warn({ err }, 'Could not renew the lease'));
    },
    (LEASE_SECONDS * 1000) / 4,
  );
  try {
    const outcome = await outcomeOf(lease, { ...services, log });
    const next = await finishJob(store, lease, outcome);
    if (!next) return log.warn('Another worker took the job over');
    queue.offer(next);
    if (outcome.pauseSeconds !== undefined) return;
    queue.announceEnd(id);
    const status = outcome.error === undefined ? 'succeeded' : 'failed';
    metrics.jobEnded(lease.kind, status, (performance.now() - startedAt) / 1000, outcome.verdict);
    log.info({ kind: lease.kind, status }, 'Job ended');
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    // Unlike an interruption, a pause does not bring the job nearer to being given up.
    log.error(DISK_FULL);
    await finishJob(store, lease, AWAIT_ROOM);
  } finally {
    clearInterval(heartbeat);
  }
}

async function outcomeOf(lease: Lease, services: Services): Promise<Outcome> {
  if (lease.attempt - lease.pausedAttempt <= MAX_ATTEMPTS) return handlers[lease.kind](lease, services);
  const error = `The job was interrupted ${MAX_ATTEMPTS} times and is given up. The workers' logs say why.`;
  return lease.kind === 'check' ? giveUpCheck(lease, services, error) : { error };
}

/** Offers again whatever the queue lost or a dead worker left, and jobs whose pause is over. */
function startSweeper({ store, queue, log }: Services): () => Promise<void> {
  let sweeping: Promise<void> | undefined;
  let isFailing = false;
  const sweep = async (): Promise<void> => {
    try {
      if (!hasRoomToRun(store)) throw new Error(DISK_FULL);
      queue.offer(await findUnleasedJobs(store, SWEEP_SIZE));
      isFailing = false;
    } catch (err) {
      if (!isFailing) log.error({ err }, 'Cannot look for jobs');
      isFailing = true;
    }
    sweeping = undefined;
  };
  sweeping = sweep();
  const timer = setInterval(() => {
    sweeping ??= sweep();
  }, SWEEP_MS);
  return async () => {
    clearInterval(timer);
    await sweeping;
  };
}

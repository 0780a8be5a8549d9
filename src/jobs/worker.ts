import { DISK_FULL, hasRoomToRun, isDiskFull } from '../store/database/disk-space.ts';
import {
  findWaitingLines,
  finishJob,
  JOB_KINDS,
  type JobKind,
  LEASE_SECONDS,
  type Lease,
  type Line,
  leaseNextJob,
  type Outcome,
  renewLease,
} from '../store/queue/jobs.ts';
import { giveUpCheck, runCheck, runSlice } from './check.ts';
import { runDelivery } from './forge/delivery.ts';
import { Lane, type Work } from './lane.ts';
import type { Taker } from './queue.ts';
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

/**
 * Runs jobs, and returns a function that stops once those in hand are done. Each kind has a lane of `concurrency` slots,
 * so that a large check holds up neither renders nor small checks.
 */
export function startWorker(services: Services, concurrency: number): () => Promise<void> {
  const lanes = new Map(
    JOB_KINDS.map((kind) => [kind, new Lane(concurrency, (projectId) => claimJob({ kind, projectId }, services))]),
  );
  const take = async ({ kind, projectId }: Line): Promise<boolean> =>
    (await lanes.get(kind)?.offer(projectId)) ?? false;
  const stopTaking = services.queue.consume(take);
  const stopSweeping = startSweeper(services, take);
  return async () => {
    stopTaking();
    await stopSweeping();
    await Promise.all([...lanes.values()].map((lane) => lane.drain()));
  };
}

async function claimJob(line: Line, services: Services): Promise<Work | undefined> {
  const { store, sandbox } = services;
  if (!hasRoomToRun(store)) return undefined;
  const lease = await leaseNextJob(store, line).catch((err: unknown) =>
    services.log.error({ err }, 'Cannot claim a job'),
  );
  if (!lease) return undefined;
  const log = services.log.child({ jobId: lease.id, attempt: lease.attempt });
  return () =>
    runJob(lease, { ...services, log, sandbox: sandbox.for(lease.projectId) }).catch((err: unknown) =>
      log.error({ err }, 'Job interrupted; it will run again'),
    );
}

async function runJob(lease: Lease, services: Services): Promise<void> {
  const { store, queue, metrics, log } = services;
  const startedAt = performance.now();
  const heartbeat = setInterval(
    () => {
      renewLease(store, lease).catch((err: unknown) => log.warn({ err }, 'Could not renew the lease'));
    },
    (LEASE_SECONDS * 1000) / 4,
  );
  try {
    const outcome = await outcomeOf(lease, services);
    const next = await finishJob(store, lease, outcome);
    if (!next) return log.warn('Another worker took the job over');
    queue.offer(next);
    if (outcome.pauseSeconds !== undefined) return;
    queue.announceEnd(lease.id);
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

/** Finds whatever the queue lost or a dead worker left, and jobs whose pause is over. */
function startSweeper({ store, log }: Services, take: Taker): () => Promise<void> {
  let sweeping: Promise<void> | undefined;
  let isFailing = false;
  const sweep = async (): Promise<void> => {
    try {
      if (!hasRoomToRun(store)) throw new Error(DISK_FULL);
      for (const line of await findWaitingLines(store)) void take(line);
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

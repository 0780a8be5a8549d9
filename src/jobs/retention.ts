import type { Lease, Outcome } from '../store/jobs.ts';
import { deleteExpired, retentionDaysOf } from '../store/retention.ts';
import { deleteUnusedBlobs } from '../store/unused-blobs.ts';
import type { Services } from './services.ts';

const NEXT_ROUND: Outcome = { pauseSeconds: 6 * 3600 };

export async function runRetention(
  { id: projectId, attempt, pausedAttempt }: Lease,
  { store, log }: Services,
): Promise<Outcome> {
  const days = await retentionDaysOf(store, projectId);
  if (days === null) return {};
  const wasInterrupted = attempt > pausedAttempt + 1;
  if ((await deleteExpired(store, projectId, days)) || wasInterrupted) {
    // A job that kept throwing would be given up, and nothing would expire any more. A later round finds these blobs.
    await deleteUnusedBlobs(store).then(
      (blobs) => log.info({ blobs }, 'Deleted expired history'),
      (err: unknown) => log.warn({ err }, 'Could not delete unused blobs'),
    );
  }
  return NEXT_ROUND;
}

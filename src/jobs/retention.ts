import { deleteExpiredSessions } from '../store/people/sessions.ts';
import { isDeleted } from '../store/project-deletion.ts';
import type { Lease, Outcome } from '../store/queue/jobs.ts';
import { deleteExpired, retentionDaysOf } from '../store/retention.ts';
import { deleteUnusedBlobs } from '../store/unused-blobs.ts';
import { deleteExpiredUploads, hasUploads } from '../store/uploads.ts';
import { eraseProject } from './erasure.ts';
import type { Services } from './services.ts';

const NEXT_ROUND: Outcome = { pauseSeconds: 6 * 3600 };

export async function runRetention(
  { id: projectId, attempt, pausedAttempt }: Lease,
  services: Services,
): Promise<Outcome> {
  const { store, log } = services;
  if (await isDeleted(store, projectId)) return eraseProject(projectId, services);
  const days = await retentionDaysOf(store, projectId);
  const hasExpired = days !== null && (await deleteExpired(store, projectId, days));
  await deleteExpiredSessions(store);
  const hasExpiredUploads = await deleteExpiredUploads(store, projectId);
  const wasInterrupted = attempt > pausedAttempt + 1;
  if (hasExpired || hasExpiredUploads || wasInterrupted) {
    try {
      log.info({ blobs: await deleteUnusedBlobs(store) }, 'Deleted expired history and uploads');
    } catch (err) {
      // A job that kept throwing would be given up, and nothing would expire any more. A later round finds these blobs.
      log.warn({ err }, 'Could not delete unused blobs');
    }
  }
  return days !== null || (await hasUploads(store, projectId)) ? NEXT_ROUND : {};
}

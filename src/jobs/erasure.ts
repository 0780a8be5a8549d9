import { cancelWaitingJobs, deleteContents, dropProject } from '../store/project-deletion.ts';
import type { Outcome } from '../store/queue/jobs.ts';
import { deleteUnusedBlobs } from '../store/unused-blobs.ts';
import type { Services } from './services.ts';

const AWAIT_WORKERS: Outcome = { pauseSeconds: 1 };
const TRY_AGAIN: Outcome = { pauseSeconds: 60 };

/** The last round of a deleted project's retention job. */
export async function eraseProject(projectId: string, { store, log }: Services): Promise<Outcome> {
  try {
    if (await cancelWaitingJobs(store, projectId)) return AWAIT_WORKERS;
    await deleteContents(store, projectId);
    log.info({ blobs: await deleteUnusedBlobs(store) }, 'Erased a deleted project');
    return { write: (transaction) => dropProject(transaction, projectId) };
  } catch (err) {
    // A job that kept throwing would be given up, and the history would stay. A backup can hold its locks for long.
    log.warn({ err }, 'Could not erase a deleted project yet');
    return TRY_AGAIN;
  }
}

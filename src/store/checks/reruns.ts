import { addDelivery } from '../deliveries.ts';
import { hasEnded, type JobRef } from '../queue/jobs.ts';
import { findSubmitted, submitJob } from '../queue/submissions.ts';
import { holdLatestSnapshots } from '../snapshots.ts';
import type { Store } from '../store.ts';
import type { StoredCheck, SubmittedCheck } from './checks.ts';

const NO_RESULT = { casesTotal: null, casesDone: 0, verdict: null, summary: null, reportBlob: null };
const NO_SNAPSHOT = { snapshotBlob: null, snapshotTakenAt: null };
const NOT_FETCHED = { headBlob: null, baseBlob: null, mergedBlob: null, notesBlob: null, baseCommit: null };

/** Starts a new check of the same files, with today's snapshots. A forge's event is fetched anew, for today's base. */
export async function rerunCheck(
  store: Store,
  check: StoredCheck,
  idempotencyKey: string | undefined,
): Promise<SubmittedCheck | { readonly obstacle: string }> {
  const repeated = idempotencyKey && (await findSubmitted(store, idempotencyKey));
  if (repeated) return { id: repeated, isNew: false, jobs: [] };
  const obstacle = await obstacleTo(store, check);
  if (obstacle !== undefined) return { obstacle };

  const { job: _job, project: _project, ...original } = check;
  const { projectId, fromFork, eventBlob } = original;
  const jobs: JobRef[] = [];
  const submitted = await submitJob(store, {
    kind: 'check',
    projectId,
    idempotencyKey,
    blobs: store.blobs.batch(projectId),
    async write(transaction, id) {
      // Retention cannot delete the original, and with it the blobs, until the copy refers to them.
      const held = await transaction.$queryRaw<
        unknown[]
      >`SELECT id FROM "Check" WHERE id = ${original.id}::uuid FOR KEY SHARE`;
      if (held.length === 0) throw new Error(`check ${original.id} has just expired`);
      const snapshots = fromFork ? undefined : await holdLatestSnapshots(store, transaction, projectId);
      const data = { ...original, id, ...NO_RESULT, ...(snapshots ?? NO_SNAPSHOT), ...(eventBlob && NOT_FETCHED) };
      await transaction.check.createMany({ data });
      if (eventBlob !== null) jobs.push(await addDelivery(transaction, { id, projectId }));
      jobs.push({ id, kind: 'check', projectId });
    },
  });
  return { ...submitted, jobs };
}

async function obstacleTo({ prisma }: Store, check: StoredCheck): Promise<string | undefined> {
  const { id, job, projectId, trigger, pullRequest, branch, isOvertaken } = check;
  if (trigger === 'comparison') return 'A comparison is run once for a pair of checks.';
  if (!hasEnded(job.status)) return `Check ${id} is still ${job.status}.`;
  if (pullRequest === null && branch === null) return undefined;
  // An older change that ran again would take the newest one's place in the forge's comment and in the timeline.
  const line = pullRequest === null ? { pullRequest, branch } : { pullRequest };
  const where = { projectId, trigger, ...line, isOvertaken: false, id: isOvertaken ? undefined : { gt: id } };
  const newest = await prisma.check.findFirst({ where, orderBy: { id: 'desc' }, select: { id: true } });
  const place = pullRequest === null ? 'branch' : 'pull request';
  return newest ? `Only the newest check of a ${place} can be run again, and that is ${newest.id}.` : undefined;
}

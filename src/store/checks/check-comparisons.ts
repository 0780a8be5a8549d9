import { findSubmitted } from '../queue/submissions.ts';
import type { Store } from '../store.ts';
import { readOwnFiles, type StoredCheck, type SubmittedCheck, submitCheck } from './checks.ts';

/** Starts a check of the head's files against the base's, unless there is one. Both must have been fetched. */
export async function compareChecks(store: Store, base: StoredCheck, head: StoredCheck): Promise<SubmittedCheck> {
  // Not the key of 0.1.0, whose comparisons took a live XR for the base of one that was added.
  const key = `comparison of files ${base.id} ${head.id}`;
  const id = await findSubmitted(store, key);
  if (id !== undefined) return { id, isNew: false, jobs: [] };

  const [after, before] = [await readOwnFiles(store, head), await readOwnFiles(store, base)];
  if (!after || !before) throw new Error(`the files of check ${base.id} or ${head.id} have not been fetched`);
  const check = {
    projectId: head.projectId,
    trigger: 'comparison',
    commit: head.commit ?? undefined,
    baseCommit: base.commit ?? undefined,
    fromFork: head.fromFork || base.fromFork,
    source: { head: after.files, base: before.files, notes: { head: after.notes, base: before.notes, isPast: true } },
  } as const;
  const submitted = await submitCheck(store, check, key);
  if (!submitted) throw new Error(`checks ${base.id} and ${head.id} were compared with other files`);
  return submitted;
}

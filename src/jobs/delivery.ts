import { connectForge } from '../forges/connect.ts';
import { ForgeError } from '../forges/errors.ts';
import type { Forge } from '../forges/forge.ts';
import { forgeChecksOfCommit, getCheck, newestCheckOfPullRequest, type StoredCheck } from '../store/checks.ts';
import {
  countFailure,
  findForgeNote,
  getDelivery,
  holdForge,
  releaseForge,
  saveForgeNote,
  wakeNextDelivery,
} from '../store/deliveries.ts';
import { hasEnded, type Lease, type Outcome } from '../store/jobs.ts';
import { findRepository } from '../store/projects.ts';
import { commentOn, decidingCheck, statusOf } from './forge-reports.ts';
import type { Services } from './services.ts';

/** With the waits below, a forge may be away for about a day. */
const MAX_FAILURES = 35;
const LONGEST_WAIT_SECONDS = 3600;

/** A delivery carries no result. It sends what is true when it runs, so a late one does no harm. */
export async function runDelivery({ id }: Lease, services: Services): Promise<Outcome> {
  const { store } = services;
  const { failures, job } = await getDelivery(store, id);
  const check = await getCheck(store, job.parentId ?? '');
  const repository = await findRepository(store, check.projectId);
  if (repository === undefined) return { error: 'The project no longer has a repository.' };
  const pauseSeconds = await holdForge(store, check.projectId, id);
  if (pauseSeconds !== undefined) return { pauseSeconds };

  const forge = connectForge(repository, { name: repository.statusName });
  let refusal: ForgeError | undefined;
  for (const send of [sendStatus, sendComment]) {
    try {
      await send(forge, check, services);
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      // A token that may not set a status may still comment.
      refusal = error;
      if (error.retryable) break;
    }
  }
  if (refusal === undefined) {
    return {
      async write(transaction) {
        await releaseForge(transaction, id);
        return wakeNextDelivery(transaction, check.projectId);
      },
    };
  }
  services.log.warn({ reason: refusal.message }, 'The forge did not take a report');
  return afterRefusal(id, refusal, failures + 1);
}

function afterRefusal(id: string, { message, retryable, retryAfterMs = 0 }: ForgeError, failures: number): Outcome {
  const quietSeconds = retryAfterMs / 1000;
  const backOff = Math.min(2 ** (failures - 1), LONGEST_WAIT_SECONDS);
  return {
    ...(retryable && failures < MAX_FAILURES ? { pauseSeconds: Math.max(quietSeconds, backOff) } : { error: message }),
    async write(transaction) {
      await countFailure(transaction, id, message);
      await releaseForge(transaction, id, quietSeconds);
    },
  };
}

async function sendStatus(forge: Forge, trigger: StoredCheck, services: Services): Promise<void> {
  const checks = await forgeChecksOfCommit(services.store, trigger);
  const status = statusOf(decidingCheck(checks) ?? trigger, services);
  const places = new Map(checks.map((check) => [forge.hasStatusPerBranch ? ` on ${check.branch}` : '', check]));
  for (const [place, { commit, branch, pullRequest, fromFork }] of places) {
    const subject = {
      commit: commit ?? '',
      branch: branch ?? undefined,
      pullRequest: pullRequest ?? undefined,
      fromFork,
    };
    await sendIfNew(services, trigger, `commit ${commit}${place}`, status, async () => {
      await forge.setStatus(subject, status);
      return null;
    });
  }
}

async function sendComment(forge: Forge, trigger: StoredCheck, services: Services): Promise<void> {
  const { pullRequest } = trigger;
  if (pullRequest === null) return;
  const check = await newestCheckOfPullRequest(services.store, trigger);
  if (check === null || !hasEnded(check.job.status)) return;
  const body = await commentOn(check, services, forge.commentLimit);
  await sendIfNew(services, check, `pull-request ${pullRequest}`, body, (rememberedId) =>
    forge.keepComment({ pullRequest, body, rememberedId }),
  );
}

/** `send` takes and gives the id of the comment, if it is one. */
async function sendIfNew(
  { store }: Services,
  { projectId }: StoredCheck,
  subject: string,
  content: unknown,
  send: (commentId: string | undefined) => Promise<string | null>,
): Promise<void> {
  const digest = store.cipher.hash(JSON.stringify(content));
  const note = await findForgeNote(store, projectId, subject);
  if (note?.digest === digest) return;
  // If the answer is lost, the forge may hold either version.
  if (note) await saveForgeNote(store, { projectId, subject, digest: '', commentId: note.commentId });
  await saveForgeNote(store, { projectId, subject, digest, commentId: await send(note?.commentId ?? undefined) });
}

import { connectForge } from '../../forges/connect.ts';
import { ForgeError } from '../../forges/errors.ts';
import type { Forge, StatusSubject } from '../../forges/forge.ts';
import { showingAfter } from '../../forges/showing.ts';
import { checksAhead, checksBehind } from '../../store/approvals/merge-queues.ts';
import {
  forgeChecksOfCommit,
  getCheck,
  newestCheckOfPullRequest,
  type StoredCheck,
} from '../../store/checks/checks.ts';
import {
  commandOf,
  countFailure,
  findForgeNote,
  forgetCommand,
  getDelivery,
  holdForge,
  type Note,
  pullRequestSubject,
  releaseForge,
  type StoredDelivery,
  saveForgeNote,
  wakeNextDelivery,
} from '../../store/deliveries.ts';
import { findRepository } from '../../store/projects.ts';
import { hasEnded, type Lease, type Outcome } from '../../store/queue/jobs.ts';
import type { Services } from '../services.ts';
import { answerCommand } from './comment-commands.ts';
import { commentOn, decidingCheck, statusInQueue } from './reports.ts';

/** With the waits below, a forge may be away for about a day. */
const MAX_FAILURES = 35;
const LONGEST_WAIT_SECONDS = 3600;

/** A delivery carries no result. It sends what is true when it runs, so a late one does no harm. */
export async function runDelivery({ id }: Lease, services: Services): Promise<Outcome> {
  const { store } = services;
  const delivery = await getDelivery(store, id);
  const { failures, job } = delivery;
  const projectId = job.projectId ?? '';
  const repository = await findRepository(store, projectId);
  if (repository === undefined) return { error: 'The project no longer has a repository.' };
  const pauseSeconds = await holdForge(store, projectId, id);
  if (pauseSeconds !== undefined) return { pauseSeconds };

  const forge = connectForge(repository, { name: repository.statusName });
  let refusal: ForgeError | undefined;
  for (const send of await errandsOf(delivery, forge, services)) {
    try {
      await send();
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
        return wakeNextDelivery(transaction, projectId);
      },
    };
  }
  services.log.warn({ reason: refusal.message }, 'The forge did not take a report');
  return afterRefusal(id, refusal, failures + 1);
}

async function errandsOf(delivery: StoredDelivery, forge: Forge, services: Services): Promise<(() => Promise<void>)[]> {
  const { store } = services;
  const { projectId, parentId } = delivery.job;
  const errands: (() => Promise<void>)[] = [];
  const command = commandOf(store, delivery);
  if (command) {
    errands.push(async () => {
      await answerCommand(forge, projectId ?? '', command, services);
      await forgetCommand(store, delivery.id);
    });
  }
  // A comment can come on a pull request that has no check.
  if (parentId !== null) {
    const check = await getCheck(store, parentId);
    errands.push(
      () => sendStatuses(forge, check, services),
      () => sendComment(forge, check, services),
    );
  }
  return errands;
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

async function sendStatuses(forge: Forge, trigger: StoredCheck, services: Services): Promise<void> {
  for (const check of [trigger, ...(await checksBehind(services.store, trigger))])
    await sendStatus(forge, check, services);
}

async function sendStatus(forge: Forge, trigger: StoredCheck, services: Services): Promise<void> {
  const checks = await forgeChecksOfCommit(services.store, trigger);
  const deciding = decidingCheck(checks) ?? trigger;
  const status = statusInQueue(deciding, await checksAhead(services.store, deciding), services);
  const places = new Map<string, StatusSubject>();
  const lines = new Map(checks.map((check) => [`${check.pullRequest} ${check.branch}`, check]));
  for (const { commit, branch, pullRequest, fromFork } of lines.values()) {
    const subject = {
      commit: commit ?? '',
      branch: branch ?? undefined,
      pullRequest: pullRequest ?? undefined,
      fromFork,
    };
    for (const [name, place] of await forge.placesOfStatus(subject, status)) places.set(name, place);
  }
  for (const [name, place] of places) {
    await sendIfNew(services, trigger, name, status, async () => {
      await forge.setStatus(place, status);
      return { commentId: null };
    });
  }
}

async function sendComment(forge: Forge, trigger: StoredCheck, services: Services): Promise<void> {
  const { pullRequest } = trigger;
  if (pullRequest === null) return;
  const check = await newestCheckOfPullRequest(services.store, trigger);
  if (check === null || !hasEnded(check.job.status)) return;
  const subject = pullRequestSubject(pullRequest);
  const note = await findForgeNote(services.store, check.projectId, subject);
  const { body, shown } = await commentOn(check, services, forge.commentLimit, note?.showing);
  await sendIfNew(services, check, subject, { body, shown }, async () => {
    const comment = await forge.keepComment({ pullRequest, body, rememberedId: note?.commentId ?? undefined });
    return { commentId: comment.id, showing: showingAfter(note?.showing, shown, comment) };
  });
}

async function sendIfNew(
  { store }: Services,
  { projectId }: StoredCheck,
  subject: string,
  content: unknown,
  send: () => Promise<Pick<Note, 'commentId' | 'showing'>>,
): Promise<void> {
  const digest = store.cipher.hash(JSON.stringify(content));
  const note = await findForgeNote(store, projectId, subject);
  if (note?.digest === digest) return;
  // If the answer is lost, the forge may hold either version.
  if (note) await saveForgeNote(store, { ...note, digest: '' });
  await saveForgeNote(store, { projectId, subject, digest, ...(await send()) });
}

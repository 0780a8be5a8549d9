import { APPROVE } from '../../forges/commands.ts';
import { ForgeError } from '../../forges/errors.ts';
import type { Command, CommandEvent, Forge } from '../../forges/forge.ts';
import { type Showing, type Sight, STALE_PAGE_MINUTES, sightOf } from '../../forges/showing.ts';
import { code, prose } from '../../reports/check-markdown-text.ts';
import { approve, gatesOf } from '../../store/approvals/approvals.ts';
import { findCheck, newestCheckOfPullRequest, type StoredCheck } from '../../store/checks/checks.ts';
import { findForgeNote, pullRequestSubject, saveForgeNote } from '../../store/deliveries.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted } from '../../support/text.ts';
import type { Services } from '../services.ts';
import { commandNaming, otherWayToApprove } from './reports.ts';
import { selfApprovalRefusal } from './self-approval.ts';

type Approval = Extract<Command, { kind: 'approve' }>;

/** Its message tells the commenter why nothing was approved. */
class Refusal extends Error {}

const NO_COMMAND: Readonly<Record<Exclude<Command['kind'], 'approve'>, string>> = {
  edited: `An edited comment does not count. Write a new one that starts with ${code(APPROVE)}.`,
  misplaced: `A command counts only at the very start of a comment, as plain text: ${code(APPROVE)}.`,
  unknown: `The only command is ${code(`${APPROVE} [FINGERPRINT…] [reason]`)}.`,
};

/** Obeys a comment, and replies unless all went as its writer expects. The caller must hold the forge. */
export async function answerCommand(
  forge: Forge,
  projectId: string,
  event: CommandEvent,
  services: Services,
): Promise<void> {
  const answer = await obey(forge, projectId, event, services).catch((error: unknown) => {
    if (error instanceof Refusal) return `nothing was approved. ${error.message}`;
    if (error instanceof ForgeError && !error.retryable) return `nothing was approved. ${prose(error.message, 600)}`;
    throw error;
  });
  const { login } = event.author;
  if (answer) await forge.reply(event.pullRequest, `${/^[\w.-]+$/.test(login) ? `@${login}` : code(login)}, ${answer}`);
}

async function obey(
  forge: Forge,
  projectId: string,
  event: CommandEvent,
  services: Services,
): Promise<string | undefined> {
  const { command, author } = event;
  if (command.kind !== 'approve') throw new Refusal(NO_COMMAND[command.kind]);
  const writer = await forge.findWriter(author.login);
  if (writer?.id !== author.id || writer.isBot)
    throw new Refusal('Only a person who may write to the repository can approve.');

  const { showing, check } = await requireReport(forge, projectId, event, services);
  if (check.verdict === 'failed' || check.verdict === null)
    throw new Refusal('A failed check cannot be approved. Mend the failure first.');
  const ownChange = await selfApprovalRefusal(services.store, check, writer);
  if (ownChange !== undefined) throw new Refusal(ownChange);
  const remarks = [await approveSeen(check, showing, event, command, services), await remarkOnNewer(check, services)];
  return remarks.filter(Boolean).join(' ') || undefined;
}

/** The report as Crosscheck last wrote it, if that is what the pull request has, and had before the comment. */
async function requireReport(
  forge: Forge,
  projectId: string,
  { pullRequest, commentId }: CommandEvent,
  { store }: Services,
): Promise<{ showing: Showing; check: StoredCheck }> {
  const note = await findForgeNote(store, projectId, pullRequestSubject(pullRequest));
  const showing = note?.showing;
  const check = showing && (await findCheck(store, showing.checkId));
  // Ids rise, and tell the order of two comments from the same second.
  if (!note?.commentId || !showing || !check || Number(note.commentId) > Number(commentId)) {
    throw new Refusal(
      'There was no report to approve when you wrote. Read it once it is here, and comment again. If none comes, push a commit or reopen the pull request.',
    );
  }
  // On most forges, whoever may write to the repository may also edit the report.
  if ((await forge.findComment(pullRequest, note.commentId))?.version !== showing.version) {
    await saveForgeNote(store, { ...note, digest: '', showing: { ...showing, groups: {} } });
    throw new Refusal(
      'The report was edited or deleted, so it is being written again. Read it, and comment as it says.',
    );
  }
  return { showing, check };
}

async function approveSeen(
  check: StoredCheck,
  showing: Showing,
  event: CommandEvent,
  { fingerprints: named, reason }: Approval,
  services: Services,
): Promise<string | undefined> {
  const gates = await gatesOf(services.store, check.id);
  const stranger = named.find((fingerprint) => !gates.has(fingerprint));
  if (stranger !== undefined)
    throw new Refusal(
      `No group that needs approval has the fingerprint ${code(stranger)}. The report may have changed.`,
    );
  if (gates.size === 0) throw new Refusal('The report has nothing that needs approval.');

  const isNamed = named.length > 0;
  const sight = (fingerprint: string): Sight => sightOf(showing, fingerprint, event, isNamed);
  const wanted = isNamed ? named : [...gates.keys()];
  const seen = wanted.filter((fingerprint) => sight(fingerprint) === 'seen');
  const unseen = wanted.filter((fingerprint) => sight(fingerprint) !== 'seen' && !gates.get(fingerprint)?.isApproved);
  const why = [...groupBy(unseen, sight)].map(([kind, groups]) => whyUnseen(kind, groups, check, services)).join(' ');
  if (seen.length === 0) throw new Refusal(why || 'Everything in the report is approved already.');

  services.queue.offer(
    await approve(services.store, check, { fingerprints: seen, reason, approver: event.author.login }),
  );
  return why ? `you approved ${counted(seen.length, 'group')}, but not the rest. ${why}` : undefined;
}

function whyUnseen(sight: Sight, fingerprints: readonly string[], check: StoredCheck, services: Services): string {
  const groups = counted(fingerprints.length, 'group');
  if (sight === 'cut')
    return `The report has no room for the details of ${groups}. To approve those, ${otherWayToApprove(check, services)}.`;
  const command = commandNaming(fingerprints);
  const again = `Reload the page, read the report, and comment ${code(command)}${command === APPROVE ? ` once it has been the same for ${STALE_PAGE_MINUTES} minutes` : ''}.`;
  return sight === 'later'
    ? `The report gained ${groups} after you wrote. ${again}`
    : `The report gained ${groups} shortly before you wrote, which your page may not have shown. ${again}`;
}

async function remarkOnNewer(check: StoredCheck, { store }: Services): Promise<string | undefined> {
  const newest = await newestCheckOfPullRequest(store, check);
  if (newest === null || newest.commit === check.commit) return undefined;
  const [approved, newer] = [check, newest].map(({ commit }) => code(commit?.slice(0, 12) ?? ''));
  return `${approved} is the commit that you saw, and ${newer} has come since. Your approval holds for it only where its changes are the same.`;
}

/*
 * The forge's events say where a check stands. An upload only claims it, and every CI job of a project may hold the same
 * token. So an approval takes the word of one source alone, and of that only as far as the files bear it out.
 */
import { groupBy } from '../../support/group-by.ts';
import type { Transaction } from '../database/database.ts';
import type { Approval, Check } from '../generated/client.ts';
import { FORGE, holdsFor, sourceOf } from './scope.ts';

/** An approval that `follows` a check narrows to it, and may be spent there. One that a check `shares` stays as it is. */
export type Use = 'follows' | 'shares';

const MERGE_QUEUE = /^gh-readonly-queue\//;

/** By id, those of the approvals that hold for a check. */
export async function usesOf(
  transaction: Transaction,
  approvals: readonly Approval[],
  check: Check,
  now: Date,
): Promise<Map<string, Use>> {
  const source = sourceOf(check);
  const isTakenAtItsWord = ({ checkId, follows }: Approval): boolean =>
    checkId === check.id || follows === null || (follows === FORGE && source === FORGE);
  const doubted = approvals.filter((approval) => !isTakenAtItsWord(approval));
  const trailOf = await trailsOf(transaction, doubted);
  const rerunAfter = doubted.length > 0 ? await lastOtherFilesOnDefaultBranch(transaction, check) : undefined;

  const useOf = (approval: Approval): Use | undefined => {
    if (approval.checkId === check.id) return 'follows';
    if (isTakenAtItsWord(approval)) return holdsFor(approval, check, now) ? 'follows' : undefined;
    const trail = trailOf(approval);
    const isOwn = approval.follows === source;
    if (isOwn && isBorneOut(approval, trail, check, now)) return 'follows';
    const isRepeat = (earlier: Check): boolean =>
      check.commit !== null || (isOwn && rerunAfter !== undefined && earlier.id > rerunAfter);
    if (!trail.some((earlier) => isCopy(earlier, check) && isRepeat(earlier))) return undefined;
    if (source !== FORGE) return 'shares';
    return holdsFor(approval, check, now) ? 'follows' : undefined;
  };
  return new Map(
    approvals.flatMap((approval) => {
      const use = useOf(approval);
      return use ? [[approval.id, use]] : [];
    }),
  );
}

/** For an upload by the sender whose check was approved. `trail` is the checks that the approval has held for. */
function isBorneOut(approval: Approval, trail: readonly Check[], check: Check, now: Date): boolean {
  const isKnownCommit = check.commit !== null && trail.some((earlier) => hasSameFiles(earlier, check));
  if (!holdsFor(approval, isKnownCommit ? check : { ...check, commit: null }, now)) return false;
  if (isKnownCommit || trail.some((earlier) => isOnSameBranch(earlier, check))) return true;
  // Commit and branch are both new, so only the changed lines can show that this is the approved change being merged.
  const isMerge = check.onDefaultBranch || MERGE_QUEUE.test(check.branch ?? '');
  return (
    isMerge && check.changeDigest !== null && trail.some(({ changeDigest }) => changeDigest === check.changeDigest)
  );
}

function hasSameFiles(one: Check, other: Check): boolean {
  return (
    one.commit === other.commit &&
    one.fromFork === other.fromFork &&
    one.filesDigest !== null &&
    one.filesDigest === other.filesDigest
  );
}

function isOnSameBranch(one: Check, other: Check): boolean {
  return (
    one.branch === other.branch && one.fromFork === other.fromFork && one.onDefaultBranch === other.onDefaultBranch
  );
}

/** A push and a pull request of one commit are copies of each other. */
function isCopy(one: Check, other: Check): boolean {
  const areRivals = one.pullRequest !== null && other.pullRequest !== null && one.pullRequest !== other.pullRequest;
  return hasSameFiles(one, other) && isOnSameBranch(one, other) && !areRivals;
}

/**
 * With no commit, a job that is run again looks like a change that is made again, but for what came between them. Gives
 * the id of the last such check, which is empty if there is none, and undefined if the question does not arise.
 */
async function lastOtherFilesOnDefaultBranch(transaction: Transaction, check: Check): Promise<string | undefined> {
  const { id, projectId, senderId, commit, onDefaultBranch, headBlob } = check;
  if (commit !== null || !onDefaultBranch) return undefined;
  const last = await transaction.check.findFirst({
    where: { projectId, senderId, onDefaultBranch, headBlob: { not: headBlob }, id: { lt: id } },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  return last?.id ?? '';
}

/** The checks that each approval has held for, with the one on which it is being given. */
async function trailsOf(
  transaction: Transaction,
  approvals: readonly Approval[],
): Promise<(approval: Approval) => Check[]> {
  if (approvals.length === 0) return () => [];
  const gates = await transaction.gate.findMany({ where: { approvalId: { in: approvals.map(({ id }) => id) } } });
  const ids = new Set([...gates, ...approvals].map(({ checkId }) => checkId));
  const checks = await transaction.check.findMany({ where: { id: { in: [...ids] } } });
  const [checkOf, gatesOf] = [new Map(checks.map((one) => [one.id, one])), groupBy(gates, (gate) => gate.approvalId)];
  return (approval) =>
    [approval, ...(gatesOf.get(approval.id) ?? [])].flatMap(({ checkId }) => checkOf.get(checkId) ?? []);
}

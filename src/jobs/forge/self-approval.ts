import { connectForge } from '../../forges/connect.ts';
import type { Account } from '../../forges/forge.ts';
import { authorsOfChange } from '../../store/approvals/authors.ts';
import type { StoredCheck } from '../../store/checks/checks.ts';
import { findRepository } from '../../store/projects.ts';
import type { Store } from '../../store/store.ts';

const RULE = "This project forbids approving one's own change";

/**
 * Why a project's `forbidSelfApproval` keeps someone from approving a check, if it does. A name that is merely not the
 * author's proves nothing, so the approver must be a known account, and so must the authors.
 *
 * @param approver An account that may write, or a name to ask the forge about. Asking throws `ForgeError`.
 */
export async function selfApprovalRefusal(
  store: Store,
  check: StoredCheck,
  approver: Account | string,
): Promise<string | undefined> {
  if (!check.project.forbidSelfApproval) return undefined;
  const [authors, repository] = [await authorsOfChange(store, check), await findRepository(store, check.projectId)];
  if (authors.size === 0 || repository === undefined) {
    return `${RULE}, and no webhook has said who made this one. Push to its pull request, or reopen that.`;
  }
  const account = typeof approver === 'string' ? await connectForge(repository).findWriter(approver) : approver;
  if (account === undefined || account.isBot) {
    return `${RULE}, and your name here is not that of a person who may write to the repository. Approve with a comment on the pull request.`;
  }
  return authors.has(account.id) ? `${RULE}, and you opened or pushed this one. Ask someone else.` : undefined;
}

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { post } from '../api/client.ts';
import { useRights } from '../api/rights.ts';
import type { Approval, Check } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { TextField } from '../ui/form.tsx';
import { Moment } from '../ui/moment.tsx';
import { visible } from '../ui/words.ts';

export function WithdrawButton({ check, approval: { id, approver } }: { check: Check; approval: Approval }): ReactNode {
  const client = useQueryClient();
  const withdrawal = useMutation({
    mutationFn: (reason: string) =>
      post(`/checks/${check.id}/withdrawals?view=summary`, { approvals: [id], reason: reason || undefined }),
    // Other checks may have relied on it too.
    onSuccess: () =>
      client.invalidateQueries({
        predicate: ({ queryKey: [route] }) => /^\/(?:checks\/[^/]+$|projects\/)/.test(String(route)),
      }),
  });
  if (!useRights(check.project)?.mayApprove) return null;
  return (
    <DialogButton
      label="Withdraw"
      look="link withdraw"
      title={`Withdraw the approval of ${visible(approver)}`}
      deed="Withdraw"
      isDangerous
      progress={withdrawal}
      onSubmit={(entered) => withdrawal.mutateAsync(entered('reason'))}
    >
      <p>
        Every check that relies on it is held again, unless someone else has approved too. Nothing that is merged is
        undone.
      </p>
      <TextField label="Reason (optional)" name="reason" maxLength={2000} spellCheck />
    </DialogButton>
  );
}

/** Says who withdrew each of these approvals. */
export function WithdrawalNotes({ approvals = [] }: { approvals: readonly Approval[] | undefined }): ReactNode {
  return approvals.map(
    ({ id, approver, withdrawn }) =>
      withdrawn && (
        <p key={id} className="approval muted">
          <UserX />
          <span>
            The approval of {visible(approver)} was withdrawn by <strong>{visible(withdrawn.by)}</strong>,{' '}
            <Moment time={withdrawn.at} />
            {withdrawn.reason && (
              <>
                : <q>{visible(withdrawn.reason)}</q>
              </>
            )}
          </span>
        </p>
      ),
  );
}

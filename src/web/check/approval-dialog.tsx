import { type ReactNode, useId, useRef, useState } from 'react';
import { useApproval } from '../api/checks.ts';
import type { Group } from '../api/types.ts';
import { Modal } from '../ui/modal.tsx';
import { Paged } from '../ui/paged.tsx';
import { Callout } from '../ui/states.tsx';
import { counted, visible } from '../ui/words.ts';

interface ApprovalDialogProps {
  checkId: string;
  groups: readonly Group[];
  approver: string;
  onClose: () => void;
}

export function ApprovalDialog({ checkId, groups, approver, onClose }: ApprovalDialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [reason, setReason] = useState('');
  const approval = useApproval(checkId);

  return (
    <Modal ref={dialog} titleId={titleId} isBusy={approval.isPending} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (approval.isPending) return;
          const fingerprints = groups.map(({ fingerprint }) => fingerprint);
          approval.mutate(
            { fingerprints, reason: reason.trim() || undefined },
            { onSuccess: () => dialog.current?.close() },
          );
        }}
      >
        <div className="stack-tight">
          <h2 id={titleId}>Approve {counted(groups.length, 'change')}</h2>
          <Paged items={groups} size={6} step={100} noun="change">
            {({ fingerprint, summary, destructive }) => (
              <Callout key={fingerprint} tone={destructive ? 'warn' : 'plain'}>
                {visible(summary)}
              </Callout>
            )}
          </Paged>
        </div>
        <label className="field">
          Reason (optional)
          <input
            className="input"
            maxLength={2000}
            readOnly={approval.isPending}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </label>
        <p className="muted small">
          This is recorded in the name of <strong>{approver}</strong>. It lapses if the change, or the XRs that it
          touches, differ in a later commit.
        </p>
        {approval.error && <Callout tone="bad">{approval.error.message}</Callout>}
        <div className="row">
          <button
            type="button"
            className="button pushed"
            disabled={approval.isPending}
            onClick={() => dialog.current?.close()}
          >
            Cancel
          </button>
          {/* A disabled button would drop the focus, and with it the keys, out of the dialog. */}
          <button type="submit" className="button primary" aria-disabled={approval.isPending}>
            {approval.isPending ? 'Approving…' : 'Approve'}
          </button>
        </div>
      </form>
    </Modal>
  );
}

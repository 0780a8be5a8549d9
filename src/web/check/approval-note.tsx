import { UserCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../api/types.ts';
import { Moment } from '../ui/moment.tsx';
import { visible } from '../ui/words.ts';

interface ApprovalNoteProps {
  approval: Approval;
  /** What was approved, where the note stands beside several changes. */
  subject?: string;
  action?: ReactNode;
}

export function ApprovalNote({
  approval: { approver, reason, createdAt },
  subject,
  action,
}: ApprovalNoteProps): ReactNode {
  return (
    <div className="approval">
      <UserCheck className="toned tone-good" />
      <span>
        Approved by <strong>{approver}</strong>
        {subject && ` for ${visible(subject)}`}, <Moment time={createdAt} />
        {reason && (
          <>
            : <q>{reason}</q>
          </>
        )}
      </span>
      {action}
    </div>
  );
}

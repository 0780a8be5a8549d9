import { Check as Tick } from 'lucide-react';
import { createContext, type ReactNode, useContext, useState } from 'react';
import { useMe } from '../api/lasting.ts';
import { useRights } from '../api/rights.ts';
import type { Check, Group, Me } from '../api/types.ts';
import { counted } from '../ui/words.ts';
import { ApprovalDialog } from './approval-dialog.tsx';

export const awaitsApproval = ({ gate, approved }: Group): boolean => gate === 'needs-approval' && !approved;

const Ask = createContext<((groups: readonly Group[]) => void) | undefined>(undefined);

/** Holds the dialog for the buttons inside it. A button goes when someone else approves, and a typed reason must not. */
export function Approving({ checkId, children }: { checkId: string; children: ReactNode }): ReactNode {
  const { data: me } = useMe();
  const [groups, ask] = useState<readonly Group[]>();
  return (
    <Ask value={ask}>
      {children}
      {groups && me && (
        <ApprovalDialog checkId={checkId} groups={groups} approver={me.name} onClose={() => ask(undefined)} />
      )}
    </Ask>
  );
}

interface ApproveButtonProps {
  check: Check;
  groups: readonly Group[];
  /** The page's own button, for all that waits. */
  isPrimary?: boolean;
}

export function ApproveButton({ check, groups, isPrimary = false }: ApproveButtonProps): ReactNode {
  const { data: me } = useMe();
  const rights = useRights(check.project);
  const ask = useContext(Ask);
  if (!me || groups.length === 0 || check.trigger === 'comparison') return null;
  const obstacle = obstacleTo(check, me, rights?.mayApprove);
  if (obstacle) return !isPrimary && <span className="muted small">{obstacle}</span>;

  return (
    <button type="button" className={isPrimary ? 'button primary' : 'button'} onClick={() => ask?.(groups)}>
      <Tick /> {isPrimary ? `Approve ${counted(groups.length, 'change')}` : 'Approve'}
    </button>
  );
}

function obstacleTo({ verdict }: Check, { person }: Me, mayApprove = false): string | undefined {
  if (verdict === 'failed') return 'A failed check cannot be approved';
  return mayApprove ? undefined : `Your ${person ? 'role' : 'token'} may not approve`;
}

import { Ban, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check } from '../api/types.ts';
import { Causes } from '../diff/causes.tsx';
import { ChangeList } from '../diff/change-list.tsx';
import { hasChanges } from '../diff/search.ts';
import { type Look, Status } from '../ui/status.tsx';
import { Part } from '../ui/visit.tsx';
import { counted, visible } from '../ui/words.ts';
import { ApprovalNote } from './approval-note.tsx';
import { ApproveButton, awaitsApproval } from './approve-button.tsx';
import { CaseLinks } from './case-links.tsx';
import type { FoundGroup } from './group-search.ts';
import { GeneratedCase } from './made-up.tsx';
import { WithdrawalNotes, WithdrawButton } from './withdrawals.tsx';

export const DESTRUCTIVE: Look = { label: 'Destructive', icon: TriangleAlert, tone: 'bad' };
const FORBIDDEN: Look = { label: 'Forbidden', icon: Ban, tone: 'bad' };

export function GroupCard({ check, group, within }: FoundGroup & { check: Check }): ReactNode {
  const { fingerprint, summary, destructive, gate, cases } = group;
  const approvals = check.approvals?.filter((given) => given.fingerprint === fingerprint) ?? [];
  const shown = within?.changes ?? group;
  // An earlier release stored only the first XR's changes, and no causes.
  const isOfFirstXr = group.causes === undefined && cases.length > 1 && hasChanges(group);
  const generated = check.headings?.find(({ id }) => id === cases[0])?.generated ? cases[0] : undefined;
  return (
    <article className="card divided">
      <header className="padded group-heading">
        <div className="stack-tight">
          <div className="row">
            <h3>{visible(summary)}</h3>
            {destructive && <Status look={DESTRUCTIVE} as="badge" />}
            {gate === 'fail' && <Status look={FORBIDDEN} as="badge" />}
          </div>
          <CaseLinks cases={within?.cases ?? cases} tab={generated ? 'generated' : 'xrs'} />
          {group.reason === 'migration' && <Successors check={check} cases={within?.cases ?? cases} />}
          {within && cases.length > 1 && (
            <p className="muted small">
              Found in {within.cases.length.toLocaleString('en')} of {counted(cases.length, 'XR')}, and shown as{' '}
              {within.cases[0]} has it
            </p>
          )}
          {!within && isOfFirstXr && <p className="muted small">Shown as {cases[0]} has it</p>}
          <WithdrawalNotes approvals={check.withdrawals?.filter((given) => given.fingerprint === fingerprint)} />
          {approvals.map((approval) => (
            <ApprovalNote
              key={approval.id}
              approval={approval}
              action={<WithdrawButton check={check} approval={approval} />}
            />
          ))}
        </div>
        {awaitsApproval(group) && <ApproveButton check={check} groups={[group]} />}
      </header>
      {generated && gate !== 'pass' && <GeneratedCase checkId={check.id} caseId={generated} />}
      <Causes {...group} />
      {hasChanges(shown) && <ChangeList changes={shown.changes} composite={shown.composite} />}
    </article>
  );
}

/** The XRs that those of a migration move to. */
function Successors({ check: { headings = [] }, cases }: { check: Check; cases: readonly string[] }): ReactNode {
  const old = new Set(cases);
  const successors = new Set(headings.flatMap(({ id, successors: ids = [] }) => (old.has(id) ? ids : [])));
  if (successors.size === 0) return null;
  return (
    <div className="names">
      <span className="muted">{cases.length === 1 ? 'Moves to' : 'Move to'}</span>
      <Part name="successors">
        <CaseLinks cases={[...successors]} />
      </Part>
    </div>
  );
}

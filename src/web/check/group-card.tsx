import { Ban, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check, Group } from '../api/types.ts';
import { ChangeList } from '../diff/change-list.tsx';
import { hasChanges } from '../diff/search.ts';
import { type Look, Status } from '../ui/status.tsx';
import { visible } from '../ui/words.ts';
import { ApprovalNote } from './approval-note.tsx';
import { ApproveButton, awaitsApproval } from './approve-button.tsx';
import { CaseLinks } from './case-links.tsx';
import { Causes } from './causes.tsx';
import { GeneratedCase } from './made-up.tsx';

export const DESTRUCTIVE: Look = { label: 'Destructive', icon: TriangleAlert, tone: 'bad' };
const FORBIDDEN: Look = { label: 'Forbidden', icon: Ban, tone: 'bad' };

export function GroupCard({ check, group }: { check: Check; group: Group }): ReactNode {
  const { fingerprint, summary, destructive, gate, cases } = group;
  const approval = check.approvals?.find((given) => given.fingerprint === fingerprint);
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
          <CaseLinks cases={cases} tab={generated ? 'generated' : 'xrs'} />
          {isOfFirstXr && <p className="muted small">Shown as {cases[0]} has it</p>}
          {approval && <ApprovalNote approval={approval} />}
        </div>
        {awaitsApproval(group) && <ApproveButton check={check} groups={[group]} />}
      </header>
      {generated && gate !== 'pass' && <GeneratedCase checkId={check.id} caseId={generated} />}
      <Causes {...group} />
      {hasChanges(group) && <ChangeList {...group} />}
    </article>
  );
}

import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { outcomeOf } from '../../diff/outcomes.ts';
import type { Json, TimelineEntry } from '../api/types.ts';
import { ApprovalNote } from '../check/approval-note.tsx';
import { CASE_LOOKS } from '../check/case-look.ts';
import { CheckFacts, nameOfCheck } from '../check/check-facts.tsx';
import { DESTRUCTIVE } from '../check/group-card.tsx';
import { WithdrawalNotes } from '../check/withdrawals.tsx';
import { SearchableChanges } from '../diff/searchable-changes.tsx';
import { useAddress, withQuery } from '../ui/address.ts';
import { Moment } from '../ui/moment.tsx';
import { Callout } from '../ui/states.tsx';
import { lookOfCheck, Status, StatusIcon } from '../ui/status.tsx';
import { counted, visible } from '../ui/words.ts';
import { CheckComparison } from './check-comparison.tsx';
import { pointIdOf } from './entries.ts';

const VALUES_IN_ROW = 3;
const VALUE_WIDTH = 60;

/** An entry as a row of the timeline. */
export function EntrySummary({ entry, isShown }: { entry: TimelineEntry; isShown: boolean }): ReactNode {
  const address = useAddress();
  const { status, changes } = entry;
  const heading = useRef<HTMLDivElement>(null);
  // The list scrolls by itself, and starts at its top after a reload.
  useEffect(() => {
    const [row, list] = [heading.current?.closest('li'), heading.current?.closest('.card')];
    if (!isShown || !row || !list) return;
    const [own, frame] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
    if (own.top > frame.bottom || own.bottom < frame.top) list.scrollTop += own.top - frame.top;
  }, [isShown]);
  return (
    <>
      <div ref={heading} className="point-heading">
        <StatusIcon look={changes.some(({ destructive }) => destructive) ? DESTRUCTIVE : CASE_LOOKS[status]} />
        <Link href={address.with({ at: pointIdOf(entry), from: '', to: '' })} aria-current={isShown || undefined}>
          {visible(sentenceOf(entry))}
        </Link>
      </div>
      {address.read('case') !== entry.case && <p>{entry.case}</p>}
      {address.read('field') !== '' && <Values entry={entry} />}
      <EntryFacts entry={entry} />
    </>
  );
}

function sentenceOf({ check, status, changes, areChangesUnknown }: TimelineEntry): string {
  if (areChangesUnknown) return 'Not compared yet';
  const mood = check.verdict === 'passed' && check.pullRequest === null ? '' : 'would be ';
  const gravestFirst = changes.toSorted((left, right) => Number(right.destructive) - Number(left.destructive));
  const parts = [...Map.groupBy(gravestFirst, outcomeOf)].map(([outcome, [first, ...others]]) => {
    const subject = others.length === 0 ? first?.resource : counted(others.length + 1, 'resource');
    return `${subject} ${mood}${outcome}`;
  });
  return parts.join(', ') || `XR ${status === 'failed' ? '' : mood}${status}`;
}

function Values({ entry: { changes, composite } }: { entry: TimelineEntry }): ReactNode {
  const all = [
    ...changes.flatMap(({ resource, fields }) => fields.map((field) => ({ ...field, owner: resource }))),
    ...composite.map((field) => ({ ...field, owner: 'XR' })),
  ];
  const hasOneOwner = all.every(({ owner }) => owner === all[0]?.owner);
  return (
    <ul className="point-values">
      {all.slice(0, VALUES_IN_ROW).map(({ owner, path, before, after }, index) => (
        <li key={index} title={path}>
          <span className="muted">{visible(`${hasOneOwner ? '' : `${owner} `}${lastKeyOf(path)}:`)}</span>{' '}
          <Value value={before} /> → <Value value={after} />
        </li>
      ))}
      {all.length > VALUES_IN_ROW && <li className="muted">And {counted(all.length - VALUES_IN_ROW, 'more field')}</li>}
    </ul>
  );
}

const lastKeyOf = (path: string): string => path.replace(/^(?:[^.[]+\.)+/, '');

function Value({ value }: { value: Json | undefined }): ReactNode {
  if (value === undefined) return 'nothing';
  const text = JSON.stringify(value);
  return <code>{visible(text.length > VALUE_WIDTH ? `${text.slice(0, VALUE_WIDTH)}…` : text)}</code>;
}

function EntryFacts({ entry: { check, approvals, withdrawals } }: { entry: TimelineEntry }): ReactNode {
  return (
    <>
      <CheckFacts check={check}>
        <Moment time={check.createdAt} />
        <Status look={lookOfCheck(check)} as="badge" />
      </CheckFacts>
      <WithdrawalNotes approvals={withdrawals} />
      {approvals.map((approval) => (
        <ApprovalNote key={approval.id} approval={approval} subject={subjectOf(approval)} />
      ))}
    </>
  );
}

function subjectOf({ resources, summary }: TimelineEntry['approvals'][number]): string {
  const [shown, others] = [resources.slice(0, VALUES_IN_ROW), resources.length - VALUES_IN_ROW];
  if (shown.length === 0) return `“${summary}”`;
  return shown.join(', ') + (others > 0 ? ` and ${others} more` : '');
}

/** The chosen entry in full. Its row may be far down the list, so it says all that the row does. */
export function EntryChanges({ entry, resource }: { entry: TimelineEntry; resource: string }): ReactNode {
  const { check, since, areChangesUnknown } = entry;
  if (since && areChangesUnknown)
    return <CheckComparison base={since} head={check.id} caseId={entry.case} resource={resource} />;
  return (
    <>
      <div className="row">
        <h2>{entry.case}</h2>
        <Link className="pushed small" href={withQuery(`/checks/${check.id}`, { tab: 'xrs', case: entry.case })}>
          {nameOfCheck(check)}
        </Link>
      </div>
      <EntryFacts entry={entry} />
      {since && (
        <Callout tone="plain">
          This check had no base on which the XR renders, so it is compared with{' '}
          <Link href={`/checks/${since}`}>the last check that rendered it</Link>.
        </Callout>
      )}
      <SearchableChanges key={pointIdOf(entry)} changes={entry} otherwise="No resource changes" />
    </>
  );
}

import { ArrowRightLeft, ChevronRight, Diff, History, Minus, Plus, Replace, Unlink } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Outcome, outcomeOf } from '../../diff/outcomes.ts';
import { shareOfChange } from '../../reports/check-shares.ts';
import type { GroupChange, ResourceChange } from '../api/types.ts';
import { Paged } from '../ui/paged.tsx';
import { type Look, Status } from '../ui/status.tsx';
import { useRemembered } from '../ui/visit.tsx';
import { visible } from '../ui/words.ts';
import { useDiffOptions } from './diff-controls.tsx';
import { FieldDiff } from './field-diff.tsx';
import type { Changes } from './search.ts';
import { FieldShares } from './shares.tsx';

/** In a longer list, whole resources start folded. */
const FEW_RESOURCES = 3;

const LOOKS: Readonly<Record<Outcome, Look>> = {
  created: { label: 'Created', icon: Plus, tone: 'good' },
  'possibly created': { label: 'May exist already', icon: Plus, tone: 'warn' },
  updated: { label: 'Updated', icon: Diff, tone: 'plain' },
  deleted: { label: 'Deleted', icon: Minus, tone: 'bad' },
  abandoned: { label: 'Abandoned', icon: Unlink, tone: 'bad' },
  'in need of a replacement': { label: 'Needs a replacement', icon: Replace, tone: 'bad' },
  adopted: { label: 'Adopted', icon: ArrowRightLeft, tone: 'plain' },
  'possibly adopted': { label: 'May be adopted', icon: ArrowRightLeft, tone: 'warn' },
  'handed over': { label: 'Handed over', icon: ArrowRightLeft, tone: 'plain' },
  'no longer managed': { label: 'No longer managed', icon: Unlink, tone: 'warn' },
};

function lookOfChange(change: ResourceChange): Look {
  const look = LOOKS[outcomeOf(change)];
  if (change.stake === undefined) return look;
  return { ...look, tone: change.destructive ? 'bad' : 'plain' };
}

interface ChangeListProps extends Changes {
  /** Gives the address of a resource's timeline. */
  timelineOf?: ((resource: string) => string) | undefined;
}

/** The diff of each resource, destructive changes first, and then that of the XR. */
export function ChangeList({ changes, composite, timelineOf }: ChangeListProps): ReactNode {
  const { search } = useDiffOptions();
  const ordered = changes.toSorted((left, right) => Number(right.destructive) - Number(left.destructive));
  const opensAll = search !== '' || changes.length <= FEW_RESOURCES;
  return (
    <div className="divided">
      <Paged items={ordered} size={15} noun="resource">
        {(change) => (
          <ResourceDiff
            key={`${change.action} ${change.resource}`}
            change={change}
            opens={opensAll}
            timeline={timelineOf?.(change.resource)}
          />
        )}
      </Paged>
      {composite.length > 0 && (
        <Disclosure opens look={LOOKS.updated} title={<strong>The XR itself</strong>}>
          <FieldDiff fields={composite} />
          <FieldShares fields={composite} />
        </Disclosure>
      )}
    </div>
  );
}

function ResourceDiff({
  change,
  opens,
  timeline,
}: {
  change: GroupChange;
  opens: boolean;
  timeline?: string;
}): ReactNode {
  const { resource, kind, apiVersion, action, reason, fields, predecessor } = change;
  const isWhole = predecessor === undefined && (action === 'create' || action === 'delete');
  const title = (
    <>
      <span>
        {visible(kind)} <strong>{visible(resource)}</strong>
      </span>
      <span className="muted change-version">{apiVersion}</span>
    </>
  );
  const label = `Timeline of ${resource}`;
  const link = timeline && (
    <Link className="button quiet" href={timeline} aria-label={label} title={label}>
      <History />
    </Link>
  );
  return (
    <Disclosure
      link={link}
      opens={opens || !isWhole || change.differences !== undefined}
      look={lookOfChange(change)}
      title={title}
      note={[shareOfChange(change, isWhole), reason].filter(Boolean).join('\n')}
    >
      <FieldDiff fields={predecessor?.fields ?? fields} isOneSided={isWhole} replacing={change.replacing} />
      <FieldShares fields={change.differences ?? fields} />
    </Disclosure>
  );
}

interface DisclosureProps {
  /** Whether it is open until the reader says otherwise. */
  opens: boolean;
  look: Look;
  title: ReactNode;
  link?: ReactNode;
  note?: string | undefined;
  children: ReactNode;
}

function Disclosure({ opens, look, title, link, note, children }: DisclosureProps): ReactNode {
  const [chosen, choose] = useRemembered<boolean>('open');
  const isOpen = chosen ?? opens;
  return (
    <div>
      <div className="change-bar">
        <button type="button" className="change-heading" aria-expanded={isOpen} onClick={() => choose(!isOpen)}>
          <ChevronRight className="muted" />
          {title}
          <Status look={look} />
        </button>
        {link}
      </div>
      {note && <p className={look.tone === 'bad' ? 'change-note grave' : 'change-note'}>{note}</p>}
      {isOpen && children}
    </div>
  );
}

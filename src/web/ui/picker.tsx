import './picker.css';
import type { CSSProperties, ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from './address.ts';
import { useInSight } from './scrolling.ts';
import { SearchBox } from './search-box.tsx';
import { VirtualList } from './virtual-list.tsx';
import { includesText } from './words.ts';

export interface Choice {
  readonly id: string;
  readonly icon: ReactNode;
  readonly label: string;
  readonly note: string;
  readonly depth: number;
}

interface PickerProps {
  label: string;
  filterLabel: string;
  choices: readonly Choice[];
  /** The id that the address asks for. Without it, or if the filter hides it, the first in the list is shown. */
  chosen: string | undefined;
  /** The parameter of the address that names the choice, and one that means nothing after another choice. */
  parameter: string;
  clears: string;
  children: (chosen: string) => ReactNode;
}

/** A long list or tree with a filter, beside what is chosen from it. */
export function Picker({
  label,
  filterLabel,
  choices,
  chosen: wanted,
  parameter,
  clears,
  children,
}: PickerProps): ReactNode {
  const address = useAddress();
  const filter = address.read('filter');
  const listed = choices.filter((choice) => includesText(`${choice.note} ${choice.id} ${choice.label}`, filter));
  const isShown = wanted !== undefined && (filter === '' || listed.some(({ id }) => id === wanted));
  const chosen = isShown ? wanted : listed[0]?.id;
  const detail = useInSight<HTMLDivElement>(address.read(parameter));
  return (
    <div className="picker">
      <div className="card picker-choices">
        <SearchBox parameter="filter" label={filterLabel} />
        {listed.length === 0 && <p className="padded muted small">Nothing matches.</p>}
        <VirtualList items={listed} label={label} rowHeight={30} current={listed.findIndex(({ id }) => id === chosen)}>
          {({ id, icon, label: name, note, depth }) => (
            <Link
              className="picker-choice"
              style={{ '--depth': depth } as CSSProperties}
              href={address.with({ [parameter]: id, [clears]: '' })}
              aria-current={id === chosen || undefined}
              title={`${id || name} (${note})`}
            >
              {icon}
              <span className="clipped">{name}</span>
              <span className="clipped muted picker-note">{note}</span>
            </Link>
          )}
        </VirtualList>
      </div>
      <div ref={detail} className="picker-detail">
        {chosen !== undefined && children(chosen)}
      </div>
    </div>
  );
}

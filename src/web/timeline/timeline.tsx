import './timeline.css';
import type { ReactNode } from 'react';
import type { List } from '../api/lists.ts';
import { HistoryList } from '../history/history-list.tsx';
import { useAddress } from '../ui/address.ts';
import { useInSight } from '../ui/scrolling.ts';
import { Callout, Loaded, Notice } from '../ui/states.tsx';
import { type Ends, type Source, useEnds } from './points.ts';

export interface Point {
  /** What the address calls it. Absent if it cannot be compared. */
  readonly id: string | undefined;
  readonly time: string;
  readonly label: string;
  readonly content: ReactNode;
}

interface TimelineProps<Item> {
  list: List<Item>;
  source: Source<Item>;
  empty: ReactNode;
  pointOf: (item: Item) => Point;
  /** Shown until a point is chosen. Without it, the newest is compared with its neighbour. */
  meanwhile?: ReactNode;
  /** Gives the comparison of two points. */
  children: (from: Item, to: Item) => ReactNode;
}

type End = keyof Ends<unknown>;

/** Points in time, newest first, beside what changed between the chosen two. */
export function Timeline<Item>({ list, source, empty, pointOf, meanwhile, children }: TimelineProps<Item>): ReactNode {
  const address = useAddress();
  const idOf = (item: Item | undefined): string | undefined => item && pointOf(item).id;
  const isChosen = address.read('from') + address.read('to') !== '';
  const newest = isChosen || meanwhile ? undefined : idOf(list.data?.find(idOf));
  const chosen = { from: address.read('from'), to: newest ?? address.read('to') };
  const ends = useEnds(source, chosen.from, chosen.to);
  const detail = useInSight<HTMLElement>(address.read('at'));
  if (list.data?.length === 0 && !list.hasNextPage && !isChosen) return empty;

  function choose(end: End, item: Item): void {
    const opposite = end === 'from' ? 'to' : 'from';
    const other = [ends.data?.from, ends.data?.to].find((point) => idOf(point) === chosen[opposite]);
    const keepsOther = idOf(item) !== chosen[opposite] && (!other || source.isSameXr(item, other));
    address.set({ [end]: idOf(item), [opposite]: keepsOther ? chosen[opposite] : '' });
  }

  function comparison({ from, to }: Ends<Item>): ReactNode {
    if (!from)
      return <Notice title="Nothing to compare yet">This XR has no other point that could be compared.</Notice>;
    const isBackwards = pointOf(from).time > pointOf(to).time;
    return (
      <>
        {isBackwards && <Callout tone="warn">From is later than To, so this is what going back would do.</Callout>}
        {children(from, to)}
      </>
    );
  }

  const pressed = ends.data ? { from: idOf(ends.data.from), to: idOf(ends.data.to) } : chosen;
  const otherwise = meanwhile ?? (list.data && <Notice title="Nothing to compare yet" />);
  return (
    <div className="timeline">
      <HistoryList list={list} empty={empty}>
        {(item, index) => {
          const { id, label, content } = pointOf(item);
          const choice = (end: End, text: string): ReactNode => (
            <button
              type="button"
              aria-label={`${text} ${label}`}
              aria-pressed={id === pressed[end]}
              onClick={() => choose(end, item)}
            >
              {text}
            </button>
          );
          return (
            <li key={id ?? index} className="point">
              {content}
              {id !== undefined && (
                <div className="segments">
                  {choice('from', 'From')}
                  {choice('to', 'To')}
                </div>
              )}
            </li>
          );
        }}
      </HistoryList>
      <section ref={detail} className="stack-tight" aria-label="Comparison">
        {chosen.from + chosen.to === '' ? otherwise : <Loaded query={ends}>{comparison}</Loaded>}
      </section>
    </div>
  );
}

import { type ReactNode, useId } from 'react';
import type { List } from '../api/lists.ts';
import { Loaded } from '../ui/states.tsx';

/** One part of the settings page. Its children are the rows of a card, so each is `padded`. */
export function Section({ title, about, children }: { title: string; about: string; children: ReactNode }): ReactNode {
  const titleId = useId();
  return (
    <section className="settings-section" aria-labelledby={titleId}>
      <header className="stack-tight">
        <h2 id={titleId}>{title}</h2>
        <p className="muted small">{about}</p>
      </header>
      <div className="card divided">{children}</div>
    </section>
  );
}

interface RowsProps<Item> {
  list: List<Item>;
  empty: ReactNode;
  /** Gives a list item. */
  children: (item: Item, index: number, items: Item[]) => ReactNode;
}

/** A list as rows of a section. */
export function Rows<Item>({ list, empty, children }: RowsProps<Item>): ReactNode {
  return (
    <Loaded query={list}>
      {(items) => (
        <>
          {items.length === 0 ? (
            <p className="padded muted">{empty}</p>
          ) : (
            <ol className="divided">{items.map(children)}</ol>
          )}
          {list.hasNextPage && (
            <button
              type="button"
              className="more"
              disabled={list.isFetchingNextPage}
              onClick={() => void list.fetchNextPage()}
            >
              Show older
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

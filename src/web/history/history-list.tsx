import './history.css';
import type { ReactNode } from 'react';
import type { List } from '../api/lists.ts';
import { Loaded } from '../ui/states.tsx';

interface HistoryListProps<Item> {
  list: List<Item>;
  empty: ReactNode;
  /** Gives a list item. */
  children: (item: Item, index: number) => ReactNode;
}

export function HistoryList<Item>({ list, empty, children }: HistoryListProps<Item>): ReactNode {
  return (
    <Loaded query={list}>
      {(items) =>
        items.length === 0 && !list.hasNextPage ? (
          empty
        ) : (
          <div className="card divided">
            {items.length === 0 && <p className="padded muted">Nothing among the newest matches.</p>}
            <ol className="divided">{items.map(children)}</ol>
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
          </div>
        )
      }
    </Loaded>
  );
}

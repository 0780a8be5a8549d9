import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { get } from '../api/client.ts';
import type { Page } from '../api/lists.ts';
import type { Query } from '../ui/address.ts';

export type Direction = 'older' | 'newer';

/** Where a timeline's points come from. A chosen one need not be among those that its list has loaded. */
export interface Source<Item> {
  /** Tells its answers from those of other timelines. */
  readonly key: unknown;
  /** Fails if there is no such point. */
  readonly find: (id: string) => Promise<Item>;
  /** The next point of the same XR. */
  readonly neighbour: (item: Item, direction: Direction) => Promise<Item | undefined>;
  readonly isSameXr: (left: Item, right: Item) => boolean;
}

export interface Ends<Item> {
  /** Absent if the XR has no other point. */
  readonly from: Item | undefined;
  readonly to: Item;
}

/** The two points to compare. Where only one is chosen, the other is its neighbour. */
export function useEnds<Item>(source: Source<Item>, fromId: string, toId: string): UseQueryResult<Ends<Item>> {
  async function findEnds(): Promise<Ends<Item>> {
    const chosen = await source.find(toId || fromId);
    if (toId !== '' && fromId !== '' && fromId !== toId) return { from: await source.find(fromId), to: chosen };
    const newer = toId === '' ? await source.neighbour(chosen, 'newer') : undefined;
    return newer ? { from: chosen, to: newer } : { from: await source.neighbour(chosen, 'older'), to: chosen };
  }
  return useQuery({
    queryKey: ['ends', source.key, fromId, toId],
    queryFn: fromId + toId === '' ? skipToken : findEnds,
  });
}

/** The first item of a list that lies beyond the id `cursor`, and fits. */
export async function firstBeyond<Item>(
  route: string,
  query: Query & { readonly cursor: string },
  direction: Direction,
  fits: (item: Item) => boolean = () => true,
): Promise<Item | undefined> {
  const order = direction === 'older' ? 'newest' : 'oldest';
  for (let cursor: string | null = query.cursor; cursor !== null; ) {
    const page: Page<Item> = await get(route, { ...query, order, cursor, limit: 2 });
    const found = page.items.find(fits);
    if (found) return found;
    cursor = page.next;
  }
  return undefined;
}

import { type UseInfiniteQueryResult, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { type Query, withQuery } from '../ui/address.ts';
import { useRemembered } from '../ui/visit.tsx';
import { get } from './client.ts';
import type { JobStatus } from './types.ts';

const PAGE_SIZE = 30;
export const IDLE_REFRESH_MS = 10_000;
export const BUSY_REFRESH_MS = 1000;

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

export type List<Item> = UseInfiniteQueryResult<Item[]>;

export const isUnderWay = ({ status }: { readonly status: JobStatus }): boolean =>
  status === 'queued' || status === 'running';

/** A list that grows by a page on request, and refreshes itself: quickly while an item `isBusy`. */
export function useList<Item>(route: string, query: Query, isBusy?: (item: Item) => boolean): List<Item> {
  const list = useInfiniteQuery({
    queryKey: [route, query],
    queryFn: ({ pageParam }) => get<Page<Item>>(route, { limit: PAGE_SIZE, ...query, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval: ({ state }) =>
      isBusy && state.data?.pages.some(({ items }) => items.some(isBusy)) ? BUSY_REFRESH_MS : IDLE_REFRESH_MS,
  });
  useSameLength(list, withQuery(route, query));
  return list;
}

/** After Back or a reload, grows the list to what it was. */
function useSameLength(list: List<unknown>, name: string): void {
  const [wanted = 0, setWanted] = useRemembered<number>(name);
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = list;
  const length = data?.length ?? 0;
  useEffect(() => {
    if (length > Math.max(wanted, PAGE_SIZE)) setWanted(length);
    else if (length < wanted && hasNextPage && !isFetching && !isError) void fetchNextPage();
  });
}

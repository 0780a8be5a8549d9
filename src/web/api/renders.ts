import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Changes } from '../diff/search.ts';
import type { Query } from '../ui/address.ts';
import { withQuery } from '../ui/address.ts';
import { get, post } from './client.ts';
import { useLasting } from './lasting.ts';
import { BUSY_REFRESH_MS, isUnderWay } from './lists.ts';
import type { Explanation, FileCoverage, NestedRender, Render, RenderInput } from './types.ts';

export const renderRoute = (id: string): string => `/renders/${encodeURIComponent(id)}`;

export function useRender(id: string): UseQueryResult<Render> {
  return useQuery({
    queryKey: [renderRoute(id)],
    queryFn: id === '' ? skipToken : () => get<Render>(renderRoute(id)),
    staleTime: Infinity,
    refetchInterval: ({ state: { data } }) => data !== undefined && isUnderWay(data) && BUSY_REFRESH_MS,
  });
}

export const useRenderInput = (id: string): UseQueryResult<RenderInput> => useLasting(`${renderRoute(id)}/input`);

export const useNestedRenders = (id: string): UseQueryResult<{ items: NestedRender[] }> =>
  useLasting(`${renderRoute(id)}/nested`);

/** Nothing is asked until a render has ended, or if its input could not be read. */
export function useCoverage(render: Render | undefined): UseQueryResult<{ items: FileCoverage[] }> {
  const route = render?.subject && `${renderRoute(render.id)}/coverage`;
  return useQuery({ queryKey: [route], queryFn: route ? () => get(route) : skipToken, staleTime: Infinity });
}

export const useExplanation = (id: string, question: Query = {}): UseQueryResult<Explanation> =>
  useLasting(`${renderRoute(id)}/explanation`, question);

export function useRenderComparison(base: string, head: string): UseQueryResult<Changes> {
  return useQuery({
    queryKey: ['/comparisons', base, head],
    queryFn: () => post<Changes>('/comparisons', { base, head }),
    staleTime: Infinity,
  });
}

/** Most renders end within the wait, and so need no polling. */
export const submitRender = (input: RenderInput, project?: string): Promise<Render> =>
  post(withQuery('/renders', { project }), input, { prefer: 'wait=3' });

import {
  skipToken,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { get, post } from './client.ts';
import { useLasting } from './lasting.ts';
import { BUSY_REFRESH_MS, IDLE_REFRESH_MS, isUnderWay } from './lists.ts';
import type { Case, Check, Findings } from './types.ts';

const checkRoute = (id: string): string => `/checks/${encodeURIComponent(id)}`;

export const projectRoute = (name: string): string => `/projects/${encodeURIComponent(name)}`;

export function useCheck(id: string): UseQueryResult<Check> {
  return useQuery({
    queryKey: [checkRoute(id)],
    queryFn: () => get<Check>(checkRoute(id), { view: 'outline' }),
    // While it waits for approval, someone else may give it.
    refetchInterval: ({ state: { data } }) =>
      data && isUnderWay(data) ? BUSY_REFRESH_MS : data?.verdict === 'needs-approval' && IDLE_REFRESH_MS,
  });
}

export const useFindings = (id: string): UseQueryResult<Findings> => useLasting(`${checkRoute(id)}/findings`);

export const useCase = (id: string, caseId: string): UseQueryResult<Case> =>
  useLasting(`${checkRoute(id)}/cases/${encodeURIComponent(caseId)}`);

/** Every case in full, by id. That can be megabytes, so it is fetched only once it `isNeeded`. */
export function useAllCases(id: string, isNeeded: boolean): UseQueryResult<ReadonlyMap<string, Case>> {
  const route = `${checkRoute(id)}/report`;
  const read = async (): Promise<ReadonlyMap<string, Case>> =>
    new Map((await get<{ cases: Case[] }>(route)).cases.map((report) => [report.id, report]));
  return useQuery({ queryKey: [route], queryFn: isNeeded ? read : skipToken, staleTime: Infinity });
}

export interface Consent {
  readonly fingerprints: readonly string[];
  readonly reason?: string | undefined;
}

export function useApproval(id: string): UseMutationResult<Check, Error, Consent> {
  const client = useQueryClient();
  const queryKey = [checkRoute(id)];
  return useMutation({
    mutationFn: (consent) => post<Check>(`${checkRoute(id)}/approvals?view=outline`, consent),
    onSuccess: async (check) => {
      await client.cancelQueries({ queryKey });
      client.setQueryData(queryKey, check);
    },
  });
}

/** The service compares a pair once, so asking again only tells how far it has got. */
export function useCheckComparison(base: string, head: string): UseQueryResult<Check> {
  const route = `${checkRoute(head)}/comparisons?view=outline`;
  return useQuery({
    queryKey: [route, base],
    queryFn: () => post<Check>(route, { base }, { prefer: 'wait=1' }),
    staleTime: Infinity,
    refetchInterval: ({ state: { data } }) => data !== undefined && isUnderWay(data) && BUSY_REFRESH_MS,
  });
}

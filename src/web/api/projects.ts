import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { projectRoute } from './checks.ts';
import { get, patch, post } from './client.ts';
import type { Project, RepositorySettings, Token } from './types.ts';

export function useProject(name: string): UseQueryResult<Project> {
  return useQuery({ queryKey: [projectRoute(name)], queryFn: () => get<Project>(projectRoute(name)) });
}

/** A change after which what `route` gives is read again. */
export function useChange<Reply, Input = void>(
  route: string,
  change: (input: Input) => Promise<Reply>,
): UseMutationResult<Reply, Error, Input> {
  const client = useQueryClient();
  return useMutation({ mutationFn: change, onSuccess: () => client.invalidateQueries({ queryKey: [route] }) });
}

export type ProjectChange = Omit<Project, 'name' | 'createdAt' | 'repository'> & {
  repository?: RepositorySettings | null;
};

export function useProjectChange(name: string): UseMutationResult<Project, Error, ProjectChange> {
  return useChange(projectRoute(name), (change) => patch(projectRoute(name), change));
}

export function useNewToken(project: string): UseMutationResult<Required<Token>, Error, Pick<Token, 'name' | 'role'>> {
  const route = `${projectRoute(project)}/tokens`;
  return useChange(route, (token) => post(route, token));
}

import { QueryClient } from '@tanstack/react-query';
import { type Query, withQuery } from '../ui/address.ts';
import { currentSession, currentToken, dropRefusedSession } from './session.ts';

const MAX_RETRIES = 2;

/** A reply that is not a success. `status` is 0 when there was no reply. */
export class ApiError extends Error {
  override readonly name: string = 'ApiError';
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

export function get<Reply>(route: string, query: Query = {}): Promise<Reply> {
  return inSession(withQuery(route, query), {});
}

export function post<Reply>(route: string, body: object, headers: Record<string, string> = {}): Promise<Reply> {
  return inSession(route, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { ...headers, 'content-type': 'application/json' },
  });
}

export function patch<Reply>(route: string, body: object): Promise<Reply> {
  return inSession(route, {
    method: 'PATCH',
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json' },
  });
}

export function remove<Reply>(route: string): Promise<Reply> {
  return inSession(route, { method: 'DELETE' });
}

async function inSession<Reply>(route: string, options: RequestInit): Promise<Reply> {
  const session = currentSession();
  try {
    return await request(currentToken(), route, options);
  } catch (error) {
    if (error instanceof ApiError && error.status === 401 && session !== null && session === currentSession())
      dropRefusedSession();
    throw error;
  }
}

/** With no token, the browser's cookie says who is asking. */
export async function request<Reply>(token: string | null, route: string, options: RequestInit = {}): Promise<Reply> {
  // No header can carry other characters, so no token has them.
  if (token !== null && !/^[ -~]+$/.test(token)) throw new ApiError(401, 'The token is not valid.');
  const headers = new Headers(options.headers);
  if (token !== null) headers.set('authorization', `Bearer ${token}`);
  const response = await fetch(`/v1${route}`, { ...options, headers }).catch(() => {
    throw new ApiError(0, 'The service did not answer. Check your connection, and that it is running.');
  });
  if (response.ok) return (await response.json()) as Reply;
  // A proxy in between may answer with a page of its own.
  const problem = (await response.json().catch(() => ({}))) as { detail?: string };
  throw new ApiError(response.status, problem.detail ?? `The service answered with status ${response.status}.`);
}

export function newQueryClient(): QueryClient {
  const mayPass = (error: Error): boolean => error instanceof ApiError && (error.status === 0 || error.status >= 500);
  return new QueryClient({
    defaultOptions: {
      // The service may be on this machine, and so within reach while the browser is offline.
      queries: { networkMode: 'always', retry: (failures, error) => failures < MAX_RETRIES && mayPass(error) },
      mutations: { networkMode: 'always' },
    },
  });
}

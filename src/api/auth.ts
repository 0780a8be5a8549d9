import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Store } from '../store/store.ts';
import { findValidToken } from '../store/tokens.ts';
import { Problem } from './problems.ts';
import { ROLES, type Role } from './schemas/project.ts';

/** Who a token stands for. */
export interface Caller {
  readonly id: string;
  readonly name: string;
  readonly role: Role;
  /** Only the service's own admin token has none, and it sees every project. */
  readonly project?: { readonly id: string; readonly name: string };
}

export type Authenticate = (token: string) => Promise<Caller | undefined>;

/** Counts a request, and throws if there have been too many. */
export type LimitRate = (request: FastifyRequest) => Promise<void>;

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on every route that needs a token. */
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** The least that the route needs. Without it, reading needs `read` and anything else `admin`. */
    role?: Role;
  }
}

export function authenticator(store: Store, adminToken: string): Authenticate {
  // Digests have one length, so the comparison does not reveal the token's.
  const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();
  const expected = digestOf(adminToken);
  return async (token) =>
    timingSafeEqual(digestOf(token), expected)
      ? { id: 'admin', name: 'admin', role: 'admin' }
      : findValidToken(store, token);
}

/** Guards every route of a scope, before any body is read. */
export function requireToken(scope: FastifyInstance, authenticate: Authenticate, limitRate: LimitRate): void {
  scope.decorateRequest('caller');
  scope.addHook('onRequest', async (request) => {
    const token = /^Bearer +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = token === undefined ? undefined : await authenticate(token);
    if (caller) request.caller = caller;
    await limitRate(request);
    if (token === undefined) throw new Problem(401, 'Send a token in the header "Authorization: Bearer TOKEN".');
    if (!caller) throw new Problem(401, 'The token is not valid.');
    const needed = request.routeOptions.config.role ?? (['GET', 'HEAD'].includes(request.method) ? 'read' : 'admin');
    if (ROLES.indexOf(caller.role) < ROLES.indexOf(needed)) {
      throw new Problem(403, `This needs a token with the role "${needed}". Yours has "${caller.role}".`);
    }
  });
}

/** What a caller may not see is answered as if it did not exist. */
export function maySee({ project }: Caller, projectId: string | null): boolean {
  return project === undefined || project.id === projectId;
}

export function requireServiceAdmin({ project }: Caller, deed: string): void {
  if (project !== undefined) throw new Problem(403, `Only the service's admin token may ${deed}.`);
}

import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Person } from '../store/people/sessions.ts';
import type { Store } from '../store/store.ts';
import { findValidToken } from '../store/tokens.ts';
import { Problem } from './problems.ts';
import { ROLES, type Role } from './schemas/project.ts';

/** Who sent a request, and all that they may do. With no role and no other right, that is nothing. */
export interface Identity {
  readonly id: string;
  readonly name: string;
  /** May do everything: in every project, outside them, and to the service. */
  readonly isServiceAdmin: boolean;
  /** By the project's id. */
  readonly roles: ReadonlyMap<string, Role>;
  /** A project token's own, which is meant when a request names none. It grants nothing. */
  readonly ownProject?: { readonly id: string; readonly name: string };
  /** For someone who has signed in, with their roles by the project's name. It grants nothing. */
  readonly person?: Person & { readonly roles: Readonly<Record<string, Role>> };
}

/** An identity at one route. The route's role goes with it, so that no lookup can forget to ask for it. */
export interface Caller extends Identity {
  /** Any one of them is enough. */
  readonly needs: readonly Role[];
}

export type Authenticate = (token: string) => Promise<Identity | undefined>;

export interface Identifiers {
  readonly byToken: Authenticate;
  /** Only if people can sign in. */
  readonly bySession?: (request: FastifyRequest) => Promise<Identity | undefined>;
}

/** Counts a request, and throws if there have been too many. */
export type LimitRate = (request: FastifyRequest) => Promise<void>;

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on every route that needs a token or a session. */
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** The least that the route needs. Without it, reading needs `read` and anything else `admin`. */
    role?: Role | readonly Role[];
    /** For a route about the caller alone, which answers one who has no role too. */
    needsNoRole?: boolean;
  }
}

export function authenticator(store: Store, adminToken: string): Authenticate {
  // Digests have one length, so the comparison does not reveal the token's.
  const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();
  const expected = digestOf(adminToken);
  return async (secret) => {
    if (timingSafeEqual(digestOf(secret), expected))
      return { id: 'admin', name: 'admin', isServiceAdmin: true, roles: new Map() };
    const token = await findValidToken(store, secret);
    if (!token) return undefined;
    const { id, name, role, project } = token;
    return { id, name, isServiceAdmin: false, roles: new Map([[project.id, role]]), ownProject: project };
  };
}

/** Guards every route of a scope, before any body is read. */
export function requireCaller(scope: FastifyInstance, { byToken, bySession }: Identifiers, limitRate: LimitRate): void {
  scope.decorateRequest('caller');
  scope.addHook('onRequest', async (request, reply) => {
    const token = /^Bearer +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
    const identity = token === undefined ? await bySession?.(request) : await byToken(token);
    const { role, needsNoRole } = request.routeOptions.config;
    const needs = [role ?? (['GET', 'HEAD'].includes(request.method) ? 'read' : 'admin')].flat();
    if (identity) request.caller = { ...identity, needs };
    await limitRate(request);
    if (!identity && token !== undefined) throw new Problem(401, 'The token is not valid.');
    if (!identity) throw new Problem(401, 'Send a token in the header "Authorization: Bearer TOKEN".');
    // A shared cache leaves out replies to a token by itself, but not those to a cookie.
    if (identity.person) reply.header('cache-control', 'no-store');
    if (!needsNoRole && projectsOf(request.caller)?.length === 0) throw tooWeak(needs, strongestRoleOf(identity));
  });
}

/** Whether the caller has the route's role in a project. What is in no project is for the service's admins alone. */
export function maySee({ isServiceAdmin, roles, needs }: Caller, projectId: string | null): boolean {
  return isServiceAdmin || (projectId !== null && needs.some((needed) => includes(roles.get(projectId), needed)));
}

/** The ids of the projects where the caller has the route's role. For an admin of the service there is no limit. */
export function projectsOf(caller: Caller): string[] | undefined {
  return caller.isServiceAdmin ? undefined : [...caller.roles.keys()].filter((id) => maySee(caller, id));
}

/** Why something is not given. Only a member of its project may learn that it exists. */
export function refusal({ roles, needs }: Caller, what: string, projectId?: string | null): Problem {
  const role = projectId ? roles.get(projectId) : undefined;
  return role === undefined ? new Problem(404, `There is no ${what}.`) : tooWeak(needs, role);
}

export function requireServiceAdmin({ isServiceAdmin }: Identity, deed: string): void {
  if (!isServiceAdmin) throw new Problem(403, `Only an admin of the service may ${deed}.`);
}

export function strongestRoleOf({ isServiceAdmin, roles }: Identity): Role | undefined {
  return isServiceAdmin ? 'admin' : ROLES.findLast((role) => [...roles.values()].includes(role));
}

function includes(role: Role | undefined, needed: Role): boolean {
  if (needed === 'snapshot') return role === 'snapshot' || role === 'admin';
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

function tooWeak(needs: readonly Role[], role: Role | undefined): Problem {
  if (role === undefined) return new Problem(403, "You have no role in any project. Ask a project's admin to add you.");
  const needed = needs.map((name) => `"${name}"`).join(' or ');
  return new Problem(403, `This needs the role ${needed}. You have "${role}".`);
}

/* The browser's way through the provider. These routes serve only the pages, so the OpenAPI document leaves them out. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import type { Store } from '../../store/store.ts';
import { CALLBACK_PATH, type Challenge, isDenial, Provider, reasonOf } from '../people/provider.ts';
import type { Sessions } from '../people/sessions.ts';
import type { SignInFailure, SignInState } from '../schemas/people.ts';
import type { ApiServices, Scope } from '../scope.ts';

/** A sign-in that is under way. The browser keeps it, sealed, so that a stranger's visit stores nothing. */
interface Attempt extends Challenge {
  readonly page: string;
  readonly expiresAt: number;
}

const SIGN_IN_PATH = '/auth/sign-in';
const ATTEMPT_SECONDS = 900;
/** So that the attempt fits in a cookie. */
const LONGEST_ADDRESS = 2000;
/** Each tab has its own, and too many would overflow the headers of every request. */
const MOST_ATTEMPTS = 3;

const hidden = { hide: true };

export function signInRoutes(scope: Scope, { store, signIn }: ApiServices, sessions: Sessions | undefined): void {
  scope.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
  scope.get(
    '/auth/session',
    { schema: hidden },
    async (request): Promise<SignInState> => ({
      signInUrl: signIn ? signIn.publicUrl + SIGN_IN_PATH : null,
      caller: (await sessions?.identify(request))?.id ?? null,
    }),
  );
  if (!signIn || !sessions) return;

  const provider = new Provider(signIn);
  begin(scope, store, sessions, provider);
  finish(scope, store, sessions, provider);
  scope.post('/auth/sign-out', { schema: hidden }, async (request, reply) => {
    await sessions.end(request, reply);
    return {};
  });
}

function begin(scope: Scope, { cipher }: Store, sessions: Sessions, provider: Provider): void {
  const schema = { ...hidden, querystring: Type.Object({ page: Type.Optional(Type.String()) }) };
  scope.get(SIGN_IN_PATH, { schema }, async (request, reply) => {
    const page = ownPage(sessions.origin, request.query.page);
    const begun = await provider.begin().catch((error: unknown) => {
      request.log.warn({ reason: reasonOf(error) }, 'Cannot use the provider of CROSSCHECK_OIDC_ISSUER');
    });
    if (!begun) return fail(reply, page, 'unreachable');

    const earlier = Object.keys(request.cookies).filter((name) => name.startsWith(cookieOf(sessions, '')));
    for (const name of earlier.slice(0, 1 - MOST_ATTEMPTS)) reply.clearCookie(name, sessions.cookieOptions);
    const { address, challenge } = begun;
    const attempt: Attempt = { ...challenge, page, expiresAt: Date.now() + ATTEMPT_SECONDS * 1000 };
    const name = cookieOf(sessions, challenge.state);
    const sealed = cipher.seal(name, JSON.stringify(attempt)).toString('base64url');
    return reply.setCookie(name, sealed, { ...sessions.cookieOptions, maxAge: ATTEMPT_SECONDS }).redirect(address.href);
  });
}

function finish(scope: Scope, store: Store, sessions: Sessions, provider: Provider): void {
  const schema = { ...hidden, querystring: Type.Object({ state: Type.Optional(Type.String()) }) };
  // Its address holds the provider's code, which must stay out of the log.
  scope.get(CALLBACK_PATH, { schema, logLevel: 'warn' }, async (request, reply) => {
    const name = cookieOf(sessions, request.query.state ?? '');
    const attempt = attemptIn(store, request, name);
    if (!attempt) return fail(reply, `${sessions.origin}/`, 'expired');
    reply.clearCookie(name, sessions.cookieOptions);

    const { search } = new URL(request.url, sessions.origin);
    const answer = await provider.finish(search, attempt, request.log).catch((error: unknown) => {
      request.log.warn({ reason: reasonOf(error) }, 'A sign-in failed');
      return isDenial(error) ? ('denied' as const) : ('refused' as const);
    });
    if (typeof answer === 'string') return fail(reply, attempt.page, answer);
    await sessions.start(request, reply, answer);
    return reply.redirect(attempt.page);
  });
}

const cookieOf = (sessions: Sessions, state: string): string => sessions.cookieName(`attempt-${state}`);

function attemptIn({ cipher }: Store, { cookies }: FastifyRequest, name: string): Attempt | undefined {
  try {
    const attempt = JSON.parse(cipher.open(name, Buffer.from(cookies[name] ?? '', 'base64url'))) as Attempt;
    return attempt.expiresAt > Date.now() ? attempt : undefined;
  } catch {
    // There is no such cookie, or this service's key did not seal it.
    return undefined;
  }
}

/** A whole address, so that no browser can read a path such as `//example.org` as another host. */
function ownPage(origin: string, wanted = ''): string {
  const home = `${origin}/`;
  const page = URL.canParse(wanted, home) ? new URL(wanted, home).href : home;
  return page.startsWith(home) && page.length <= LONGEST_ADDRESS ? page : home;
}

/** The page has the words for it, so that no link can put its own there. */
function fail(reply: FastifyReply, page: string, failure: SignInFailure): FastifyReply {
  return reply.redirect(new URL(`#sign-in=${failure}`, page).href);
}

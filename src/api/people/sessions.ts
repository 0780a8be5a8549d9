import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { membershipsOf } from '../../store/people/members.ts';
import { endSession, findSignedIn, type Person, startSession } from '../../store/people/sessions.ts';
import type { Store } from '../../store/store.ts';
import { digestOfText } from '../../support/digest.ts';
import type { Identity } from '../auth.ts';
import { Problem } from '../problems.ts';
import { ROLES } from '../schemas/project.ts';
import { recordedName } from './claims.ts';
import type { SignInSettings } from './settings.ts';
import { whoIs } from './who.ts';

/** People's sessions, between the cookie and the store. Nothing is kept in the process, so any replica serves them. */
export class Sessions {
  /** Where the pages are. */
  readonly origin: string;
  readonly cookieOptions: CookieSerializeOptions;
  readonly #store: Store;
  readonly #settings: SignInSettings;

  constructor(store: Store, settings: SignInSettings) {
    this.#store = store;
    this.#settings = settings;
    this.origin = new URL(settings.publicUrl).origin;
    // Lax, so that a link in a pull request opens signed in.
    this.cookieOptions = { path: '/', httpOnly: true, sameSite: 'lax', secure: this.origin.startsWith('https:') };
  }

  /** With the prefix, a browser lets no sibling domain set the cookie. */
  cookieName(purpose: string): string {
    return `${this.cookieOptions.secure ? '__Host-' : ''}crosscheck-${purpose}`;
  }

  async start(request: FastifyRequest, reply: FastifyReply, person: Person): Promise<void> {
    await this.#forget(request);
    const maxAge = this.#settings.sessionHours * 3600;
    const secret = await startSession(this.#store, person, maxAge);
    reply.setCookie(this.cookieName('session'), secret, { ...this.cookieOptions, maxAge });
  }

  async end(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    this.#refuseOtherSites(request);
    await this.#forget(request);
    reply.clearCookie(this.cookieName('session'), this.cookieOptions);
  }

  /** Roles are read for each request, so a change to them holds at once. */
  async identify(request: FastifyRequest): Promise<Identity | undefined> {
    const secret = request.cookies[this.cookieName('session')];
    const person = secret === undefined ? undefined : await findSignedIn(this.#store, secret);
    if (person?.issuer !== this.#settings.issuer) return undefined;
    this.#refuseOtherSites(request);
    const names = whoIs(person);
    const memberships = await membershipsOf(this.#store, person.issuer, names);
    // In the maps below the last of a project wins.
    memberships.sort((left, right) => ROLES.indexOf(left.role) - ROLES.indexOf(right.role));
    return {
      id: `person ${digestOfText(JSON.stringify([person.issuer, person.subject]))}`,
      name: recordedName(person),
      isServiceAdmin: this.#settings.admins.some((admin) => names.includes(admin)),
      roles: new Map(memberships.map(({ project, role }) => [project.id, role])),
      person: { ...person, roles: Object.fromEntries(memberships.map(({ project, role }) => [project.name, role])) },
    };
  }

  async #forget({ cookies }: FastifyRequest): Promise<void> {
    const secret = cookies[this.cookieName('session')];
    if (secret !== undefined) await endSession(this.#store, secret);
  }

  /** SameSite is not enough: to a browser, a sibling domain or another port is the same site. */
  #refuseOtherSites({ method, headers }: FastifyRequest): void {
    if (['GET', 'HEAD'].includes(method) || headers.origin === this.origin) return;
    throw new Problem(403, `A signed-in person can make changes only from the pages at ${this.origin}.`);
  }
}

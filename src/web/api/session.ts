import { useSyncExternalStore } from 'react';
import type { SignInState } from './types.ts';

// Kept for the browser and not the tab, so that a link in a pull request opens signed in.
const TOKEN_KEY = 'crosscheck.token';
/** No tab can see the cookie, so a change of this tells the others that it is gone. */
const SIGNED_OUT_KEY = 'crosscheck.signed-out';

const listeners = new Set<() => void>();
let state: SignInState = { signInUrl: null, caller: null };
let refused: 'token' | 'session' | undefined;
let failure: string | undefined;

export const currentToken = (): string | null => localStorage.getItem(TOKEN_KEY);

/** Differs for each token and person, and is null for nobody. A token comes before the cookie, as it does in the API. */
export const currentSession = (): string | null => currentToken() ?? state.caller;

export const useSession = (): string | null => useSyncExternalStore(onSessionChange, currentSession);

/** Null if the service has no provider. */
export const useSignInUrl = (): string | null => useSyncExternalStore(onSessionChange, () => state.signInUrl);

/** What the service refused, if that is how the last session ended. */
export const lastRefused = (): typeof refused => refused;

/** Why the provider's sign-in failed, as the service put it in the address. */
export const signInFailure = (): string | undefined => failure;

/** Asks whether the cookie stands for someone. With no answer, a token can still be typed. */
export async function loadSession(): Promise<void> {
  const response = await fetch('/auth/session').catch(() => undefined);
  if (response?.ok) state = (await response.json().catch(() => state)) as SignInState;
  if (currentSession() !== null) announce();
}

export function signIn(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
  announce();
}

/** Throws if the service could not end the session, which then still holds. */
export async function signOut(): Promise<void> {
  if (state.caller !== null) {
    const response = await fetch('/auth/sign-out', { method: 'POST' }).catch(() => undefined);
    if (!response?.ok) throw new Error('You are still signed in, since the service did not answer. Try again.');
    localStorage.setItem(SIGNED_OUT_KEY, String(Date.now()));
  }
  localStorage.removeItem(TOKEN_KEY);
  forgetPerson(undefined);
}

/** For when the service no longer takes the present token or cookie. */
export function dropRefusedSession(): void {
  if (currentToken() === null) return forgetPerson('session');
  refused = 'token';
  localStorage.removeItem(TOKEN_KEY);
  announce();
}

function forgetPerson(cause: typeof refused): void {
  [state, refused, failure] = [{ ...state, caller: null }, cause, undefined];
  announce();
}

/** Takes `#token=TOKEN` and `#sign-in=FAILURE` out of the address, so that they are not shared with the page. */
export function takeSignInFromAddress(): void {
  // Tokens in base64 have plus signs, which a query would read as spaces.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'));
  if (!given.has('token') && !given.has('sign-in')) return;
  history.replaceState(null, '', location.pathname + location.search);
  failure = given.get('sign-in') ?? undefined;
  const token = given.get('token');
  if (token) signIn(token);
}

function announce(): void {
  for (const listener of listeners) listener();
}

export function onSessionChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

addEventListener('storage', ({ key }) => (key === SIGNED_OUT_KEY ? forgetPerson(undefined) : announce()));

import { useSyncExternalStore } from 'react';

// Kept for the browser and not the tab, so that a link in a pull request opens signed in.
const TOKEN_KEY = 'crosscheck.token';

const listeners = new Set<() => void>();
let wasRefused = false;

export const currentToken = (): string | null => localStorage.getItem(TOKEN_KEY);

export const useToken = (): string | null => useSyncExternalStore(onSessionChange, currentToken);

/** Whether the last session ended because the service refused its token. */
export const tokenWasRefused = (): boolean => wasRefused;

export function signIn(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
  announce();
}

export function signOut(cause: 'asked' | 'refused'): void {
  wasRefused = cause === 'refused';
  localStorage.removeItem(TOKEN_KEY);
  announce();
}

/** Signs in with `#token=TOKEN`, and takes it out of the address so that it is not shared with the page. */
export function takeTokenFromAddress(): void {
  // Tokens in base64 have plus signs, which a query would read as spaces.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (token === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  if (token !== '') signIn(token);
}

function announce(): void {
  for (const listener of listeners) listener();
}

export function onSessionChange(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', listener);
  };
}

import { navigate, useSearch } from 'wouter/use-browser-location';

/** Parameters that are undefined or empty are left out of an address. */
export type Query = Readonly<Record<string, string | number | undefined>>;

export interface Address {
  /** A parameter's value, or the empty string. */
  readonly read: (name: string) => string;
  /** This page's address with some parameters changed. */
  readonly with: (changes: Query) => string;
  /** Goes there without a new entry in the browser's history. */
  readonly set: (changes: Query) => void;
}

export function withQuery(path: string, query: Query): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== '') parameters.set(name, String(value));
  }
  return parameters.size > 0 ? `${path}?${parameters.toString()}` : path;
}

/** The state of a view lives in its address, so that it can be shared. */
export function useAddress(): Address {
  const parameters = new URLSearchParams(useSearch());
  const changed = (changes: Query): string =>
    withQuery(location.pathname, { ...Object.fromEntries(parameters), ...changes });
  return {
    read: (name) => parameters.get(name) ?? '',
    with: changed,
    set: (changes) => navigate(changed(changes), { replace: true, state: history.state as unknown }),
  };
}

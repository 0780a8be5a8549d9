// What the reader did to a view that is not worth an address, such as opening a list further. It is kept with the entry
// in the browser's history, so that Back and a reload lead to the same place.
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { useSearch } from 'wouter/use-browser-location';

type Memory = Readonly<Record<string, unknown>> | null;

export const recall = (key: string): unknown => (history.state as Memory)?.[key];

export function remember(key: string, value: unknown): void {
  if (recall(key) !== value) history.replaceState({ ...(history.state as Memory), [key]: value }, '');
}

const Prefix = createContext('');

/** Keeps what is remembered inside it apart from what its siblings remember. */
export function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return <Prefix value={`${useContext(Prefix)}${name}\n`}>{children}</Prefix>;
}

/** State that outlasts Back and a reload. It is undefined until it is set. */
export function useRemembered<Value>(name: string): [Value | undefined, (value: Value) => void] {
  const key = useContext(Prefix) + name;
  const [known, setKnown] = useState<{ key: string; value: Value | undefined }>();
  const value = known?.key === key ? known.value : (recall(key) as Value | undefined);
  const search = useSearch();
  // A link within the page starts a new entry, which must know it too.
  useEffect(() => {
    if (value !== undefined) remember(key, value);
  }, [key, value, search]);
  return [value, (next) => setKnown({ key, value: next })];
}

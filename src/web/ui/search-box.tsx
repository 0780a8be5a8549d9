import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { type Query, useAddress } from './address.ts';

const PAUSE_MS = 200;

interface SearchBoxProps {
  parameter: string;
  label: string;
  /** Other parameters that change with it. */
  alsoSets?: Query;
}

/** A text filter, which goes into the address when typing pauses. */
export function SearchBox({ parameter, label, alsoSets }: SearchBoxProps): ReactNode {
  const address = useAddress();
  const [typed, setTyped] = useState<string>();
  function enter(text: string): void {
    if (text.trim() !== address.read(parameter)) address.set({ ...alsoSets, [parameter]: text.trim() });
  }
  const commit = useEffectEvent(enter);
  useEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(() => commit(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  function leave(): void {
    if (typed !== undefined) enter(typed);
    setTyped(undefined);
  }

  return (
    <label className="search">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        value={typed ?? address.read(parameter)}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={leave}
      />
    </label>
  );
}

import type { ReactNode } from 'react';
import { useAddress } from '../ui/address.ts';

/** More are chosen from a menu. */
const MAX_TABS = 8;

/** The file that the address names or else the first, and how to choose another. */
export function useChosenFile(names: readonly string[]): [string, (name: string) => void] {
  const address = useAddress();
  const name = names.find((file) => file === address.read('file')) ?? names[0] ?? '';
  return [name, (file) => address.set({ file, line: '' })];
}

export function FileTabs({ names }: { names: readonly string[] }): ReactNode {
  const [chosen, choose] = useChosenFile(names);
  if (names.length > MAX_TABS) {
    return (
      <select className="input" aria-label="File" value={chosen} onChange={({ target }) => choose(target.value)}>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    );
  }
  return (
    <div className="tabs" role="group" aria-label="Files">
      {names.map((name) => (
        <button
          key={name}
          ref={name === chosen ? scrollToTab : undefined}
          type="button"
          aria-current={name === chosen || undefined}
          onClick={() => choose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

/** Only sideways: `scrollIntoView` would move the page too. */
function scrollToTab(tab: HTMLElement | null): void {
  const row = tab?.parentElement;
  row?.scrollTo({ left: (tab?.offsetLeft ?? 0) - row.clientWidth / 4 });
}

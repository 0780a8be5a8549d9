import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from './address.ts';
import { Part } from './visit.tsx';

export interface Tab {
  readonly id: string;
  readonly label: string;
  readonly count?: number;
  readonly content: ReactNode;
}

/** Views of one thing. The address names the chosen one, unless that is the first. */
export function Tabs({ tabs }: { tabs: readonly Tab[] }): ReactNode {
  const address = useAddress();
  const chosen = tabs.find(({ id }) => id === address.read('tab')) ?? tabs[0];
  return (
    <>
      <nav className="tabs" aria-label="Views">
        {tabs.map(({ id, label, count }, index) => (
          <Link
            key={id}
            href={address.with({ tab: index === 0 ? '' : id })}
            aria-current={id === chosen?.id || undefined}
          >
            {label} {count !== undefined && <span className="count">{count.toLocaleString('en')}</span>}
          </Link>
        ))}
      </nav>
      <Part name={chosen?.id ?? ''}>{chosen?.content}</Part>
    </>
  );
}

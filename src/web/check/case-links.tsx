import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../ui/address.ts';
import { Paged } from '../ui/paged.tsx';
import { includesText } from '../ui/words.ts';

/** The XRs that a change or diagnostic touches, with any that the search finds first. */
export function CaseLinks({ cases, tab = 'xrs' }: { cases: readonly string[]; tab?: 'xrs' | 'generated' }): ReactNode {
  const address = useAddress();
  const rank = (id: string): number => Number(includesText(id, address.read('q')));
  if (cases.length === 0) return null;
  return (
    <div className="names">
      <Paged items={cases.toSorted((left, right) => rank(right) - rank(left))} size={4} step={100} noun="XR">
        {(id) => (
          <Link key={id} href={address.with({ tab, case: id, q: '', filter: '' })} onClick={() => scrollTo(0, 0)}>
            {id}
          </Link>
        )}
      </Paged>
    </div>
  );
}

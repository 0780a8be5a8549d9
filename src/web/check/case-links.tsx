import { createContext, type ReactNode, useContext, useMemo } from 'react';
import { Link } from 'wouter';
import type { CaseHeading } from '../api/types.ts';
import { useAddress } from '../ui/address.ts';
import { Paged } from '../ui/paged.tsx';
import { includesText } from '../ui/words.ts';

const Labels = createContext<ReadonlyMap<string, string>>(new Map());

/** A case's id, with its cluster unless the id has that already. */
export function labelOfCase({ id, cluster }: CaseHeading): string {
  return cluster === undefined || id.endsWith(`@${cluster}`) ? id : `${id} in ${cluster}`;
}

/** Lets the links within it say which cluster each XR is in. */
export function ClustersOfCases({
  headings,
  children,
}: {
  headings: readonly CaseHeading[];
  children: ReactNode;
}): ReactNode {
  const labels = useMemo(() => new Map(headings.map((heading) => [heading.id, labelOfCase(heading)])), [headings]);
  return <Labels.Provider value={labels}>{children}</Labels.Provider>;
}

/** The XRs that a change or diagnostic touches, with any that the search finds first. */
export function CaseLinks({ cases, tab = 'xrs' }: { cases: readonly string[]; tab?: 'xrs' | 'generated' }): ReactNode {
  const address = useAddress();
  const labels = useContext(Labels);
  const rank = (id: string): number => Number(includesText(id, address.read('q')));
  if (cases.length === 0) return null;
  return (
    <div className="names">
      <Paged items={cases.toSorted((left, right) => rank(right) - rank(left))} size={4} step={100} noun="XR">
        {(id) => (
          <Link key={id} href={address.with({ tab, case: id, q: '', filter: '' })} onClick={() => scrollTo(0, 0)}>
            {labels.get(id) ?? id}
          </Link>
        )}
      </Paged>
    </div>
  );
}

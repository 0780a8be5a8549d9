import { createContext, type ReactNode, useContext, useMemo, useState } from 'react';
import { Link } from 'wouter';
import { type Query, useAddress } from '../ui/address.ts';

interface Links {
  readonly query: Query;
  /** Counted, so that a link leads to its line again when the address names that already. */
  readonly follows: number;
  readonly follow: () => void;
}

const LinksContext = createContext<Links | undefined>(undefined);

/** For a page that has the files. Places within it link to their line, with `query` added to the address. */
export function SourceLinks({ query = {}, children }: { query?: Query; children: ReactNode }): ReactNode {
  const [follows, setFollows] = useState(0);
  return <LinksContext value={{ query, follows, follow: () => setFollows(follows + 1) }}>{children}</LinksContext>;
}

/** Plain text on a page that lacks the files. */
export function PlaceLink({
  place,
  children,
}: {
  place: { file?: string; line?: number };
  children: string;
}): ReactNode {
  const address = useAddress();
  const links = useContext(LinksContext);
  if (!links) return children;
  return (
    <Link
      className="place-link"
      href={address.with({ ...links.query, file: place.file, line: place.line })}
      onClick={links.follow}
    >
      {children}
    </Link>
  );
}

/** The line of a file that the address names. It is a new object each time that a link is followed. */
export function useSoughtLine(file: string): { readonly line: number } | undefined {
  const address = useAddress();
  const follows = useContext(LinksContext)?.follows;
  const line = address.read('file') === file ? Number.parseInt(address.read('line'), 10) : 0;
  return useMemo(() => (line > 0 ? { line, follows } : undefined), [line, follows]);
}

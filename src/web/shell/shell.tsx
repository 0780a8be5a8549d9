import './shell.css';
import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { useMe } from '../api/lasting.ts';
import { signOut } from '../api/session.ts';
import logo from '../logo.svg';
import { scrollToRememberedPlace } from '../ui/scrolling.ts';
import { Callout } from '../ui/states.tsx';
import { Boundary } from './boundary.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

const SECTIONS = [
  { label: 'Projects', href: '/projects', covers: /^\/(projects|checks)/ },
  { label: 'Renders', href: '/renders', covers: /^\/renders/ },
  { label: 'Try it', href: '/try', covers: /^\/try/ },
];

export function Shell({ isSignedIn, children }: { isSignedIn: boolean; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const leaving = useMutation({ mutationFn: signOut });
  const main = useRef<HTMLElement>(null);
  const lastPath = useRef(path);
  // As after a real page load, the keyboard starts at the top, and the reader too unless they are coming back.
  useEffect(() => {
    if (lastPath.current === path) return;
    lastPath.current = path;
    main.current?.focus({ preventScroll: true });
    scrollToRememberedPlace();
  }, [path]);

  return (
    <>
      <header className="masthead">
        <button type="button" className="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Link href="/" className="brand" aria-label="Crosscheck">
          <img src={logo} alt="" width={22} height={22} /> <span>Crosscheck</span>
        </Link>
        {isSignedIn && <Sections path={path} />}
        <div className="masthead-tools pushed">
          <ThemeSwitch />
          {isSignedIn && <SignOut onClick={() => leaving.mutate()} />}
        </div>
      </header>
      <main ref={main} className="stack" tabIndex={-1}>
        {leaving.error && <Callout tone="bad">{leaving.error.message}</Callout>}
        <Boundary key={path}>{children}</Boundary>
      </main>
    </>
  );
}

function Sections({ path }: { path: string }): ReactNode {
  return (
    <nav aria-label="Main">
      {SECTIONS.map(({ label, href, covers }) => (
        <Link key={href} href={href} className="button quiet" aria-current={covers.test(path) || undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

function SignOut({ onClick }: { onClick: () => void }): ReactNode {
  const { data: me } = useMe();
  return (
    <button type="button" className="button quiet" title="Sign out" onClick={onClick}>
      <span className="unseen">Sign out</span> <span className="caller clipped">{me?.name}</span> <LogOut />
    </button>
  );
}

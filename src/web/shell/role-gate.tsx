import type { ReactNode } from 'react';
import { useMe } from '../api/lasting.ts';
import { currentToken } from '../api/session.ts';
import type { Me } from '../api/types.ts';
import { PageHeader } from '../ui/page-header.tsx';
import { Loaded } from '../ui/states.tsx';
import { visible } from '../ui/words.ts';

/** Stands in for every page while a person has no role. A token always has one, so its pages do not wait. */
export function RoleGate({ children }: { children: ReactNode }): ReactNode {
  const query = useMe();
  if (currentToken() !== null) return children;
  return (
    <Loaded query={query}>
      {({ role, person }) => (role === null && person ? <NoRole person={person} /> : children)}
    </Loaded>
  );
}

function NoRole({ person: { email, groups, subject } }: { person: NonNullable<Me['person']> }): ReactNode {
  const names = [...(email ? [email] : []), `subject:${subject}`, ...groups.map((group) => `group:${group}`)];
  return (
    <div className="card stack sign-in">
      <PageHeader title="You have no role yet" />
      <p>You are signed in, but are a member of no project. A project's admin can add you as any of these:</p>
      <ul className="stack-tight own-names">
        {names.map((name) => (
          <li key={name}>
            <code>{visible(name)}</code>
          </li>
        ))}
      </ul>
      {!email && <p className="muted small">Your identity provider gave no verified e-mail address.</p>}
      <p className="muted small">If you have just joined a group, sign out and in again.</p>
      <button type="button" className="button" onClick={() => location.reload()}>
        Look again
      </button>
    </div>
  );
}

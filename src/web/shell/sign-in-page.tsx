import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { request } from '../api/client.ts';
import { lastRefused, signIn, signInFailure, useSignInUrl } from '../api/session.ts';
import type { SignInFailure } from '../api/types.ts';
import { withQuery } from '../ui/address.ts';
import { PageHeader } from '../ui/page-header.tsx';
import { Callout } from '../ui/states.tsx';

const FAILURES = new Map<string | undefined, string>(
  Object.entries({
    unreachable: "The service cannot use your identity provider. The service's log says why.",
    expired: 'That sign-in took too long, or began in another browser. Try again, with cookies allowed.',
    denied: 'Your identity provider did not let you in, or you declined.',
    refused: "Your identity provider's answer was not accepted. The service's log says why.",
  } satisfies Record<SignInFailure, string>),
);

const REFUSALS = { token: 'Your token is not valid, or has been revoked.', session: 'Your session has ended.' };

/** Shown at any address, which opens once the person or token is accepted. */
export function SignInPage(): ReactNode {
  const [token, setToken] = useState('');
  const signInUrl = useSignInUrl();
  const attempt = useMutation({
    mutationFn: (typed: string) => request(typed, '/me'),
    onSuccess: (_caller, typed) => signIn(typed),
  });
  const refused = lastRefused();
  const earlier = refused ? REFUSALS[refused] : FAILURES.get(signInFailure());
  const problem = attempt.isIdle ? earlier : attempt.error?.message;
  const page = location.pathname + location.search + location.hash;
  return (
    <form
      className="card stack sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(token.trim());
      }}
    >
      <PageHeader title="Sign in" />
      {problem && <Callout tone="bad">{problem}</Callout>}
      {signInUrl && (
        <a className="button primary" href={withQuery(signInUrl, { page })}>
          Continue with single sign-on
        </a>
      )}
      <p className="muted">
        {signInUrl
          ? 'Or use a token.'
          : 'Use a token for your project, or the admin token. The service says where that is when it starts.'}
      </p>
      <label className="field">
        Token
        <input
          className="input"
          type="password"
          autoComplete="current-password"
          autoFocus={!signInUrl}
          required
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
      </label>
      <button type="submit" className={signInUrl ? 'button' : 'button primary'} disabled={attempt.isPending}>
        Sign in
      </button>
    </form>
  );
}

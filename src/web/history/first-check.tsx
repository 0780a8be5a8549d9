import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { useNewToken, useProject } from '../api/projects.ts';
import { useRights } from '../api/rights.ts';
import type { Project } from '../api/types.ts';
import { Copyable } from '../ui/copyable.tsx';
import { Form, Submit, TextField } from '../ui/form.tsx';
import { Loaded, Notice } from '../ui/states.tsx';

/** Stands in the place of a project's empty history, and shows the two ways to a first check. */
export function FirstCheck({ name }: { name: string }): ReactNode {
  const rights = useRights(name);
  const query = useProject(name);
  if (!rights) return null;
  if (!rights.isAdmin) return <Notice title="No checks yet">They come from a connected repository, or from CI.</Notice>;
  return (
    <Loaded query={query}>
      {(project) => (
        <div className="first-steps">
          <FromTerminal project={project} />
          <FromRepository project={project} mayConnect={rights.isServiceAdmin} />
        </div>
      )}
    </Loaded>
  );
}

function FromTerminal({ project: { name, defaultBranch } }: { project: Project }): ReactNode {
  const creation = useNewToken(name);
  const [base, setBase] = useState(defaultBranch ?? 'main');
  const flags = ['--server', location.origin, '--project', name, '--base', base.trim() || 'main'];
  return (
    <section className="card stack-tight first-step">
      <h2>Check a branch now</h2>
      <p className="muted">
        No checks yet. One command shows what a branch of your repository does to every XR, and keeps it here.
      </p>
      <Form
        progress={creation}
        onSubmit={() => creation.data ?? creation.mutate({ name: 'terminal', role: 'submit' })}
        actions={!creation.data && <Submit progress={creation}>Make a token and show the command</Submit>}
      >
        <TextField
          label="Compare with"
          hint="The branch that changes are merged into."
          value={base}
          onChange={({ target }) => setBase(target.value)}
        />
        {creation.data && (
          <>
            <p>Paste this in your repository, on the branch that has the change:</p>
            <Copyable
              name="Command"
              text={`CROSSCHECK_TOKEN=${creation.data.token} crosscheck check ${flags.map(quoted).join(' ')}`}
            />
            <p className="muted small">
              If the command is not found, run <code>npm link</code> in Crosscheck's folder. The token is not shown
              again. It is named “terminal”, and may send checks but not approve them.
            </p>
          </>
        )}
      </Form>
    </section>
  );
}

function FromRepository({
  project: { name, repository },
  mayConnect,
}: {
  project: Project;
  mayConnect: boolean;
}): ReactNode {
  return (
    <section className="card stack-tight first-step">
      <h2>Check every pull request</h2>
      <p className="muted">
        {repository
          ? `${repository.slug} is connected. Push to it or open a pull request, and the check appears here.`
          : `${mayConnect ? 'Connect' : 'An admin of the service can connect'} a repository on GitHub, GitLab or Gitea. A change that deletes something is then held until someone approves it.`}
      </p>
      {(repository || mayConnect) && (
        <div className="row">
          <Link className="button" href={`${projectRoute(name)}/settings`}>
            {repository ? 'See the connection' : 'Connect a repository'}
          </Link>
        </div>
      )}
    </section>
  );
}

/** As one word of a shell's command. */
function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

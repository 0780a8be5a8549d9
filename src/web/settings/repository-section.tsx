import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { projectRoute } from '../api/checks.ts';
import { post } from '../api/client.ts';
import { useProjectChange } from '../api/projects.ts';
import type { Rights } from '../api/rights.ts';
import type { ConnectionTest, Project, Repository, WebhookRegistration } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Callout, Loading } from '../ui/states.tsx';
import { ConnectionFindings, WebhookByHand } from './connection-results.tsx';
import { FORGES, RepositoryForm } from './repository-form.tsx';
import { Section } from './section.tsx';

export function RepositorySection({ project, rights }: { project: Project; rights: Rights }): ReactNode {
  const { name, repository } = project;
  const [isEditing, setEditing] = useState(false);
  const trial = useMutation({ mutationFn: (registers: boolean) => tryConnection(name, registers) });
  const saved = (needsWebhook: boolean): void => {
    setEditing(false);
    trial.mutate(needsWebhook);
  };
  const button = (label: string, onClick: () => void): ReactNode => (
    <button
      type="button"
      className="button"
      aria-disabled={trial.isPending}
      onClick={() => trial.isPending || onClick()}
    >
      {label}
    </button>
  );
  return (
    <Section
      title="Repository"
      about="The service checks its pushes and pull requests, and reports back with a status and a comment."
    >
      {repository && !isEditing ? (
        <>
          <div className="padded stack-tight">
            <RepositoryFacts {...repository} />
            {rights.isAdmin && (
              <div className="row">
                {button('Test the connection', () => trial.mutate(false))}
                {rights.isServiceAdmin && (
                  <>
                    {button('Register the webhook', () => trial.mutate(true))}
                    {button('Edit', () => setEditing(true))}
                    <DisconnectButton name={name} />
                  </>
                )}
              </div>
            )}
          </div>
          {trial.isPending && <Loading>Testing the connection…</Loading>}
          {trial.error && <Callout tone="bad">{trial.error.message}</Callout>}
          {trial.data?.webhook?.problem && <WebhookByHand {...trial.data.webhook} />}
          {trial.data && <ConnectionFindings {...trial.data.test} />}
        </>
      ) : (
        <div className="padded">
          {rights.isServiceAdmin ? (
            <RepositoryForm project={project} onSaved={saved} onCancel={repository && (() => setEditing(false))} />
          ) : (
            <p className="muted">None is connected. An admin of the service can connect one.</p>
          )}
        </div>
      )}
    </Section>
  );
}

async function tryConnection(
  name: string,
  registers: boolean,
): Promise<{ webhook?: WebhookRegistration; test: ConnectionTest }> {
  const ask = <Reply,>(part: string): Promise<Reply> =>
    post(`${projectRoute(name)}/${part}`, { serviceUrl: location.origin });
  const webhook = registers ? await ask<WebhookRegistration>('webhook-registrations') : undefined;
  return { webhook, test: await ask('connection-tests') };
}

function RepositoryFacts({ forge, slug, cloneUrl, folder, statusName = 'crosscheck' }: Repository): ReactNode {
  return (
    <div>
      <strong>{slug}</strong>
      <div className="facts">
        <span>{FORGES[forge]}</span>
        <span>{cloneUrl}</span>
        {folder && <span>Folder {folder}</span>}
        <span>Status {statusName}</span>
      </div>
    </div>
  );
}

function DisconnectButton({ name }: { name: string }): ReactNode {
  const change = useProjectChange(name);
  return (
    <DialogButton
      label="Disconnect"
      title="Disconnect the repository"
      deed="Disconnect"
      isDangerous
      progress={change}
      onSubmit={() => change.mutateAsync({ repository: null })}
    >
      <p>
        Its secrets are forgotten, and the history stays. Remove the webhook and the required status on the forge, or
        merges will wait for ever.
      </p>
    </DialogButton>
  );
}

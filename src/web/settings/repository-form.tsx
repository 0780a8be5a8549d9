import { type ReactNode, useState } from 'react';
import { useProjectChange } from '../api/projects.ts';
import type { Project, Repository, RepositorySettings } from '../api/types.ts';
import { ChoiceField, type Entered, Form, Submit, TextField } from '../ui/form.tsx';

type ForgeKind = Repository['forge'];

export const FORGES: Readonly<Record<ForgeKind, string>> = {
  github: 'GitHub',
  gitlab: 'GitLab',
  gitea: 'Gitea or Forgejo',
};

const TOKEN_NEEDS: Readonly<Record<ForgeKind, string>> = {
  github: 'It needs to read contents, and to write commit statuses and pull requests.',
  gitlab: 'It needs the scope api, and a role that may merge into the default branch.',
  gitea:
    'It needs the scopes write:repository and write:issue. For approvals by comment, its account must be an admin of the repository.',
};

const ACCESS = { token: 'A token', app: 'A GitHub App' };

interface RepositoryFormProps {
  project: Project;
  /** `needsWebhook` says that the forge does not know this webhook yet. */
  onSaved: (needsWebhook: boolean) => void;
  onCancel?: () => void;
}

export function RepositoryForm({ project, onSaved, onCancel }: RepositoryFormProps): ReactNode {
  const stored = project.repository;
  const change = useProjectChange(project.name);
  const [forge, setForge] = useState(stored?.forge ?? 'github');
  const [access, setAccess] = useState(stored?.app ? 'app' : 'token');
  const usesApp = forge === 'github' && access === 'app';
  const hasToken = stored !== undefined && stored.app === undefined;
  const save = (entered: Entered): void => {
    const repository = settingsOf(entered, forge, stored);
    const needsWebhook = repository.cloneUrl !== stored?.cloneUrl || repository.webhookSecret !== undefined;
    // Unlike the callbacks of `mutate`, this is called even though a saved form is no longer shown.
    change.mutateAsync({ repository }).then(
      () => onSaved(needsWebhook),
      () => {},
    );
  };
  const actions = (
    <>
      <Submit progress={change}>{stored ? 'Save and test' : 'Connect'}</Submit>
      {onCancel && (
        <button type="button" className="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </>
  );
  const secret = { type: 'password', autoComplete: 'new-password', placeholder: stored && 'Unchanged' };
  return (
    <Form progress={change} onSubmit={save} actions={actions}>
      <div className="fields">
        <ChoiceField
          label="Forge"
          choices={FORGES}
          value={forge}
          onChange={({ target }) => setForge(target.value as ForgeKind)}
        />
        <TextField
          label="Address"
          name="cloneUrl"
          placeholder="https://github.com/acme/compositions"
          defaultValue={stored?.cloneUrl}
          required
        />
      </div>
      {forge === 'github' && (
        <ChoiceField
          label="Connect with"
          choices={ACCESS}
          value={access}
          onChange={({ target }) => setAccess(target.value)}
        />
      )}
      {usesApp ? (
        <div className="fields">
          <TextField label="App's id" name="appId" hint={TOKEN_NEEDS.github} defaultValue={stored?.app?.id} required />
          <TextField
            label="Private key"
            name="privateKey"
            hint="Paste the text of the .pem file."
            {...secret}
            placeholder={stored?.app && secret.placeholder}
            required={!stored?.app}
          />
        </div>
      ) : (
        <TextField
          label="Access token"
          name="token"
          hint={TOKEN_NEEDS[forge]}
          {...secret}
          placeholder={hasToken ? secret.placeholder : undefined}
          required={!hasToken}
        />
      )}
      <details>
        <summary>More settings</summary>
        <div className="fields">
          <TextField label="Folder" name="folder" placeholder="The whole repository" defaultValue={stored?.folder} />
          <TextField
            label="Name of the status"
            name="statusName"
            placeholder="crosscheck"
            defaultValue={stored?.statusName}
          />
          <TextField label="Path in the API" name="slug" placeholder="From the address" defaultValue={stored?.slug} />
          <TextField
            label="Root of the API"
            name="apiUrl"
            placeholder="From the address"
            defaultValue={stored?.apiUrl}
          />
          <TextField
            label="Webhook's secret"
            name="webhookSecret"
            {...secret}
            placeholder={secret.placeholder ?? 'Generated'}
          />
        </div>
      </details>
    </Form>
  );
}

function settingsOf(entered: Entered, forge: ForgeKind, stored: Repository | undefined): RepositorySettings {
  const given = (name: string): string | undefined => entered(name) || undefined;
  const cloneUrl = entered('cloneUrl');
  const hasMoved = cloneUrl !== stored?.cloneUrl || forge !== stored.forge;
  // What belonged to the old address is worked out anew, unless it was edited too.
  const derived = (name: 'slug' | 'apiUrl'): string | undefined =>
    hasMoved && given(name) === stored?.[name] && !cloneUrl.startsWith('file:') ? undefined : given(name);
  return {
    forge,
    cloneUrl,
    slug: derived('slug'),
    apiUrl: derived('apiUrl'),
    folder: given('folder'),
    statusName: given('statusName'),
    token: given('token'),
    app: given('appId') ? { id: entered('appId'), privateKey: given('privateKey') } : undefined,
    webhookSecret: given('webhookSecret'),
  };
}

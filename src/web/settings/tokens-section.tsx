import type { ReactNode } from 'react';
import { projectRoute } from '../api/checks.ts';
import { remove } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { useChange, useNewToken } from '../api/projects.ts';
import type { Project, Token } from '../api/types.ts';
import { Copyable } from '../ui/copyable.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { ChoiceField, type Entered, Form, Submit, TextField } from '../ui/form.tsx';
import { Moment } from '../ui/moment.tsx';
import { visible } from '../ui/words.ts';
import { Rows, Section } from './section.tsx';

const ROLES: Readonly<Record<Token['role'], string>> = {
  read: 'read: see the project',
  submit: 'submit: send checks, as CI does',
  snapshot: 'snapshot: only send snapshots',
  approve: 'approve: approve changes',
  admin: 'admin: change settings too',
};

export function TokensSection({ project: { name } }: { project: Project }): ReactNode {
  const route = `${projectRoute(name)}/tokens`;
  const tokens = useList<Token>(route, {});
  const creation = useNewToken(name);
  const create = (entered: Entered, form: HTMLFormElement): void =>
    creation.mutate(
      { name: entered('name'), role: entered('role') as Token['role'] },
      { onSuccess: () => form.reset() },
    );
  return (
    <Section title="Tokens" about="For CI jobs and commands, which read one from CROSSCHECK_TOKEN.">
      <div className="padded stack-tight">
        <Form progress={creation} onSubmit={create} actions={<Submit progress={creation}>Create token</Submit>}>
          <div className="fields">
            <TextField
              label="Name"
              name="name"
              hint="The history shows it."
              placeholder="ci"
              maxLength={100}
              required
            />
            <ChoiceField label="Role" name="role" choices={ROLES} defaultValue="submit" />
          </div>
        </Form>
        {creation.data && (
          <>
            <p className="small" role="status">
              Copy the token <strong>{visible(creation.data.name)}</strong> now. It is not shown again.
            </p>
            <Copyable name="New token" text={creation.data.token} />
          </>
        )}
      </div>
      <Rows list={tokens} empty="No tokens yet.">
        {(token) => <TokenRow key={token.id} route={route} token={token} />}
      </Rows>
    </Section>
  );
}

function TokenRow({
  route,
  token: { id, name, role, createdAt, revokedAt },
}: {
  route: string;
  token: Token;
}): ReactNode {
  const revocation = useChange(route, () => remove(`${route}/${id}`));
  return (
    <li className="padded settings-row">
      <div>
        {revokedAt ? <s className="muted">{visible(name)}</s> : <strong>{visible(name)}</strong>}
        <div className="facts">
          <span>{role}</span>
          <span>
            Created <Moment time={createdAt} />
          </span>
          {revokedAt && (
            <span>
              Revoked <Moment time={revokedAt} />
            </span>
          )}
        </div>
      </div>
      {!revokedAt && (
        <DialogButton
          label="Revoke"
          title={`Revoke ${visible(name)}`}
          deed="Revoke"
          isDangerous
          progress={revocation}
          onSubmit={() => revocation.mutateAsync()}
        >
          <p>Whatever uses this token stops working at once. Approvals that were given with it stay.</p>
        </DialogButton>
      )}
    </li>
  );
}

import type { ReactNode } from 'react';
import { projectRoute } from '../api/checks.ts';
import { post, remove } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { useChange } from '../api/projects.ts';
import type { Member, Project } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { ChoiceField, type Entered, Form, Submit, TextField } from '../ui/form.tsx';
import { Moment } from '../ui/moment.tsx';
import { visible } from '../ui/words.ts';
import { Rows, Section } from './section.tsx';

const ROLES = {
  read: 'read: see the project',
  submit: 'submit: run checks too',
  approve: 'approve: approve changes too',
  admin: 'admin: change settings too',
};

export function MembersSection({ project: { name } }: { project: Project }): ReactNode {
  const route = `${projectRoute(name)}/members`;
  const members = useList<Member>(route, {});
  const saving = useChange(route, (member: { who: string; role: string }) => post(route, member));
  const save = (entered: Entered, form: HTMLFormElement): void =>
    saving.mutate({ who: entered('who'), role: entered('role') }, { onSuccess: () => form.reset() });
  return (
    <Section
      title="Members"
      about="People who sign in. Each has the strongest role that they or their groups are given."
    >
      <div className="padded stack-tight">
        <Form progress={saving} onSubmit={save} actions={<Submit progress={saving}>Give role</Submit>}>
          <div className="fields">
            <TextField
              label="Person or group"
              name="who"
              hint="An e-mail address, group:NAME or subject:ID. Give it again to change its role."
              placeholder="group:platform"
              maxLength={500}
              required
            />
            <ChoiceField label="Role" name="role" choices={ROLES} defaultValue="read" />
          </div>
        </Form>
      </div>
      <Rows list={members} empty="No members yet.">
        {(member) => <MemberRow key={member.id} route={route} member={member} />}
      </Rows>
    </Section>
  );
}

function MemberRow({ route, member }: { route: string; member: Member }): ReactNode {
  const removal = useChange(route, () => remove(`${route}/${member.id}`));
  const who = visible(member.who.replace(/^email:/, ''));
  return (
    <li className="padded settings-row">
      <div>
        <strong>{who}</strong>
        <div className="facts">
          <span>{member.role}</span>
          {member.issuer && <span>At {member.issuer}</span>}
          <span>
            Given by {visible(member.givenBy)} <Moment time={member.createdAt} />
          </span>
        </div>
      </div>
      <DialogButton
        label="Remove"
        title={`Remove ${who}`}
        deed="Remove"
        isDangerous
        progress={removal}
        onSubmit={() => removal.mutateAsync()}
      >
        <p>The role ends at once. Approvals and tokens that were made with it stay.</p>
      </DialogButton>
    </li>
  );
}

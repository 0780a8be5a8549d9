import { type ReactNode, useState } from 'react';
import { useProjectChange } from '../api/projects.ts';
import type { Rights } from '../api/rights.ts';
import type { Project } from '../api/types.ts';
import { type Entered, Form, Submit, TextField } from '../ui/form.tsx';
import { Callout } from '../ui/states.tsx';
import { counted } from '../ui/words.ts';
import { Section } from './section.tsx';

export function GeneralSection({ project, rights: { isAdmin } }: { project: Project; rights: Rights }): ReactNode {
  const change = useProjectChange(project.name);
  const [days, setDays] = useState(String(project.retentionDays ?? ''));
  const retentionDays = days === '' ? null : Number(days);
  const losesHistory = retentionDays !== null && retentionDays < (project.retentionDays ?? Infinity);
  const save = (entered: Entered): void =>
    change.mutate({
      defaultBranch: entered('defaultBranch') || null,
      retentionDays,
      forbidSelfApproval: entered('forbidSelfApproval') !== '',
    });
  const actions = isAdmin && (
    <>
      <Submit progress={change} tone={losesHistory ? 'danger' : 'primary'}>
        {losesHistory ? 'Save, and delete older history' : 'Save'}
      </Submit>
      <span className="muted small" role="status">
        {change.isSuccess && 'Saved'}
      </span>
    </>
  );
  return (
    <Section title="General" about="How approvals are given, and how long the history is kept.">
      <div className="padded" onInput={() => change.isSuccess && change.reset()}>
        <Form progress={change} onSubmit={save} actions={actions}>
          <div className="fields">
            <TextField
              label="Default branch"
              name="defaultBranch"
              hint="For checks from CI. A webhook names it itself."
              placeholder="main or master"
              defaultValue={project.defaultBranch ?? ''}
              disabled={!isAdmin}
            />
            <TextField
              label="Days of history"
              hint="Leave it empty to keep everything."
              type="number"
              min={1}
              max={36_500}
              value={days}
              onChange={({ target }) => setDays(target.value)}
              disabled={!isAdmin}
            />
          </div>
          <label className="tick-box">
            <input
              type="checkbox"
              name="forbidSelfApproval"
              defaultChecked={project.forbidSelfApproval}
              disabled={!isAdmin}
            />
            Forbid approving one's own change
          </label>
          {losesHistory && (
            <Callout tone="warn">
              Saving deletes the checks and renders that are over {counted(retentionDays, 'day')} old, for good.
            </Callout>
          )}
        </Form>
      </div>
    </Section>
  );
}

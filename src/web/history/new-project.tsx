import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { post } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { useChange } from '../api/projects.ts';
import { useRights } from '../api/rights.ts';
import type { Project } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Form, Submit, TextField } from '../ui/form.tsx';
import { Callout, Notice } from '../ui/states.tsx';

/** Stands in the place of an empty list of projects. */
export function FirstProject(): ReactNode {
  const rights = useRights();
  const creation = useCreation();
  if (!rights) return null;
  if (!rights.isServiceAdmin) return <Notice title="No projects yet">An admin can give you a role in one.</Notice>;
  return (
    <div className="card stack first-step">
      <div className="stack-tight">
        <h2>Set up your first check</h2>
        <p className="muted">
          A project keeps the checks of one repository. Name it, and the next page shows how to check a branch.
        </p>
      </div>
      <Form
        progress={creation}
        onSubmit={(entered) => creation.mutate(entered('name'))}
        actions={<Submit progress={creation}>Create project</Submit>}
      >
        <NameField />
      </Form>
      <p className="muted small">
        With no repository at hand, <Link href="/try">render an example</Link>.
      </p>
    </div>
  );
}

/** For the other page that a new installation may open on. */
export function FirstProjectHint(): ReactNode {
  const { data: projects } = useList<Project>('/projects', {});
  if (!useRights()?.isServiceAdmin || projects?.length !== 0) return null;
  return (
    <Callout tone="plain">
      To see what a change does to every XR of a repository, <Link href="/projects">set up your first check</Link>.
    </Callout>
  );
}

export function NewProjectButton(): ReactNode {
  const creation = useCreation();
  if (!useRights()?.isServiceAdmin) return null;
  const label = (
    <>
      <Plus /> New project
    </>
  );
  return (
    <DialogButton
      label={label}
      title="New project"
      deed="Create project"
      progress={creation}
      onSubmit={(entered) => creation.mutateAsync(entered('name'))}
    >
      <NameField />
    </DialogButton>
  );
}

function useCreation(): ReturnType<typeof useChange<void, string>> {
  const [, navigate] = useLocation();
  return useChange('/projects', async (name: string) =>
    navigate(projectRoute((await post<Project>('/projects', { name })).name)),
  );
}

function NameField(): ReactNode {
  const rule = 'Letters, digits, dots, dashes and underscores.';
  return (
    <TextField
      label="Name"
      name="name"
      placeholder="platform"
      hint={rule}
      title={rule}
      pattern="\s*[A-Za-z0-9][\w.\-]*\s*"
      maxLength={100}
      required
    />
  );
}

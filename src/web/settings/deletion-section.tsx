import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { remove } from '../api/client.ts';
import type { Project } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { TextField } from '../ui/form.tsx';
import { Section } from './section.tsx';

export function DeletionSection({ project: { name, repository } }: { project: Project }): ReactNode {
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const deletion = useMutation({
    mutationFn: (typed: string) => remove(`${projectRoute(name)}?confirm=${encodeURIComponent(typed)}`),
    onSuccess: () => {
      // Or a new project with the same name would show this one's history at first.
      client.removeQueries({ predicate: ({ queryKey: [route] }) => String(route).startsWith('/projects') });
      navigate('/projects', { replace: true });
    },
  });
  return (
    <Section title="Delete" about="This cannot be undone.">
      <div className="padded settings-row">
        <p>Delete the project, with its whole history.</p>
        <DialogButton
          label="Delete project"
          look="button danger"
          title={`Delete ${name}`}
          deed="Delete for good"
          isDangerous
          progress={deletion}
          onSubmit={(entered) => deletion.mutateAsync(entered('name'))}
        >
          <p>
            Its checks, renders, approvals, snapshots and tokens are erased, and with them the record of who allowed
            what.
          </p>
          {repository && <p>The webhook and any required status stay on the forge, until you remove them there.</p>}
          <TextField
            label={`Type ${name} to confirm`}
            name="name"
            pattern={name.replaceAll('.', '\\.')}
            title={name}
            required
          />
        </DialogButton>
      </div>
    </Section>
  );
}

import './settings.css';
import type { ReactNode } from 'react';
import { projectRoute } from '../api/checks.ts';
import { useProject } from '../api/projects.ts';
import { useRights } from '../api/rights.ts';
import { useSignInUrl } from '../api/session.ts';
import { PageHeader } from '../ui/page-header.tsx';
import { Callout, Loaded } from '../ui/states.tsx';
import { DeletionSection } from './deletion-section.tsx';
import { GeneralSection } from './general-section.tsx';
import { MembersSection } from './members-section.tsx';
import { RepositorySection } from './repository-section.tsx';
import { SnapshotsSection } from './snapshots-section.tsx';
import { TokensSection } from './tokens-section.tsx';

export function SettingsPage({ name }: { name: string }): ReactNode {
  const query = useProject(name);
  const rights = useRights(name);
  const hasSignIn = useSignInUrl() !== null;
  const trail = [
    { label: 'Projects', href: '/projects' },
    { label: name, href: projectRoute(name) },
  ];
  return (
    <>
      <PageHeader title="Settings" trail={trail} />
      <Loaded query={query}>
        {(project) =>
          rights && (
            <>
              {!rights.isAdmin && <Callout tone="plain">Only an admin of the project can change these.</Callout>}
              <RepositorySection project={project} rights={rights} />
              <GeneralSection project={project} rights={rights} />
              {rights.isAdmin && hasSignIn && <MembersSection project={project} />}
              {rights.isAdmin && <TokensSection project={project} />}
              <SnapshotsSection project={project} rights={rights} />
              {rights.isServiceAdmin && <DeletionSection project={project} />}
            </>
          )
        }
      </Loaded>
    </>
  );
}

import { QueryClientProvider } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { Route, Switch } from 'wouter';
import { newQueryClient } from './api/client.ts';
import { useSession } from './api/session.ts';
import { CheckPage } from './check/check-page.tsx';
import { Home } from './history/home.tsx';
import { ProjectPage } from './history/project-page.tsx';
import { ProjectsPage } from './history/projects-page.tsx';
import { RendersPage } from './history/renders-page.tsx';
import { RenderPage } from './render/render-page.tsx';
import { RoleGate } from './shell/role-gate.tsx';
import { Shell } from './shell/shell.tsx';
import { SignInPage } from './shell/sign-in-page.tsx';
import { ProjectTimelinePage } from './timeline/project-timeline-page.tsx';
import { RenderTimelinePage } from './timeline/render-timeline-page.tsx';
// On every page, so that signing out anywhere discards them.
import './try/drafts.ts';
import { Loading, Notice } from './ui/states.tsx';

const SettingsPage = lazy(async () => ({ default: (await import('./settings/settings-page.tsx')).SettingsPage }));
const TryPage = lazy(async () => ({ default: (await import('./try/try-page.tsx')).TryPage }));

export function App(): ReactNode {
  const session = useSession();
  // Each token or person starts with an empty cache, so that they see nothing that was fetched for another.
  return <Session key={session} isSignedIn={session !== null} />;
}

function Session({ isSignedIn }: { isSignedIn: boolean }): ReactNode {
  const [client] = useState(newQueryClient);
  return (
    <QueryClientProvider client={client}>
      <Shell isSignedIn={isSignedIn}>
        {isSignedIn ? (
          <RoleGate>
            <Pages />
          </RoleGate>
        ) : (
          <SignInPage />
        )}
      </Shell>
    </QueryClientProvider>
  );
}

function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={Home} />
      <Route path="/projects" component={ProjectsPage} />
      <Route path="/projects/:name">{({ name }) => <ProjectPage name={name} />}</Route>
      <Route path="/projects/:name/timeline">{({ name }) => <ProjectTimelinePage project={name} />}</Route>
      <Route path="/projects/:name/settings">
        {({ name }) => (
          <Suspense fallback={<Loading />}>
            <SettingsPage name={name} />
          </Suspense>
        )}
      </Route>
      <Route path="/checks/:id">{({ id }) => <CheckPage id={id} />}</Route>
      <Route path="/try">
        <Suspense fallback={<Loading />}>
          <TryPage />
        </Suspense>
      </Route>
      <Route path="/renders" component={RendersPage} />
      <Route path="/renders/timeline" component={RenderTimelinePage} />
      <Route path="/renders/:id">{({ id }) => <RenderPage id={id} />}</Route>
      <Route>
        <Notice title="There is no such page">Check that the address was copied whole.</Notice>
      </Route>
    </Switch>
  );
}

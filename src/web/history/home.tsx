import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { projectRoute } from '../api/checks.ts';
import { get } from '../api/client.ts';
import type { Page } from '../api/lists.ts';
import type { Project } from '../api/types.ts';
import { Loaded } from '../ui/states.tsx';

/** Leads to whatever the installation has: its projects, or else its renders, or else the way to a first check. */
export function Home(): ReactNode {
  const start = useQuery({ queryKey: ['start'], queryFn: findStart, gcTime: 0 });
  return <Loaded query={start}>{(address) => <Redirect to={address} replace />}</Loaded>;
}

async function findStart(): Promise<string> {
  const [project, another] = (await get<Page<Project>>('/projects', { limit: 2 })).items;
  if (project) return another ? '/projects' : projectRoute(project.name);
  const renders = await get<Page<unknown>>('/renders', { limit: 1, view: 'summary' });
  return renders.items.length > 0 ? '/renders' : '/projects';
}

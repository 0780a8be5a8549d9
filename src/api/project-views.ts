import type { Static } from 'typebox';
import { findProject, repositoryOf, type StoredProject } from '../store/projects.ts';
import type { Store } from '../store/store.ts';
import { type Caller, maySee, refusal } from './auth.ts';
import { Problem } from './problems.ts';
import type { Project } from './schemas/project.ts';

export async function requireProject(store: Store, caller: Caller, name: string): Promise<StoredProject> {
  const project = await findProject(store, name);
  if (!project || !maySee(caller, project.id)) throw refusal(caller, `project ${JSON.stringify(name)}`, project?.id);
  return project;
}

/** Where new work is kept: in the project that is named, or else a token's own. Null is outside all projects. */
export async function projectIdOf(store: Store, caller: Caller, name: string | undefined): Promise<string | null> {
  const id = (name === undefined ? caller.ownProject : await requireProject(store, caller, name))?.id ?? null;
  if (!maySee(caller, id)) throw new Problem(400, 'Say which project this is for, with "?project=NAME".');
  return id;
}

export function projectView(store: Store, project: StoredProject): Static<typeof Project> {
  const { name, createdAt, defaultBranch, retentionDays, forbidSelfApproval } = project;
  const view = { name, createdAt: createdAt.toISOString(), defaultBranch, retentionDays, forbidSelfApproval };
  const repository = repositoryOf(store, project);
  if (repository === undefined) return view;
  const { forge, slug, cloneUrl, apiUrl, folder, statusName, app } = repository;
  return { ...view, repository: { forge, slug, cloneUrl, apiUrl, folder, statusName, app: app && { id: app.id } } };
}

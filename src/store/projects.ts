import type { Repository } from '../forges/forge.ts';
import { columnText } from './database/column-text.ts';
import { isUniqueViolation } from './errors.ts';
import type { Project } from './generated/client.ts';
import { newIdentity } from './ids.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import type { Store } from './store.ts';

export type StoredProject = Project;

/** Prisma cannot read bytes through a join unless the session's `bytea_output` is `hex`, so joins leave them out. */
export const joinedProject = { omit: { sealedRepository: true } } as const;
export type JoinedProject = Omit<Project, 'sealedRepository'>;

export interface ProjectRepository extends Repository {
  /** The folder to check, from the top of the repository. */
  readonly folder?: string;
  /** Names the commit status, and marks the comment. */
  readonly statusName?: string;
  /** Crosscheck made the webhook's secret, so an admin has to be shown it. */
  readonly isSecretGenerated?: boolean;
}

/** A setting that is absent stays as it is, and null clears it. */
export interface ProjectSettings {
  readonly repository?: ProjectRepository | null;
  readonly defaultBranch?: string | null;
  readonly retentionDays?: number | null;
  readonly forbidSelfApproval?: boolean;
}

const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** Returns undefined if the name is taken. */
export async function createProject(
  store: Store,
  name: string,
  settings: ProjectSettings,
): Promise<Project | undefined> {
  const identity = newIdentity();
  try {
    return await store.prisma.project.create({
      data: { ...identity, name, ...columnsOf(store, identity.id, settings) },
    });
  } catch (error) {
    if (isUniqueViolation(error)) return undefined;
    throw error;
  }
}

export function updateProject(store: Store, id: string, settings: ProjectSettings): Promise<Project> {
  return store.prisma.project.update({ where: { id }, data: columnsOf(store, id, settings) });
}

function columnsOf(
  { cipher }: Store,
  id: string,
  { repository, defaultBranch, retentionDays, forbidSelfApproval }: ProjectSettings,
): Partial<Pick<Project, 'sealedRepository' | 'defaultBranch' | 'retentionDays' | 'forbidSelfApproval'>> {
  return {
    defaultBranch,
    retentionDays,
    forbidSelfApproval,
    sealedRepository: repository && cipher.seal(id, JSON.stringify(repository)),
  };
}

export async function findProject({ prisma }: Store, name: string): Promise<Project | undefined> {
  return (await prisma.project.findUnique({ where: { name: columnText(name), deletedAt: null } })) ?? undefined;
}

export function listProjects({ prisma }: Store, only: string[] | undefined, page: PageRequest): Promise<Page<Project>> {
  return readPage(page, (query) =>
    prisma.project.findMany({ ...query, where: { ...query.where, deletedAt: null, id: only && { in: only } } }),
  );
}

export function repositoryOf({ cipher }: Store, { id, sealedRepository }: Project): ProjectRepository | undefined {
  return sealedRepository === null ? undefined : (JSON.parse(cipher.open(id, sealedRepository)) as ProjectRepository);
}

export async function findRepository(store: Store, projectId: string): Promise<ProjectRepository | undefined> {
  return repositoryOf(store, await store.prisma.project.findUniqueOrThrow({ where: { id: projectId } }));
}

export function isDefaultBranch({ defaultBranch }: Project, branch: string | undefined): boolean {
  return branch !== undefined && (defaultBranch === null ? USUAL_DEFAULT_BRANCHES : [defaultBranch]).includes(branch);
}

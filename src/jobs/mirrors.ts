import { MirrorError } from '../fetch/mirror/command.ts';
import { evict, ownerOf } from '../fetch/mirror/eviction.ts';
import { connectForge } from '../forges/connect.ts';
import { ForgeError } from '../forges/errors.ts';
import type { Repository } from '../forges/forge.ts';
import { repositoryOf } from '../store/projects.ts';
import type { Store } from '../store/store.ts';
import type { Services } from './services.ts';

type Needs = Pick<Services, 'store' | 'mirrorFolder' | 'log'>;

const EVICTION_MS = 30_000;

/** Each process looks after its own data folder, which others may not see. Returns a function that stops it. */
export async function startEvictingMirrors(services: Needs): Promise<() => Promise<void>> {
  let round = evictMirrors(services);
  await round;
  const timer = setInterval(() => {
    round = round.then(() => evictMirrors(services));
  }, EVICTION_MS);
  return () => {
    clearInterval(timer);
    return round;
  };
}

export async function evictMirrors({ store, mirrorFolder, log }: Needs): Promise<void> {
  await evict(mirrorFolder, () => linkedOwners(store)).catch((err: unknown) =>
    log.warn({ err }, 'Could not evict mirrors'),
  );
}

/** It changes with the key, so that after a rotation every process evicts the mirrors that the old key opens. */
export function mirrorOwnerOf({ cipher }: Store, projectId: string): string {
  return `${projectId} ${cipher.checkValue}`;
}

/** Throws `MirrorError`, as a fetch with a bad token would. */
export async function tokenForGit(repository: Repository): Promise<string> {
  try {
    return await connectForge(repository).accessToken();
  } catch (error) {
    throw error instanceof ForgeError
      ? new MirrorError(error.retryable ? 'unavailable' : 'refused', error.message)
      : error;
  }
}

async function linkedOwners(store: Store): Promise<Set<string>> {
  const projects = await store.prisma.project.findMany({ where: { sealedRepository: { not: null } } });
  return new Set(
    projects.map((project) => ownerOf(mirrorOwnerOf(store, project.id), repositoryOf(store, project)?.cloneUrl ?? '')),
  );
}

import path from 'node:path';
import { MirrorError } from '../fetch/mirror/command.ts';
import { fetchSides, findLaterTip } from '../fetch/mirror/sides.ts';
import type { ForgeEvent } from '../forges/forge.ts';
import { getCheck, hasCheckOf, type StoredCheck, saveSides } from '../store/checks.ts';
import { createDataFolder } from '../store/data-folder.ts';
import { repositoryOf } from '../store/projects.ts';
import { InputError } from '../support/errors.ts';
import type { Services } from './services.ts';

/** Fetches and stores the files of a check that a webhook started. */
export async function fetchCheck(check: StoredCheck, { store, mirrorFolder }: Services): Promise<StoredCheck> {
  const { id, projectId, pullRequest, eventBlob, fromFork } = check;
  const repository = repositoryOf(store, check.project);
  if (repository === undefined || eventBlob === null) {
    throw new InputError('invalid-repository', 'The project no longer has a repository.');
  }
  const event = await store.blobs.readJson<ForgeEvent>(eventBlob);
  createDataFolder(path.dirname(mirrorFolder));
  const mirror = { cacheDir: mirrorFolder, project: projectId, cloneUrl: repository.cloneUrl, token: repository.token };
  const { baseCommit = null, ...sides } = await fetchSides(mirror, event, { folder: repository.folder, fromFork });

  // Forges do not promise to deliver events in order.
  const later = pullRequest === null ? undefined : await findLaterTip(mirror, event).catch(unlessGone);
  const isOvertaken = later !== undefined && (await hasCheckOf(store, { projectId, pullRequest, commit: later }));
  await saveSides(store, check, sides, { baseCommit, isOvertaken });
  return getCheck(store, id);
}

/** A forced push can remove the later tip while it is being fetched. This check then still counts as the newest. */
function unlessGone(error: unknown): undefined {
  if (error instanceof MirrorError && error.code === 'commit-gone') return undefined;
  throw error;
}

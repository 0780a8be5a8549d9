import path from 'node:path';
import { fetchSides } from '../fetch/mirror/sides.ts';
import type { ForgeEvent } from '../forges/forge.ts';
import { authorsOfCommits } from '../store/approvals/authors.ts';
import { getCheck, hasCheckOf, type StoredCheck, saveSides } from '../store/checks/checks.ts';
import { createDataFolder } from '../store/database/data-folder.ts';
import { findRepository } from '../store/projects.ts';
import { InputError } from '../support/errors.ts';
import { mirrorOwnerOf, tokenForGit } from './mirrors.ts';
import type { Services } from './services.ts';

/** Fetches and stores the files of a check that a webhook started. */
export async function fetchCheck(check: StoredCheck, { store, mirrorFolder, log }: Services): Promise<StoredCheck> {
  const { id, projectId, pullRequest, eventBlob, fromFork } = check;
  const repository = await findRepository(store, check.projectId);
  if (repository === undefined || eventBlob === null) {
    throw new InputError('invalid-repository', 'The project no longer has a repository.');
  }
  const event = await store.blobs.readJson<ForgeEvent>(eventBlob);
  createDataFolder(path.dirname(mirrorFolder));
  const mirror = {
    cacheDir: mirrorFolder,
    project: mirrorOwnerOf(store, projectId),
    cloneUrl: repository.cloneUrl,
    token: await tokenForGit(repository),
    cipher: store.cipher,
    onNotKept: (err: unknown) => log.warn({ err }, 'Could not keep a mirror'),
  };
  // Forges do not promise to deliver events in order.
  const options = { folder: repository.folder, fromFork, readsHistory: event.kind === 'pull-request' };
  const { baseCommit = null, laterTip, ownCommits = [], ...sides } = await fetchSides(mirror, event, options);
  const isOvertaken = laterTip !== undefined && (await hasCheckOf(store, { projectId, pullRequest, commit: laterTip }));
  // A pull request's events do not name those who pushed its commits before it was opened.
  const authors = [...new Set([...check.authors, ...(await authorsOfCommits(store, projectId, ownCommits))])];
  await saveSides(store, check, sides, { baseCommit, isOvertaken, authors });
  return getCheck(store, id);
}

import { mkdir, mkdtemp, rm, utimes } from 'node:fs/promises';
import path from 'node:path';
import { remembered } from '../../support/remembered.ts';
import { HEARTBEAT_MS, mirrorName, ownerOf, WORKSPACE_PREFIX } from './eviction.ts';
import { Mirror } from './mirror.ts';
import { checkedCloneUrl } from './names.ts';
import type { Sealer } from './sealed-files.ts';

const SHA1_LENGTH = 40;

export interface MirrorSettings {
  /** May be shared by any number of processes, and emptied while none is fetching. */
  readonly cacheDir: string;
  /** Projects share no objects, so none can read what another's token fetched. */
  readonly project: string;
  readonly cloneUrl: string;
  readonly token: string;
  readonly cipher: Sealer;
  /** For each git command. */
  readonly timeoutMs?: number;
  /** A mirror that cannot be kept only makes the next check slower. */
  readonly onNotKept?: (error: unknown) => void;
}

/** The one folder in which a check has git's objects in the clear. */
export interface Workspace {
  /** Opens the mirror that can hold a commit, whose id shows the repository's hash function. */
  open(cloneUrl: string, commit: string): Promise<Mirror>;
}

/** The folder is deleted when `work` ends, however it ends. If the process is killed, eviction deletes it. */
export async function inWorkspace<Result>(
  { cacheDir, project, cloneUrl, token, cipher, timeoutMs = 300_000, onNotKept }: MirrorSettings,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  await mkdir(cacheDir, { recursive: true });
  const folder = await mkdtemp(path.resolve(cacheDir, WORKSPACE_PREFIX));
  const heartbeat = setInterval(() => void utimes(folder, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  const mirrors = new Map<string, Promise<Mirror>>();
  let hasEnded = false;

  const open = async (url: string, commit: string): Promise<Mirror> => {
    // When one side of a check fails, the other may still be reading.
    if (hasEnded) throw new Error('the workspace is closed');
    const access = { url: checkedCloneUrl(url), token: token.trim(), timeoutMs };
    const objectFormat = commit.length === SHA1_LENGTH ? 'sha1' : 'sha256';
    const name = mirrorName(ownerOf(project, cloneUrl), url, objectFormat);
    const file = { path: path.resolve(cacheDir, name), cipher };
    return remembered(mirrors, name, () => Mirror.open(path.join(folder, name), objectFormat, access, file));
  };
  try {
    const result = await work({ open });
    for (const mirror of mirrors.values())
      await mirror.then((opened) => opened.keep()).catch((error: unknown) => onNotKept?.(error));
    return result;
  } finally {
    hasEnded = true;
    clearInterval(heartbeat);
    await Promise.allSettled([...mirrors.values()].map(async (mirror) => (await mirror).close()));
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

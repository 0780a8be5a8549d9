import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';

export const WORKSPACE_PREFIX = 'work-';
/** A workspace is touched this often while it is in use. */
export const HEARTBEAT_MS = 5000;

const ABANDONED_MS = 12 * HEARTBEAT_MS;
const UNUSED_MS = 7 * 24 * 3600 * 1000;
const MAX_TOTAL_BYTES = 2e9;

const SEALED_MIRROR = /^([\da-f]{32})-[\da-f]{32}\.mirror$/;
/** The first release kept whole repositories, unencrypted. */
const PLAIN_MIRROR = /^[\da-f]{32}\.git(?:-\w{6})?$/;

const digestOf = (...parts: readonly string[]): string => hash('sha256', JSON.stringify(parts)).slice(0, 32);

/** Stands for a project's link to a repository. The mirrors of that repository and its submodules end with the link. */
export function ownerOf(project: string, cloneUrl: string): string {
  return digestOf(project, cloneUrl);
}

export function mirrorName(owner: string, url: string, objectFormat: string): string {
  return `${owner}-${digestOf(url, objectFormat)}.mirror`;
}

/** Deletes what a killed process left, and mirrors that have no owner, are unused, or are the oldest past the size. */
export async function evict(
  cacheDir: string,
  linkedOwners: () => Promise<ReadonlySet<string>>,
  maxTotalBytes: number = MAX_TOTAL_BYTES,
): Promise<void> {
  const entries = await newestFirst(cacheDir);
  const remove = (name: string): Promise<void> => rm(path.join(cacheDir, name), { recursive: true, force: true });
  for (const { name, idleMs } of entries) {
    if (PLAIN_MIRROR.test(name) || (name.startsWith(WORKSPACE_PREFIX) && idleMs > ABANDONED_MS)) await remove(name);
  }

  let owners: ReadonlySet<string> | undefined;
  let room = maxTotalBytes;
  for (const { name, idleMs, size } of entries) {
    const owner = SEALED_MIRROR.exec(name)?.[1];
    if (owner === undefined) continue;
    owners ??= await linkedOwners();
    if (owners.has(owner) && idleMs < UNUSED_MS && size <= room) room -= size;
    else await remove(name);
  }
}

async function newestFirst(cacheDir: string): Promise<{ name: string; idleMs: number; size: number }[]> {
  const names = existsSync(cacheDir) ? await readdir(cacheDir) : [];
  const entries = await Promise.all(
    names.map((name) =>
      stat(path.join(cacheDir, name)).then(
        ({ mtimeMs, size }) => [{ name, idleMs: Date.now() - mtimeMs, size }],
        // Another process has just deleted it.
        () => [],
      ),
    ),
  );
  return entries.flat().sort((left, right) => left.idleMs - right.idleMs);
}

import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';

export const DAY_MS = 86_400_000;
const MAX_AGE_MS = 30 * DAY_MS;
const MAX_BYTES = 5e9;

/** Where a folder is until it is whole, and once it is being removed. */
export const DRAFTS = 'drafts';
/** Go's own caches, which are kept or removed as one. Each other folder holds many entries. */
export const GO_CACHES = 'go';
const STAMP = 'pruned';

/** Keeps an entry from being pruned for a while. A cache that cannot be written is not pruned either. */
export function markUsed(entry: string): Promise<void> {
  const now = new Date();
  return utimes(entry, now, now).catch(() => {});
}

/**
 * At most once a day, removes what has not been used for a month, and then the least recently used until the rest fits.
 * What was used within a day stays, since some process may be running it. It never rejects.
 */
export async function prune(root: string, maxBytes = MAX_BYTES): Promise<void> {
  const stamp = path.join(root, STAMP);
  const age = await ageOf(stamp);
  if (age !== undefined && age < DAY_MS) return;
  try {
    await writeFile(stamp, '');
    // A new cache has nothing old, and measuring it would only delay the first run.
    if (age !== undefined) await pruneNow(root, maxBytes);
  } catch {
    // There is no cache, or it cannot be written.
  }
}

async function pruneNow(root: string, maxBytes: number): Promise<void> {
  const entries: { readonly entry: string; readonly age: number }[] = [];
  for (const kind of (await readdir(root)).filter((name) => name !== STAMP)) {
    const folder = path.join(root, kind);
    for (const entry of kind === GO_CACHES ? [folder] : await childrenOf(folder))
      entries.push({ entry, age: (await ageOf(entry)) ?? 0 });
  }
  let bytes = 0;
  for (const { entry, age } of entries.sort((left, right) => left.age - right.age)) {
    const isAbandoned = age > MAX_AGE_MS || path.dirname(entry) === path.join(root, DRAFTS);
    if (!isAbandoned && bytes <= maxBytes) bytes += await sizeOf(entry);
    // Its age is asked for again, since measuring takes a while.
    if ((isAbandoned || bytes > maxBytes) && ((await ageOf(entry)) ?? 0) > DAY_MS) await remove(root, entry);
  }
}

/** It is moved away first, so that no process finds half of it. */
async function remove(root: string, entry: string): Promise<void> {
  const draft = path.join(root, DRAFTS, randomUUID());
  await mkdir(path.dirname(draft), { recursive: true });
  await rename(entry, draft).catch(() => {});
  await discard(draft);
}

/** A build can leave folders that cannot be emptied, which must not hide why it failed. */
export function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}

/** It follows no link. */
async function sizeOf(entry: string): Promise<number> {
  const found = await lstat(entry).catch(() => undefined);
  const inner = found?.isDirectory() ? await Promise.all((await childrenOf(entry)).map(sizeOf)) : [];
  return inner.reduce((sum, size) => sum + size, (found?.blocks ?? 0) * 512);
}

async function childrenOf(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
}

function ageOf(entry: string): Promise<number | undefined> {
  return lstat(entry).then(
    ({ mtimeMs }) => Date.now() - mtimeMs,
    () => undefined,
  );
}

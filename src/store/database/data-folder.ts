import { randomBytes, randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';

export const DATABASE_FOLDER = 'database';
export const MIRROR_FOLDER = 'repositories';
export const KEY_FILE = 'encryption-key';
export const TOKEN_FILE = 'admin-token';

/** `setting` is the value of CROSSCHECK_DATA_DIR. */
export function dataFolderOf(setting: string | undefined): string {
  return path.resolve(setting?.trim() || '.crosscheck');
}

export function createDataFolder(folder: string): void {
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  // The default folder is under the working directory, which is often a repository.
  if (isNew) writeFileSync(path.join(folder, '.gitignore'), '*\n');
}

/** The random secret in a file, which is written if it is missing. Processes that race to write it get the same one. */
export function keptSecret(file: string): string {
  if (!existsSync(file)) {
    createDataFolder(path.dirname(file));
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
    flushToDisk(path.dirname(file));
  }
  return readFileSync(file, 'utf8').trim();
}

/** Flushes a file, or the list of a folder's files. */
export function flushToDisk(target: string): void {
  // Windows cannot flush through a read-only handle, nor flush a folder at all.
  if (process.platform === 'win32') return;
  const descriptor = openSync(target, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

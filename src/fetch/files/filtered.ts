import { hash } from 'node:crypto';
import type { Gap } from '../../repository/reading-notes.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.*\r?\n)*?oid sha256:([\da-f]{64})\r?\n/;
const MAX_POINTER_BYTES = 1024;
const GIT_CRYPT_HEADER = '\0GITCRYPT\0';

/** Recognises what Git LFS and git-crypt store in place of a file. The version of an LFS file is its SHA-256. */
export function filteredContent(content: Buffer): Omit<Gap, 'path'> | undefined {
  const start = content.toString('latin1', 0, GIT_CRYPT_HEADER.length);
  if (start === GIT_CRYPT_HEADER) return { cause: 'git-crypt', version: hash('sha256', content) };
  const oid = start.startsWith('version') && LFS_POINTER.exec(content.toString('latin1', 0, MAX_POINTER_BYTES))?.[1];
  return oid ? { cause: 'lfs', version: oid } : undefined;
}

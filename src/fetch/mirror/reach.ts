import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isolatedGit } from './command.ts';
import { checkedCloneUrl } from './names.ts';

const TIMEOUT_MS = 20_000;

/** Asks a repository for its `HEAD`, just as a check's fetch begins. Throws `MirrorError` if it gives no answer. */
export async function reachRepository(cloneUrl: string, token: string): Promise<void> {
  const access = { url: checkedCloneUrl(cloneUrl), token: token.trim(), timeoutMs: TIMEOUT_MS };
  const empty = await mkdtemp(path.join(tmpdir(), 'crosscheck-'));
  try {
    await isolatedGit(empty, access, ['ls-remote', '--', 'origin', 'HEAD']);
  } finally {
    await rm(empty, { recursive: true, force: true });
  }
}

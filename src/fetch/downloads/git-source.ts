import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Bundle } from '../../support/bundle.ts';
import { loadRelevant } from '../files/load.ts';
import { git } from '../git/command.ts';
import { commitTree } from '../git/commit-tree.ts';
import { commitOf } from '../git/revisions.ts';
import type { Network } from './network.ts';

export interface GitSource {
  readonly url: URL;
  /** A branch, a tag or a commit. */
  readonly ref: string;
}

const FETCH_MS = 120_000;
const SSH = 'ssh -o BatchMode=yes -o ConnectTimeout=5';

/** Reads `git::URL//folder?ref=REF`, or the short form for the well-known hosts. The folder is left to the caller. */
export function parseGitSource(source: string): GitSource {
  const [location = '', search] = source.replace(/^git::/, '').split('?');
  const written = location.replace(/(?<=[^:/])\/\/.*/, '');
  const address = source.startsWith('git::')
    ? written.replace(/^([\w.-]+@[\w.-]+):(?!\/\/)/, 'ssh://$1/')
    : `https://${written}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^(https?|ssh):$/.test(url.protocol))
    throw new Error('a git source must be an https:// or ssh:// address');
  const ref = new URLSearchParams(search).get('ref') || 'HEAD';
  if (!/^\w[\w./+@-]*$/.test(ref)) throw new Error(`"${ref}" is no branch, tag or commit`);
  return { url, ref };
}

/** Fetches one commit and reads its objects. Nothing is checked out, so nothing of the repository runs. */
export async function pullCommit({ url, ref }: GitSource, network: Network): Promise<Bundle> {
  if (url.protocol === 'ssh:' && network.isRestricted) throw new Error('the service does not use SSH');
  // Git waits for minutes on a host that is not there, and knows no list of allowed ones.
  if (url.protocol !== 'ssh:') await network.request(new URL(`${url.href}/info/refs`));
  const settings = [
    'protocol.allow=never',
    `protocol.${url.protocol.slice(0, -1)}.allow=always`,
    `core.sshCommand=${SSH}`,
    `http.followRedirects=${network.isRestricted ? 'false' : 'initial'}`,
  ].flatMap((setting) => ['-c', setting]);
  // A server gives no commit by an abbreviated id, so that takes the whole history.
  const isAbbreviated = /^[\da-f]{7,39}$/.test(ref);
  const wanted = isAbbreviated
    ? ['--tags', '--', url.href, '+refs/heads/*:refs/heads/*']
    : ['--depth=1', '--no-tags', '--', url.href, ref];

  const folder = await mkdtemp(path.join(tmpdir(), 'crosscheck-'));
  try {
    await git(folder, ['init', '--quiet', '--bare', '--template=']);
    // Git's own words are not passed on, since they can hold the address with its password.
    const fetched = await git(folder, [...settings, 'fetch', '--quiet', ...wanted], { timeout: FETCH_MS }).catch(
      () => undefined,
    );
    if (fetched === undefined)
      throw new Error(`git cannot fetch ${ref} from ${url.host}. Check the address, and that git has access to it`);
    const commit = await commitOf(folder, isAbbreviated ? ref : 'FETCH_HEAD');
    return (await loadRelevant(commitTree(folder, commit), '')).files;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

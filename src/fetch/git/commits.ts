import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { loadRelevant, type ReadOptions } from '../files/load.ts';
import { decodedName } from '../files/tree.ts';
import { isFolder, readFolder } from '../folder.ts';
import { isInRepository } from '../folder-listing.ts';
import { type BlobEntry, blobTree, LINK_MODE, SUBMODULE_MODE } from './blobs.ts';
import { gitLine, gitRecords } from './command.ts';

/** Git would refuse to check these out, but a commit can hold them. */
const UNSAFE_PATH = /(^|\/)(\.{0,2}|\.git)(\/|$)/;
const FETCH_HISTORY =
  'This clone is shallow: run "git fetch --unshallow", or set "fetch-depth: 0" in GitHub Actions or "GIT_DEPTH: 0" in GitLab CI.';

export interface CommitOptions extends ReadOptions {
  /** The folder to read, from the top of the repository. One that the commit lacks gives an empty bundle. */
  readonly folder?: string;
}

/** What `dir` is compared with: another folder, or the same folder where HEAD branched off from a revision. */
export async function readBase(dir: string, base: string, options: ReadOptions = {}): Promise<Bundle> {
  if (isFolder(base)) {
    if ((await isInRepository(dir)) && (await findBranchOrCommit(dir, base))) {
      const choice = `Write "./${base}" for the folder, or "${base}~0" for the revision.`;
      throw new InputError('ambiguous-base', `"${base}" is both a folder and a git revision. ${choice}`);
    }
    return readFolder(base, options);
  }
  if (!(await isInRepository(dir))) {
    const problem = `there is no folder "${base}", and "${dir}" is not in a git repository`;
    throw new InputError('unknown-base', `${problem}. Give a folder as the base.`);
  }
  const ancestor = await branchPoint(dir, base);
  const folder = await gitLine(dir, 'rev-parse', '--show-prefix');
  return readCommit(dir, ancestor, { ...options, folder });
}

/** The commit where HEAD branched off from a revision. */
export async function branchPoint(dir: string, base: string): Promise<string> {
  const commit = await findBranchOrCommit(dir, base);
  if (commit === undefined) throw await unknownRevision(dir, base);
  return commonAncestor(dir, commit, await commitOf(dir, 'HEAD'), `"${base}" and HEAD`);
}

/** The files of a commit that can matter to a check. The repository may be bare. */
export async function readCommit(gitDir: string, commit: string, options: CommitOptions = {}): Promise<Bundle> {
  const folder = (options.folder ?? '').split('/').filter((name) => name !== '' && name !== '.');
  const prefix = folder.map((name) => `${name}/`).join('');
  const listing = [
    'ls-tree',
    '-r',
    '-z',
    '--full-tree',
    await commitOf(gitDir, commit),
    '--',
    ...(prefix ? [prefix] : []),
  ];

  const entries = new Map<string, BlobEntry>();
  for (const record of await gitRecords(gitDir, '--literal-pathspecs', ...listing)) {
    const tab = record.indexOf('\t');
    const [mode, , id = ''] = record.slice(0, tab).split(' ');
    const file = decodedName(record.slice(tab + 1)).slice(prefix.length);
    if (mode !== SUBMODULE_MODE && !UNSAFE_PATH.test(file)) entries.set(file, { id, isLink: mode === LINK_MODE });
  }
  return loadRelevant(blobTree(gitDir, entries), options);
}

/** The id of the commit where two revisions part. */
export async function mergeBase(gitDir: string, base: string, head: string): Promise<string> {
  return commonAncestor(gitDir, await commitOf(gitDir, base), await commitOf(gitDir, head), `"${base}" and "${head}"`);
}

async function commonAncestor(gitDir: string, baseId: string, headId: string, names: string): Promise<string> {
  const ancestor = await gitLine(gitDir, 'merge-base', baseId, headId);
  if (ancestor !== undefined) return ancestor;
  const advice = (await isShallow(gitDir)) ? FETCH_HISTORY : 'Choose a base that this branch started from.';
  throw new InputError('no-merge-base', `${names} have no commit in common. ${advice}`);
}

/** A clone in CI has other branches only as those of its remote. */
async function findBranchOrCommit(gitDir: string, revision: string): Promise<string | undefined> {
  return (await findCommit(gitDir, revision)) ?? findCommit(gitDir, `origin/${revision}`);
}

/** The only place where a revision reaches git. Every other command is given the id that this returns. */
async function findCommit(gitDir: string, revision: string): Promise<string | undefined> {
  if (/^[-^./]|\0/.test(revision)) return undefined;
  return gitLine(gitDir, 'rev-parse', '--verify', '--quiet', `${revision}^{commit}`);
}

async function commitOf(gitDir: string, revision: string): Promise<string> {
  const id = await findCommit(gitDir, revision);
  if (id !== undefined) return id;
  const advice = revision === 'HEAD' ? 'Make a first commit on this branch.' : 'Fetch it first.';
  throw new InputError('unknown-revision', `"${revision}" names no commit in the repository. ${advice}`);
}

async function unknownRevision(gitDir: string, base: string): Promise<InputError> {
  const branch = base.replace(/^origin\//, '');
  const advice = [
    /^\w[\w./-]*$/.test(branch)
      ? `If it is a branch, run "git fetch origin ${branch}:refs/remotes/origin/${branch}".`
      : 'Check its spelling.',
    ...((await isShallow(gitDir)) ? [FETCH_HISTORY] : []),
  ];
  return new InputError('unknown-base', `"${base}" is neither a folder nor a git revision. ${advice.join(' ')}`);
}

async function isShallow(gitDir: string): Promise<boolean> {
  return (await gitLine(gitDir, 'rev-parse', '--is-shallow-repository')) === 'true';
}

import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import path from 'node:path';
import { InputError } from '../../support/errors.ts';
import { decodedName } from '../files/tree.ts';
import { damaged, type GitPlace, git, gitLine, settingsAsVariables } from './command.ts';

const MERGE_MS = 300_000;

export interface Merge {
  /** The id of the merged tree. Files that conflict have markers in it. */
  readonly tree: string;
  readonly conflicts: readonly string[];
}

/**
 * A temporary bare repository that borrows the objects of another. Commits and merges are made here, so they write
 * nothing to the other. It has no settings or attributes, so no merge driver, filter or hook can run.
 */
export class ScratchRepository {
  readonly #source: string;
  #dir: string | undefined;
  #place: Promise<GitPlace> | undefined;

  /** A source that is itself temporary, and has no settings, gives the place to use as `ready`. */
  constructor(source: string, ready?: GitPlace) {
    this.#source = source;
    if (ready) this.#place = Promise.resolve(ready);
  }

  /** Creates it on first use. */
  place(): Promise<GitPlace> {
    this.#place ??= this.#create();
    return this.#place;
  }

  async #create(): Promise<GitPlace> {
    const facts = await gitLine(this.#source, 'rev-parse', '--show-object-format', '--git-common-dir');
    const [format, ...commonDir] = (facts ?? '').split('\n');
    const borrowed = path.resolve(this.#source, commonDir.join('\n'));
    const dir = mkdtempSync(path.join(tmpdir(), 'crosscheck-merge-'));
    this.#dir = dir;
    const env = {
      GIT_DIR: dir,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_PARAMETERS: '',
      GIT_ATTR_NOSYSTEM: '1',
      ...settingsAsVariables({ 'core.attributesFile': devNull, 'core.compression': '0', 'core.fsync': 'none' }),
    };
    await git({ dir, env }, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
    writeFileSync(path.join(dir, 'objects/info/alternates'), `${path.join(borrowed, 'objects')}\n`);
    if (existsSync(path.join(borrowed, 'shallow')))
      copyFileSync(path.join(borrowed, 'shallow'), path.join(dir, 'shallow'));
    return { dir, env };
  }

  /** Merges two commits, which are given by id. */
  async merge(target: string, change: string): Promise<Merge> {
    const command = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', target, change];
    const output = await git(await this.place(), command, { allowsNo: true, timeout: MERGE_MS }).catch(
      async (error: unknown) => {
        throw (await tooOldToMerge(this.#source)) ?? error;
      },
    );
    const [tree, ...conflicts] = (output?.toString('latin1') ?? '').split('\0').filter(Boolean);
    if (tree === undefined) throw damaged(this.#source);
    return { tree, conflicts: conflicts.map(decodedName) };
  }

  remove(): void {
    if (this.#dir !== undefined) rmSync(this.#dir, { recursive: true, force: true });
  }
}

async function tooOldToMerge(dir: string): Promise<InputError | undefined> {
  const [version, major, minor] = /(\d+)\.(\d+)[.\d]*/.exec((await gitLine(dir, 'version')) ?? '') ?? [];
  if (version === undefined || Number(major) > 2 || (Number(major) === 2 && Number(minor) >= 38)) return undefined;
  return new InputError(
    'git-too-old',
    `the target has commits that this branch lacks, and checking their merge needs git 2.38 or later, not ${version}. Upgrade git, or rebase the branch.`,
  );
}

import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loadRelevant } from '../../src/fetch/files/load.ts';
import { readFolder } from '../../src/fetch/folder.ts';
import { readBlobs } from '../../src/fetch/git/blobs.ts';
import { commitTree } from '../../src/fetch/git/commit-tree.ts';
import { commitOf, mergeBase } from '../../src/fetch/git/revisions.ts';
import { clone, commit, folder, git, named, pathsOf, repository, write } from './repository.ts';
import { baseOf } from './sides.ts';

/** On `feature`, with `main` having moved on since they parted. */
function branched() {
  const dir = repository(named('apis/shared.yaml'));
  git(dir, 'branch', 'feature');
  commit(dir, named('apis/later.yaml'));
  git(dir, 'switch', 'feature');
  commit(dir, named('apis/mine.yaml', 'fresh/a.yaml'));
  return dir;
}

afterEach(() => vi.unstubAllEnvs());

describe('a base', () => {
  it("is the target's tip, in the same subfolder", async () => {
    const dir = branched();
    expect(await pathsOf(baseOf(dir, 'main'))).toEqual(['apis/later.yaml', 'apis/shared.yaml']);
    expect(await pathsOf(baseOf(path.join(dir, 'apis'), 'main'))).toEqual(['later.yaml', 'shared.yaml']);
    expect(await pathsOf(baseOf(path.join(dir, 'fresh'), 'main'))).toEqual([]);
  });

  it('can be a branch of origin, or a folder', async () => {
    const dir = clone(branched());
    expect(await pathsOf(baseOf(dir, 'main'))).toEqual(['apis/later.yaml', 'apis/shared.yaml']);
    expect(await pathsOf(baseOf(dir, folder(named('old.yaml'))))).toEqual(['old.yaml']);
  });

  it('is refused if it names both a folder and a branch', async () => {
    const dir = branched();
    git(dir, 'branch', 'src', 'main');
    await expect(baseOf(dir, 'src')).rejects.toMatchObject({ code: 'ambiguous-base' });
    expect(await pathsOf(baseOf(dir, 'src~0'))).toEqual(['apis/later.yaml', 'apis/shared.yaml']);
  });

  it('says how to fetch what a shallow clone lacks', async () => {
    const dir = clone(branched(), '--depth', '1');
    await expect(baseOf(dir, 'main')).rejects.toThrow(/git fetch origin main:refs\/remotes\/origin\/main.*--unshallow/);
    git(dir, 'fetch', 'origin', 'main:refs/remotes/origin/main');
    await expect(baseOf(dir, 'main')).rejects.toThrow(/no commit in common.*--unshallow/);
    git(dir, 'fetch', '--unshallow');
    expect(await pathsOf(baseOf(dir, 'main'))).toEqual(['apis/later.yaml', 'apis/shared.yaml']);
  });

  it('is never taken for an option or a range', async () => {
    const dir = branched();
    for (const revision of ['--all', '--git-dir', '-h', '^main', 'main..feature', '', 'a\0b', 'main:apis', '@{u}']) {
      await expect(baseOf(dir, revision), revision).rejects.toMatchObject({ name: 'InputError' });
      await expect(commitOf(dir, revision), revision).rejects.toMatchObject({ name: 'InputError' });
      await expect(mergeBase(dir, 'main', revision), revision).rejects.toMatchObject({ name: 'InputError' });
    }
  });

  it('must be a folder outside git', async () => {
    await expect(baseOf(folder(), 'main')).rejects.toThrow(/not in a git repository/);
  });
});

describe('reading a repository', () => {
  it('works on a bare one', async () => {
    const dir = clone(branched(), '--bare');
    const ancestor = await mergeBase(dir, 'main', 'feature');
    expect(ancestor).toBe(git(dir, 'rev-parse', 'main~1'));
    expect((await loadRelevant(commitTree(dir, ancestor), 'apis')).files).toEqual(
      new Map([['shared.yaml', '# apis/shared.yaml\n']]),
    );
  });

  it('runs none of its programs, and leaves its index alone', async () => {
    const dir = repository({ '.gitattributes': '* filter=mark diff=mark', ...named('a.yaml') });
    const tools = folder({ mark: '#!/bin/sh\ntouch "$0.ran"\n' });
    chmodSync(path.join(tools, 'mark'), 0o755);
    for (const key of ['core.fsmonitor', 'filter.mark.smudge', 'filter.mark.clean', 'diff.mark.textconv'])
      git(dir, 'config', key, path.join(tools, 'mark'));
    write(dir, { 'a.yaml': 'edited' });
    const index = readFileSync(path.join(dir, '.git/index'));

    expect((await readFolder(dir)).get('a.yaml')).toBe('edited');
    expect((await baseOf(dir, 'main')).get('a.yaml')).toBe('# a.yaml\n');
    expect(existsSync(path.join(tools, 'mark.ran'))).toBe(false);
    expect(readFileSync(path.join(dir, '.git/index'))).toEqual(index);
  });

  it('is not misled by the variables of a git hook', async () => {
    const dir = branched();
    vi.stubEnv('GIT_DIR', path.join(repository({}), '.git'));
    expect(await pathsOf(baseOf(dir, 'main'))).toEqual(['apis/later.yaml', 'apis/shared.yaml']);
  });

  it('asks for git only where there is a repository', async () => {
    const dir = repository({});
    vi.stubEnv('PATH', folder());
    await expect(readFolder(dir)).rejects.toMatchObject({ code: 'git-missing' });
    expect(await pathsOf(readFolder(folder(named('a.yaml'))))).toEqual(['a.yaml']);
  });

  it('stops at the size limit', async () => {
    const dir = repository({ 'a.yaml': 'x'.repeat(1000) });
    const ids = new Map([['a.yaml', git(dir, 'rev-parse', 'HEAD:a.yaml')]]);
    expect((await readBlobs(dir, ids, 1000)).get('a.yaml')).toHaveLength(1000);
    expect(await readBlobs(dir, ids, 900)).toBeUndefined();
  });

  it('fails rather than leave out a file whose object is lost', async () => {
    const dir = repository(named('a.yaml'));
    const id = git(dir, 'rev-parse', 'HEAD:a.yaml');
    rmSync(path.join(dir, '.git/objects', id.slice(0, 2), id.slice(2)));
    await expect(baseOf(dir, 'HEAD')).rejects.toThrow(/lacks some of its objects/);
  });
});

import { renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { codesOf, reasonsOf } from '../support/check.ts';
import { commit, git, repository, write } from './repository.ts';
import { app, check, checkLocally, composed, fetchPullRequest, platform, statusesOf, WAYS } from './sides.ts';

/** On `change`, where a folder is renamed and the Composition in `checked` loses a resource. */
function renamed(from, to, checked = to) {
  const dir = repository({ ...platform('infra/apis/'), 'other/xr.yaml': app('other') });
  git(dir, 'switch', '--create', 'change');
  renameSync(path.join(dir, from), path.join(dir, to));
  write(dir, { [`${checked}/composition.yaml`]: composed({ replica: false }) });
  return dir;
}

function expectFollowed(report) {
  expect([statusesOf(report), reasonsOf(report)]).toEqual([['XApp/shop changed'], ['destructive']]);
  expect(codesOf(report)).toEqual(['folder-renamed']);
}

describe.each(WAYS)('the checked folder, $way,', ({ checkBranch }) => {
  it.each([
    ['infra/apis', 'platform', 'platform'],
    ['infra', 'cloud', 'cloud/apis'],
  ])('is followed when %s becomes %s', async (from, to, checked) => {
    const dir = renamed(from, to, checked);
    commit(dir);
    expectFollowed(await checkBranch(dir, checked));
  });

  it.each([
    [
      'out of a root with many workflows',
      '',
      Object.fromEntries([1, 2, 3, 4].map((n) => [`.github/${n}.yaml`, `name: job${n}`])),
    ],
    [
      'into a folder that has another manifest',
      'old/',
      { 'new/namespace.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: a}' },
    ],
  ])('is followed %s', async (_, from, others) => {
    const dir = repository({ ...platform(from), ...others });
    git(dir, 'switch', '--create', 'change');
    git(dir, 'rm', ...Object.keys(platform(from)));
    write(dir, { ...platform('new/'), 'new/composition.yaml': composed({ replica: false }) });
    commit(dir);
    expectFollowed(await checkBranch(dir, 'new'));
  });

  it('is new if it is a copy, or took one file of many from another', async () => {
    const dir = repository({ ...platform('apis/'), 'apis/blog.yaml': app('blog'), 'apis/news.yaml': app('news') });
    git(dir, 'switch', '--create', 'change');
    write(dir, platform('copy/'));
    git(dir, 'mv', 'apis/blog.yaml', 'copy/blog.yaml');
    commit(dir);
    expect(statusesOf(await checkBranch(dir, 'copy'))).toEqual(['XApp/blog added', 'XApp/shop added']);
  });
});

it('a rename is followed before it is committed or staged', async () => {
  expectFollowed(await checkLocally(path.join(renamed('infra/apis', 'platform'), 'platform')));
});

it('a rename is followed while the target moves on', async () => {
  const dir = renamed('infra/apis', 'platform');
  commit(dir);
  git(dir, 'switch', 'main');
  commit(dir, { 'infra/apis/composition.yaml': composed({ size: 'large' }) });
  git(dir, 'switch', 'change');
  expectFollowed(await checkLocally(path.join(dir, 'platform')));
});

it("a project's folder is followed while the project still has the old name", async () => {
  const dir = renamed('infra/apis', 'platform');
  commit(dir);
  expectFollowed(await check(await fetchPullRequest(dir, { folder: './infra/apis/' })));
});

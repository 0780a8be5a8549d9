import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { submoduleUrl } from '../../src/fetch/mirror/submodules.ts';
import { codesOf, composing, reasonsOf } from '../support/check.ts';
import { managed, yaml } from '../support/manifests.ts';
import { clone, commit, git, repository, write } from './repository.ts';
import { app, check, checkLocally, composed, fetchPullRequest, heldBy, platform, statusesOf, WAYS } from './sides.ts';

const submodule = (dir, ...args) => git(dir, '-c', 'protocol.file.allow=always', 'submodule', ...args);
const pointer = (text) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${hash('sha256', text)}\nsize ${text.length}\n`;

function changed(start, edits) {
  const dir = repository(start);
  git(dir, 'switch', '--create', 'change');
  for (const file of Object.keys(edits)) rmSync(path.join(dir, file), { force: true });
  commit(dir, edits);
  return dir;
}

/** On `change`, which bumps the submodule `lib` to a Composition that loses a resource. */
function bumped(files = { 'xr.yaml': app('shop') }) {
  const library = repository({ 'composition.yaml': composed() });
  const dir = repository(files);
  submodule(dir, 'add', `../${path.basename(library)}`, 'lib');
  commit(dir);
  git(dir, 'switch', '--create', 'change');
  commit(library, { 'composition.yaml': composed({ replica: false }) });
  submodule(dir, 'update', '--remote');
  commit(dir);
  return dir;
}

describe.each(WAYS)('$way', ({ checkBranch }) => {
  it("a submodule's bump shows its real effect", async () => {
    expect(reasonsOf(await checkBranch(bumped()))).toEqual(['destructive']);
  });

  it('a link out of the folder is followed into a submodule', async () => {
    const dir = bumped({ 'env/xr.yaml': app('shop'), 'env/apis': { link: '../lib' } });
    expect(reasonsOf(await checkBranch(dir, 'env'))).toEqual(['destructive']);
  });

  it('a file behind two links out of the folder is read once', async () => {
    const links = { 'env/one': { link: '../apis' }, 'env/two': { link: '../apis' } };
    const dir = changed({ ...platform('apis/'), ...links }, { 'apis/composition.yaml': composed({ replica: false }) });
    const report = await checkBranch(dir, 'env');
    expect([statusesOf(report), reasonsOf(report)]).toEqual([['XApp/shop changed'], ['destructive']]);
  });

  it('a harmless link adds no case and holds nothing', async () => {
    const start = { ...platform('apis/'), 'apis/main.k': 'a = 1' };
    const link = { 'a-link': { link: 'apis' } };
    const edit = { 'apis/composition.yaml': composed({ version: '16' }) };
    for (const dir of [changed({ ...start, ...link }, edit), changed(start, { ...link, ...edit })]) {
      const { verdict, cases } = await checkBranch(dir);
      expect([verdict, cases]).toMatchObject(['passed', [{ id: 'XApp/shop', file: 'apis/xr.yaml' }]]);
    }
  });

  it.each(['main.tmpl', 'main.yaml'])('a template %s is read through a link', async (name) => {
    const composition = composing();
    const { apiVersion, kind } = composition.spec.pipeline[0].input;
    composition.spec.pipeline[0].input = {
      apiVersion,
      kind,
      source: 'FileSystem',
      fileSystem: { dirPath: '/templates' },
    };
    const start = {
      'xr.yaml': app('shop'),
      'composition.yaml': yaml(composition),
      templates: { link: 'shared' },
      [`shared/${name}`]: managed('db', { size: 1 }),
    };
    const report = await checkBranch(changed(start, { [`shared/${name}`]: managed('db', { size: 2 }) }));
    expect([report.verdict, statusesOf(report), codesOf(report)]).toEqual(['passed', ['XApp/shop changed'], []]);
  });

  it.each([
    ['an LFS pointer', 'more.yaml', pointer],
    ['a git-crypt file', 'more.yaml', (version) => `\0GITCRYPT\0${version}`],
    ['a link out of the repository', 'more', (version) => ({ link: `../../${version}` })],
    ['a dangling link', 'more.yaml', (version) => ({ link: version })],
  ])('%s is named, and holds the check only if it changes', async (_, file, content) => {
    const going = (from, to) => checkBranch(changed({ ...platform(), [file]: content(from) }, { [file]: content(to) }));
    expect(await going('a', 'a')).toMatchObject({
      verdict: 'passed',
      diagnostics: [{ code: 'content-unavailable', file }],
    });
    const reports = [await going('a', 'b'), await going('a', 'c'), await going('c', 'b')];
    expect(reports.map(reasonsOf)).toEqual([['unread'], ['unread'], ['unread']]);
    expect(new Set(reports.map((report) => heldBy(report)[0].fingerprint)).size).toBe(3);
  });

  it('a Composition that moves into LFS holds the check, and does not fail it', async () => {
    const report = await checkBranch(changed(platform(), { 'composition.yaml': pointer('a') }));
    expect([report.verdict, reasonsOf(report)]).toEqual(['needs-approval', ['unread']]);
  });

  it('nothing is said of what cannot matter', async () => {
    const files = (version) => ({ 'logo.png': pointer(version), 'README.md': { link: `/${version}.md` } });
    expect(await checkBranch(changed({ ...platform(), ...files('a') }, files('b')))).toMatchObject({
      verdict: 'passed',
      diagnostics: [],
    });
  });
});

describe('a submodule', () => {
  it('that is missing holds the check when it is bumped, unless `paths` leaves it out', async () => {
    const report = await checkLocally(clone(bumped(platform())));
    expect([reasonsOf(report), codesOf(report)]).toEqual([['unread'], ['content-unavailable']]);
    expect((await checkLocally(clone(bumped(platform())), 'HEAD')).verdict).toBe('passed');
    for (const paths of ['[apis]', '["!lib"]', '["!**/lib"]']) {
      const dir = clone(bumped({ ...platform('apis/'), 'crosscheck.yaml': `paths: ${paths}` }));
      expect(await checkLocally(dir), paths).toMatchObject({ verdict: 'passed', diagnostics: [] });
    }
  });

  it("that is missing holds nothing if it is Crossplane's Makefile library", async () => {
    const dir = repository({
      ...platform(),
      '.gitmodules': '[submodule "build"]\npath = build\nurl = https://github.com/crossplane/build\n',
    });
    const pin = (digit) => {
      git(dir, 'update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},build`);
      git(dir, 'commit', '--message', 'Pin');
    };
    pin('1');
    git(dir, 'switch', '--create', 'change');
    pin('2');
    expect(await checkLocally(clone(dir))).toMatchObject({ verdict: 'passed', diagnostics: [] });
  });

  it('that is missing is named when there is nothing else to check', async () => {
    await expect(checkLocally(clone(bumped()), 'HEAD')).rejects.toThrow(/no XR or claim.*lib is a submodule/);
  });

  it('is read after it has been emptied or moved', async () => {
    const [emptied, moved] = [bumped(), bumped()];
    submodule(emptied, 'deinit', '--all');
    git(moved, 'mv', 'lib', 'vendor');
    for (const dir of [emptied, moved]) expect(reasonsOf(await checkLocally(dir))).toEqual(['destructive']);
  });

  it('keeps its uncommitted edits in a merge', async () => {
    const dir = bumped();
    git(dir, 'branch', '--force', 'main', git(dir, 'commit-tree', '-p', 'main', '-m', 'Later', 'main^{tree}'));
    write(dir, { 'lib/blog.yaml': app('blog') });
    expect(statusesOf(await checkLocally(dir))).toEqual(['XApp/blog added', 'XApp/shop changed']);
  });

  it('is read for a fork that leaves it as it is', async () => {
    const dir = bumped();
    git(dir, 'branch', '--force', 'main');
    commit(dir, { 'blog.yaml': app('blog') });
    expect((await fetchPullRequest(dir, { fromFork: true })).head.has('lib/composition.yaml')).toBe(true);
  });

  it('is not fetched at a commit that only a fork names', async () => {
    const sides = await fetchPullRequest(bumped(), { fromFork: true });
    expect([[...sides.head.keys()], sides.base.size]).toEqual([['xr.yaml'], 2]);
    expect(await check(sides)).toMatchObject({ verdict: 'needs-approval', groups: [{ reason: 'unread' }] });
  });

  it.each([
    ['https://git.example/a/b.git', '../c.git', 'https://git.example/a/c.git'],
    ['https://git.example/a/b.git', 'https://git.example/x/c', 'https://git.example/x/c'],
    ['https://git.example/a/b.git', 'git@git.example:x/c.git', 'https://git.example/x/c.git'],
    ['https://git.example/a/b.git', 'git@other.example:x/c.git', undefined],
    ['https://git.example/a/b.git', 'https://git.example:8443/x/c', undefined],
    ['https://git.example/a/b.git', 'http://git.example/x/c', undefined],
    ['https://git.example/a/b.git', 'file:///srv/c', undefined],
    ['file:///srv/b', '../c', 'file:///srv/c'],
    ['file:///srv/b', 'file:///srv/c', undefined],
    ['file:///srv/b', '/srv/c', undefined],
  ])('of %s at %s is fetched from %s', (parent, written, expected) => {
    expect(submoduleUrl(parent, written)).toBe(expected);
  });
});

describe.each([
  ['LFS', pointer],
  ['git-crypt', (text) => `\0GITCRYPT\0${hash('sha1', text)}`],
])('a file that %s has smudged', (_, stored) => {
  function smudged() {
    const dir = repository({ ...platform(), '.gitattributes': 'xr.yaml filter=f', 'xr.yaml': stored(app('shop')) });
    write(dir, { '.git/real': app('shop'), '.git/stored': stored(app('shop')) });
    git(dir, 'config', 'filter.f.smudge', 'cat .git/real');
    git(dir, 'config', 'filter.f.clean', 'cat .git/stored');
    rmSync(path.join(dir, 'xr.yaml'));
    git(dir, 'checkout', 'xr.yaml');
    return dir;
  }

  it('is used on both sides, also in a merge', async () => {
    const dir = smudged();
    write(dir, { 'composition.yaml': composed({ replica: false }) });
    for (const base of ['main', git(dir, 'commit-tree', '-p', 'main', '-m', 'Later', 'main^{tree}')]) {
      const report = await checkLocally(dir, base);
      expect([reasonsOf(report), codesOf(report)]).toEqual([['destructive'], []]);
    }
  });

  it('holds the check once it is edited', async () => {
    const dir = smudged();
    write(dir, { 'xr.yaml': app('renamed') });
    expect(reasonsOf(await checkLocally(dir))).toEqual(['unread']);
  });
});

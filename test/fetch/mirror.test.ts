import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { isFullRef } from '../../src/fetch/mirror/names.ts';
import { fetchSides } from '../../src/fetch/mirror/sides.ts';
import { serve } from '../support/forge-stand-ins.ts';

const token = 'mirror-token-91b3';
const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
const bucket = (name) => `apiVersion: example.org/v1\nkind: XBucket\nmetadata:\n  name: ${name}\n`;
let root, origin, settings;

function git(...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', ['-C', origin, ...identity, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

function commit(name) {
  writeFileSync(path.join(origin, 'xr.yaml'), bucket(name));
  git('add', '.');
  git('commit', '-m', name);
  return git('rev-parse', 'HEAD');
}

/** `main` goes from `root` to `later`, and `change` from `root` through `draft` to `head`. */
function diverge() {
  const first = commit('root');
  git('switch', '-c', 'change');
  const [draft, head] = [commit('draft'), commit('head')];
  git('update-ref', 'refs/pull/1/head', head);
  git('switch', 'main');
  return { first, draft, head, later: commit('later') };
}

const push = (fields, overrides) =>
  fetchSides({ ...settings, ...overrides }, { kind: 'push', fetchRef: 'refs/heads/main', ...fields });
const pull = (fields) => push({ kind: 'pull-request', fetchRef: 'refs/pull/1/head', baseBranch: 'main', ...fields });

async function served(handle) {
  const server = await serve(handle);
  onTestFinished(server.stop);
  return { ...server, cloneUrl: `${server.origin}/origin` };
}

/** Git's own server. It is not told the client's protocol version, so it speaks the old one. */
function oldProtocol({ method, url, headers, body }) {
  if (headers.authorization !== `Basic ${credentials}`) return { status: 401 };
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REQUEST_METHOD: method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: headers['content-type'],
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input: body });
  const type = /Content-Type: (\S+)/.exec(stdout.toString())[1];
  return { headers: { 'content-type': type }, body: stdout.subarray(stdout.indexOf('\r\n\r\n') + 4) };
}

beforeEach(() => {
  root = mkdtempSync(path.join(tmpdir(), 'crosscheck-mirror-'));
  origin = path.join(root, 'origin');
  mkdirSync(origin);
  git('init', '--initial-branch=main');
  settings = { cacheDir: path.join(root, 'cache'), project: 'a', cloneUrl: pathToFileURL(origin).href, token };
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

describe('the base', () => {
  it('of a pull request that conflicts is where it branched off', async () => {
    const { first, head } = diverge();
    expect(await pull({ commit: head })).toEqual({
      head: new Map([['xr.yaml', bucket('head')]]),
      base: new Map([['xr.yaml', bucket('root')]]),
      baseCommit: first,
      notes: { unmerged: { conflicts: ['xr.yaml'], rules: '' } },
    });
  });

  it('of a pull request outlasts its merge and its target', async () => {
    const { first, head, later } = diverge();
    git('merge', '--strategy=ours', 'change');
    expect((await pull({ commit: head, previousCommit: later })).baseCommit).toBe(first);
    expect((await pull({ commit: head, previousCommit: later, baseBranch: 'gone' })).baseCommit).toBe(first);
    await expect(pull({ commit: head, baseBranch: 'gone' })).rejects.toMatchObject({ code: 'branch-gone' });
  });

  it('of a push to a side branch that conflicts is where it branched off', async () => {
    const { first, draft, head } = diverge();
    expect((await push({ commit: head, previousCommit: draft, baseBranch: 'main' })).baseCommit).toBe(first);
    expect((await push({ commit: head })).baseCommit).toBe(first);
  });

  it('of a forced push, or of a branch that trails the default one, is the previous commit', async () => {
    const { first, head, later } = diverge();
    expect((await push({ commit: later, previousCommit: head })).baseCommit).toBe(head);
    expect((await push({ commit: later, previousCommit: first, baseBranch: 'main' })).baseCommit).toBe(first);
  });

  it('is absent for a first push and for an unrelated branch', async () => {
    expect((await push({ commit: commit('root') })).base).toBeUndefined();
    git('switch', '--orphan', 'pages');
    expect((await push({ commit: commit('pages'), baseBranch: 'main' })).base).toBeUndefined();
  });
});

describe('fetching', () => {
  it('names a commit that a forced push removed, even if another project has it', async () => {
    const first = commit('root');
    const lost = commit('lost');
    await push({ commit: lost });
    git('reset', '--hard', first);
    git('reflog', 'expire', '--expire=all', '--all');
    git('gc', '--prune=now');
    const gone = { code: 'commit-gone', retryable: false, message: expect.stringContaining(lost) };
    await expect(push({ commit: lost }, { project: 'b' })).rejects.toMatchObject(gone);
    expect((await push({ commit: first, previousCommit: lost })).baseCommit).toBe(lost);
  });

  it('is safe for many jobs at once', async () => {
    const { first, draft, head } = diverge();
    const all = await Promise.all([head, draft, head, draft, head, draft].map((id) => pull({ commit: id })));
    expect(all.map(({ baseCommit }) => baseCommit)).toEqual(all.map(() => first));
    expect(readdirSync(settings.cacheDir)).toHaveLength(1);
  });

  it('reads a SHA-256 repository', async () => {
    rmSync(path.join(origin, '.git'), { recursive: true });
    git('init', '--initial-branch=main', '--object-format=sha256');
    const { first, head } = diverge();
    expect((await pull({ commit: head })).baseCommit).toBe(first);
  });

  it('gets an overtaken commit from an old server, and stores no token', async () => {
    const { first, draft } = diverge();
    settings.cloneUrl = (await served(oldProtocol)).cloneUrl;
    expect((await pull({ commit: draft })).baseCommit).toBe(first);
    const stored = readdirSync(settings.cacheDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'latin1'));
    expect(stored.filter((text) => text.includes(token) || text.includes(credentials))).toEqual([]);
  });

  it('sends the token for a submodule to its own host, and to no other', async () => {
    const other = await served(() => ({ status: 404 }));
    const own = await served(oldProtocol);
    const inner = commit('inner');
    const urls = { near: own.cloneUrl, far: other.cloneUrl };
    for (const [name, url] of Object.entries(urls)) {
      git('config', '--file=.gitmodules', `submodule.${name}.path`, name);
      git('config', '--file=.gitmodules', `submodule.${name}.url`, url);
      git('update-index', '--add', '--cacheinfo', `160000,${inner},${name}`);
    }
    git('add', '.gitmodules');
    git('commit', '-m', 'Add submodules');
    git('branch', 'inner', inner);
    const { head, notes } = await push({ commit: git('rev-parse', 'HEAD') }, { cloneUrl: own.cloneUrl });
    expect([...head.keys()]).toEqual(['near/xr.yaml', 'xr.yaml']);
    expect(notes.head.gaps).toEqual([{ path: 'far', cause: 'submodule', version: inner }]);
    expect(other.requests).toEqual([]);
  });

  it("ignores the user's git settings", async () => {
    const first = commit('root');
    writeFileSync(path.join(root, '.gitconfig'), `[url "file://${root}/nowhere"]\ninsteadOf = ${settings.cloneUrl}\n`);
    vi.stubEnv('HOME', root);
    vi.stubEnv('GIT_CONFIG_GLOBAL', path.join(root, '.gitconfig'));
    expect((await push({ commit: first })).head.size).toBe(1);
  });

  it('takes no option or refspec for a commit or a ref', async () => {
    const first = commit('root');
    for (const wrong of [
      { commit: '--all' },
      { fetchRef: 'refs/*:refs/*' },
      { baseBranch: '*' },
      { previousCommit: '@' },
    ]) {
      await expect(push({ commit: first, ...wrong })).rejects.toMatchObject({ code: 'unknown-revision' });
    }
  });
});

describe('a failed fetch', () => {
  const anyCommit = { commit: 'a'.repeat(40) };

  it.each([
    [401, false],
    [404, false],
    [429, true],
    [503, true],
  ])('with status %i says whether to retry, and masks the token', async (status, retryable) => {
    const headers = { 'content-type': 'text/plain' };
    const { cloneUrl } = await served(() => ({ status, headers, body: `${token} ${credentials}` }));
    const message = expect.not.stringMatching(`${token}|${credentials}`);
    await expect(push(anyCommit, { cloneUrl })).rejects.toMatchObject({ retryable, message });
  });

  it('follows no redirect', async () => {
    const other = await served(() => ({ status: 404 }));
    const { cloneUrl } = await served(({ url }) => ({
      status: 302,
      headers: { location: other.origin + url.pathname + url.search },
    }));
    await expect(push(anyCommit, { cloneUrl })).rejects.toMatchObject({ code: 'refused' });
    expect(other.requests).toEqual([]);
  });

  it('ends at its deadline', async () => {
    const { cloneUrl } = await served(() => new Promise(() => {}));
    await expect(push(anyCommit, { cloneUrl, timeoutMs: 500 })).rejects.toMatchObject({ retryable: true });
  });
});

it('takes the same refs as git', () => {
  const unit = fc.constantFrom(...'aaaé-//..@{*: \\', '.lock');
  const property = fc.property(fc.string({ unit, maxLength: 4 }), (name) => {
    expect(isFullRef(`refs/${name}`)).toBe(spawnSync('git', ['check-ref-format', `refs/${name}`]).status === 0);
  });
  fc.assert(property, { seed: 1 });
});

import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { evict, ownerOf } from '../../src/fetch/mirror/eviction.ts';
import { restoreLayers } from '../../src/fetch/mirror/layers.ts';
import { isFullRef } from '../../src/fetch/mirror/names.ts';
import { fetchSides } from '../../src/fetch/mirror/sides.ts';
import { Cipher } from '../../src/store/cipher.ts';
import { serve } from '../support/forge-stand-ins.ts';

const token = 'mirror-token-91b3';
const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
const bucket = (name) => `apiVersion: example.org/v1\nkind: XBucket\nmetadata:\n  name: ${name}\n`;
const cipher = new Cipher('a key for tests');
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
const oldProtocol = (request) => gitServer(request, {});
const newProtocol = (request) => gitServer(request, { GIT_PROTOCOL: request.headers['git-protocol'] });

function gitServer({ method, url, headers, body }, variables) {
  if (headers.authorization !== `Basic ${credentials}`) return { status: 401 };
  const env = {
    ...variables,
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
  settings = {
    cacheDir: path.join(root, 'cache'),
    project: 'a',
    cloneUrl: pathToFileURL(origin).href,
    token,
    cipher,
    onNotKept: expect.unreachable,
  };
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

describe('what is kept', () => {
  const lines = (first, last) => `${first}\n${'# the same\n'.repeat(9)}${last}\n`;
  const kept = () => readdirSync(settings.cacheDir).map((name) => path.join(settings.cacheDir, name));
  const owners = async () => new Set([ownerOf('a', settings.cloneUrl)]);
  const age = (file, seconds) => utimesSync(file, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);

  function commitFiles(files) {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(origin, name), text);
    git('add', '.');
    git('commit', '-m', 'A private subject');
    return git('rev-parse', 'HEAD');
  }

  /** The text of every file in the one mirror, as someone with the key finds it. */
  async function filesInMirror() {
    const dir = mkdtempSync(path.join(root, 'opened-'));
    const inside = (args, input) => execFileSync('git', ['-C', dir, ...args], { encoding: 'utf8', input });
    inside(['init', '--quiet', '--bare']);
    expect(kept()).toHaveLength(1);
    await restoreLayers({ path: kept()[0], cipher }, dir);
    const ids = inside(['cat-file', '--batch-all-objects', '--batch-check']).match(/^\w+(?= blob)/gm);
    return ids.map((id) => inside(['cat-file', 'blob', id])).sort();
  }

  it('is encrypted, and has only the files that were read, even if a merge looked into others', async () => {
    commitFiles({ 'old.yaml': 'password: removed-long-ago' });
    git('rm', 'old.yaml');
    commitFiles({ '.env': lines('A=1', 'B=1'), 'xr.yaml': lines('a: 1', 'b: 1'), 'logo.png': 'image' });
    git('switch', '-c', 'change');
    const head = commitFiles({ '.env': lines('A=2', 'B=1'), 'xr.yaml': lines('a: 2', 'b: 1') });
    git('switch', 'main');
    commitFiles({ '.env': lines('A=1', 'B=2'), 'xr.yaml': lines('a: 1', 'b: 2') });
    expect((await pull({ commit: head })).merged.get('xr.yaml')).toBe(lines('a: 2', 'b: 2'));
    expect(await filesInMirror()).toEqual([lines('a: 1', 'b: 2'), lines('a: 2', 'b: 1')]);
    expect(readFileSync(kept()[0], 'latin1')).not.toMatch(/PACK|layer-/);
  });

  it('spares a second push all that the first fetched', async () => {
    git('config', 'uploadpack.allowFilter', 'true');
    const sent = [];
    const { cloneUrl } = await served((request) => {
      const reply = newProtocol(request);
      sent.push(reply.body.length);
      return reply;
    });
    const first = commitFiles({ 'large.yaml': `a: ${randomBytes(100_000).toString('hex')}` });
    await push({ commit: first }, { cloneUrl });
    expect(Math.max(...sent.splice(0))).toBeGreaterThan(100_000);
    const { head } = await push({ commit: commit('second'), previousCommit: first }, { cloneUrl });
    expect([...head.keys()]).toEqual(['large.yaml', 'xr.yaml']);
    expect(Math.max(...sent)).toBeLessThan(1000);
  });

  it('loses files that twenty later checks did not read', async () => {
    let previousCommit;
    for (let number = 0; number <= 20; number++) {
      const id = commit(`v${number}`);
      await push({ commit: id, previousCommit });
      previousCommit = id;
    }
    expect(await filesInMirror()).toEqual([bucket('v19'), bucket('v20')]);
  });

  it.each([
    ['sends every file', 'false'],
    ['leaves files out, and then refuses them', 'true'],
  ])('is nothing if the server %s', async (_, allowFilter) => {
    git('config', 'uploadpack.allowFilter', allowFilter);
    const { first, head } = diverge();
    const { cloneUrl } = await served(oldProtocol);
    settings.cloneUrl = cloneUrl;
    expect(await pull({ commit: head })).toMatchObject({
      baseCommit: first,
      head: new Map([['xr.yaml', bucket('head')]]),
    });
    expect(kept()).toEqual([]);
  });

  it('is nothing after a failure', async () => {
    await expect(pull({ commit: commit('root'), baseBranch: 'gone' })).rejects.toMatchObject({ code: 'branch-gone' });
    expect(kept()).toEqual([]);
  });

  it('is fetched again if it is damaged, cut short or under another key', async () => {
    const first = commit('root');
    await push({ commit: first });
    const whole = readFileSync(kept()[0]);
    for (const bytes of [Buffer.concat([Buffer.of(~whole[0]), whole.subarray(1)]), whole.subarray(0, 99), '']) {
      writeFileSync(kept()[0], bytes);
      expect((await push({ commit: first })).head.size).toBe(1);
    }
    expect((await push({ commit: first }, { cipher: new Cipher('another key') })).head.size).toBe(1);
  });

  it('is evicted when it is unlinked, unused for a week, or the oldest past the size', async () => {
    const first = commit('root');
    const isEvicted = async (linked, maxBytes, idleSeconds = 0) => {
      await push({ commit: first });
      age(kept()[0], idleSeconds);
      await evict(settings.cacheDir, linked, maxBytes);
      return kept().length === 0;
    };
    expect(await isEvicted(owners, undefined, 6 * 86_400)).toBe(false);
    expect(await isEvicted(owners, undefined, 8 * 86_400)).toBe(true);
    expect(await isEvicted(async () => new Set([ownerOf('a', 'file:///another')]))).toBe(true);

    await push({ commit: first }, { project: 'b' });
    const [older] = kept();
    age(older, 100);
    await push({ commit: first });
    const both = async () => new Set([...(await owners()), ownerOf('b', settings.cloneUrl)]);
    await evict(settings.cacheDir, both, statSync(older).size * 1.5);
    expect([kept().length, kept().includes(older)]).toEqual([1, false]);
  });

  it("does not include the first release's mirrors, nor the workspace of a killed process", async () => {
    const names = [`${'a'.repeat(32)}.git`, `${'a'.repeat(32)}.git-Xy12Zw`, 'work-killed', 'work-in-use', 'lost+found'];
    for (const name of names) mkdirSync(path.join(settings.cacheDir, name, 'objects'), { recursive: true });
    for (const name of ['work-killed', 'lost+found']) age(path.join(settings.cacheDir, name), 90);
    await evict(settings.cacheDir, owners);
    expect(readdirSync(settings.cacheDir)).toEqual(['lost+found', 'work-in-use']);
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

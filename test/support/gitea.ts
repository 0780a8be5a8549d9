// A real Gitea on loopback. The program is GITEA, or `gitea` on the PATH.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { serve } from './forge-stand-ins.ts';

const NOBODY = 65534;
const PATIENCE = { timeout: 60_000, interval: 100 };

export async function startGitea() {
  const program = process.env.GITEA ?? 'gitea';
  const home = mkdtempSync(path.join(tmpdir(), 'crosscheck-gitea-'));
  const origin = await freeOrigin();
  // Gitea refuses to run as root.
  const isRoot = process.getuid() === 0;
  const user = isRoot ? 'nobody' : userInfo().username;
  const config = path.join(home, 'app.ini');
  writeFileSync(config, settings(home, user, origin));
  if (isRoot) for (const file of [home, config]) chownSync(file, NOBODY, NOBODY);
  const env = { PATH: process.env.PATH, HOME: home, USER: user };
  const options = { cwd: home, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const run = async (...args) => (await promisify(execFile)(program, ['-c', config, ...args], options)).stdout.trim();

  let server;
  async function stop() {
    if (server?.kill('SIGKILL')) await once(server, 'exit');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  try {
    await run('migrate');
    server = spawn(program, ['-c', config, 'web'], { ...options, stdio: 'ignore' });
    await vi.waitFor(() => client(origin)('GET', '/version'), PATIENCE);
  } catch (error) {
    await stop();
    throw new Error(`Cannot start "${program}". Install Gitea, and put it on the PATH or in GITEA.`, { cause: error });
  }

  async function createToken(name, scopes) {
    return run('admin', 'user', 'generate-access-token', '-u', name, '-t', randomUUID(), '--scopes', scopes, '--raw');
  }

  async function createUser(name) {
    const password = randomUUID();
    const account = ['--username', name, '--email', `${name}@example.com`, '--password', password];
    await run('admin', 'user', 'create', ...account, '--must-change-password=false');
    const token = await createToken(name, 'all');
    return { name, password, token, api: client(origin, token) };
  }

  /** A private repository whose `main` holds a README. */
  async function createRepository(owner, name) {
    await owner.api('POST', '/user/repos', { name, private: true, auto_init: true, default_branch: 'main' });
    return repositoryAt(origin, owner, name);
  }

  return { origin, createUser, createToken, createRepository, stop };
}

function repositoryAt(origin, owner, name) {
  const slug = `${owner.name}/${name}`;
  const api = (method, route, body, as = owner) => as.api(method, `/repos/${slug}${route}`, body);
  const repository = {
    forge: 'gitea',
    slug,
    cloneUrl: `${origin}/${slug}.git`,
    apiUrl: `${origin}/api/v1`,
    token: owner.token,
    webhookSecret: randomUUID(),
  };
  return {
    /** The settings of a project. */
    repository,
    api,
    addWebhook: (url) =>
      api('POST', '/hooks', {
        type: 'gitea',
        active: true,
        events: ['push', 'pull_request', 'pull_request_comment'],
        config: { url, content_type: 'json', secret: repository.webhookSecret },
      }),
    addCollaborator: (user, permission = 'write') => api('PUT', `/collaborators/${user.name}`, { permission }),

    /** Pushes one commit and returns its id. A null text deletes the file. With `from`, the branch is new. */
    async commit(branch, texts, { from } = {}) {
      const { tree } = await api('GET', `/git/trees/${encodeURIComponent(from ?? branch)}?recursive=true`);
      const files = Object.entries(texts).map(([file, text]) => {
        const sha = tree.find((entry) => entry.path === file)?.sha;
        if (text === null) return { operation: 'delete', path: file, sha };
        return { operation: sha ? 'update' : 'create', path: file, sha, content: Buffer.from(text).toString('base64') };
      });
      const made = await api('POST', '/contents', { files, branch: from ?? branch, new_branch: from && branch });
      return made.commit.sha;
    },
    /** Returns the number. `head` is a branch, or `user:branch` in a fork. */
    async openPullRequest(head, { base = 'main', as = owner } = {}) {
      return (await api('POST', '/pulls', { head, base, title: `Merge ${head}` }, as)).number;
    },
    async fork(user) {
      await api('POST', '/forks', {}, user);
      return repositoryAt(origin, user, name);
    },
    comment: (pullRequest, body, as = owner) => api('POST', `/issues/${pullRequest}/comments`, { body }, as),
    comments: (pullRequest) => api('GET', `/issues/${pullRequest}/comments`),
    /** The latest status of each name. */
    statuses: async (commit) => (await api('GET', `/commits/${commit}/status`)).statuses ?? [],
  };
}

function client(origin, token) {
  return async (method, route, body) => {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `token ${token}` }) };
    const response = await fetch(`${origin}/api/v1${route}`, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${method} ${route}: ${text}`);
    return text === '' ? undefined : JSON.parse(text);
  };
}

async function freeOrigin() {
  const { origin, stop } = await serve(() => ({}));
  await stop();
  return origin;
}

function settings(home, user, origin) {
  return `RUN_USER = ${user}
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(origin).port}
ROOT_URL = ${origin}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
`;
}

import { once } from 'node:events';
import { appendFileSync, cpSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { commit, git } from '../test/fetch/repository.ts';
import { startPostgres, startRedis } from '../test/services/servers.ts';
import { startStandIn } from '../test/support/forge-stand-ins.ts';
import { gitBackend } from '../test/support/git-backend.ts';
import { adminToken, eventually, startServer } from '../test/support/service.ts';
import { bin, runWatched } from './measure.ts';
import { timePages } from './pages.ts';

export interface Timing {
  readonly what: string;
  readonly seconds: number;
  /** For a check: the time of the same one by the command alone, with an empty cache. */
  readonly localSeconds?: number;
}

const PROJECT = 'bench';
const PATIENCE_SECONDS = 1800;

/**
 * Checks one change through each interface of a service on Postgres and Redis, and then opens its pages. The change is
 * that of the working tree of `fleet`, which is left as it is.
 */
export async function* timeInterfaces(fleet: string, scratch: string): AsyncGenerator<Timing> {
  const repository = path.join(scratch, 'fleet');
  cpSync(fleet, repository, { recursive: true });
  git(repository, 'branch', '-M', 'main');
  git(repository, 'switch', '-qc', 'change');
  const first = commit(repository);
  git(repository, 'repack', '-adq');

  process.env.CROSSCHECK_CACHE_DIR = path.join(scratch, 'cache');
  process.env.CROSSCHECK_TOKEN = adminToken;
  const check = [bin, 'check', repository, '--base', 'main', '--format', 'json'];
  const local = await runWatched(check);
  const localSeconds = local.seconds;
  yield { what: 'a local check', seconds: localSeconds };

  const [postgres, redis] = [await startPostgres(), await startRedis()];
  const gitServer = createServer(gitBackend(scratch));
  await once(gitServer.listen(0, '127.0.0.1'), 'listening');
  const cloneUrl = `http://127.0.0.1:${(gitServer.address() as AddressInfo).port}/fleet`;
  const forge = await startStandIn('github', { cloneUrl });
  const env = { CROSSCHECK_DATA_DIR: path.join(scratch, 'data'), DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  const { api, url, stop } = await startServer({ ...env, CROSSCHECK_LOG_LEVEL: 'warn' });

  /** From the webhook to the verdict's arrival at the forge. */
  const push = async (what: string, sha: string): Promise<{ id: string; seconds: number }> => {
    const { headers, body } = forge.pullRequest({ commit: sha, what });
    const start = performance.now();
    const reply = await api.post(`/v1/projects/${PROJECT}/webhook`, body, { ...headers, authorization: '' });
    if (reply.body.id === undefined) throw new Error(reply.text);
    await eventually(() => {
      if ((forge.statusOf(sha)?.state ?? 'pending') === 'pending') throw new Error('the forge has no verdict');
    }, PATIENCE_SECONDS);
    const seconds = (performance.now() - start) / 1000;
    const { summary } = (await api.get(`/v1/checks/${reply.body.id}?view=summary`)).body;
    if (summary !== JSON.parse(local.stdout).summary) throw new Error(`the service says: ${summary}`);
    return { id: reply.body.id, seconds };
  };

  try {
    await api.post('/v1/projects', { name: PROJECT, repository: forge.repository });
    await api.post('/v1/projects', { name: 'uploads' });
    const opened = await push('opened', first);
    yield { what: 'a pull request, on a new service', seconds: opened.seconds, localSeconds };
    appendFileSync(path.join(repository, git(repository, 'ls-files').split('\n').at(-1) ?? ''), '# Edited.\n');
    yield {
      what: 'a second push, which edits one XR',
      seconds: (await push('pushed', commit(repository))).seconds,
      localSeconds,
    };
    const { seconds } = await runWatched([...check, '--server', url, '--project', 'uploads']);
    yield { what: 'check --server', seconds, localSeconds };
    const [{ id: caseId }] = JSON.parse(local.stdout).cases;
    yield* timePages(url, { project: PROJECT, checkId: opened.id, caseId });
  } finally {
    await stop();
    gitServer.close();
    await Promise.all([forge.stop(), postgres.remove(), redis.remove()]);
  }
}

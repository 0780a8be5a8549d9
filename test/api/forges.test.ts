import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { commit, git, repository } from '../fetch/repository.ts';
import { workspace } from '../support/cli.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { projectOnForge } from '../support/forge-projects.ts';
import { startStandIn } from '../support/forge-stand-ins.ts';
import { queueBranch } from '../support/forge-stand-ins-webhooks.ts';
import { gitBackend } from '../support/git-backend.ts';
import { commitId, losesReplica, newProject, platform, withoutReplica, withReplica } from '../support/projects.ts';
import { adminToken, runToEnd, scratchFolder, startServer, textsOnDisk } from '../support/service.ts';

const folder = scratchFolder();
const env = { CROSSCHECK_DATA_DIR: path.join(folder, 'data') };
let service;

beforeAll(async () => {
  withEmptyDatabase(env.CROSSCHECK_DATA_DIR);
  service = await startServer(env);
});

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

describe("GitHub's merge queue", () => {
  /** Pull request 1 deletes the replica. `enqueue` builds a commit on another, as the queue does. */
  async function setUp() {
    const set = await projectOnForge(service);
    const { dir, forge, checked } = set;
    const main = git(dir, 'rev-parse', 'main');
    const held = await checked(forge.pullRequest({ commit: commit(dir, withoutReplica) }));
    const enqueue = (number, baseCommit, files) => {
      git(dir, 'switch', '--force-create', queueBranch(number, baseCommit), baseCommit);
      return checked(
        forge.mergeGroup({ number, baseCommit, commit: commit(dir, { ...files, 'queued.txt': `${number}` }) }),
      );
    };
    return { ...set, main, held, enqueue, stateOf: (check) => forge.statusOf(check.commit).state };
  }

  it("carries a pull request's approval to its commit, to no other's, and on to the merge", async () => {
    const { forge, project, deliver, checked, main, held, enqueue, stateOf } = await setUp();
    await project.approve(held.id);
    expect(stateOf(await enqueue(3, main, withoutReplica))).toBe('failure');

    const ahead = await enqueue(2, main, { 'README.md': 'More' });
    const own = await enqueue(1, ahead.commit, withoutReplica);
    expect(own).toMatchObject({ trigger: 'merge-queue', pullRequest: 1, baseCommit: ahead.commit, verdict: 'passed' });
    const { commit: queued, branch } = own;
    const upload = { ...losesReplica, commit: queued, branch, pullRequest: 1 };
    expect((await project.check(upload)).verdict).toBe('passed');
    const behind = await enqueue(4, own.commit, {});
    expect([ahead, own, behind].map(stateOf)).toEqual(['success', 'success', 'success']);

    const ofQueue = [
      forge.push({ after: own.commit, branch: own.branch }),
      forge.mergeGroup({ ...own, action: 'destroyed' }),
    ];
    for (const delivery of ofQueue) expect((await deliver(delivery)).status).toBe(200);
    expect((await checked(forge.push({ before: main, after: behind.commit }))).verdict).toBe('passed');
  });

  it('shows what is held there on the pull request, and lets nothing behind it pass until then', async () => {
    const { forge, project, deliver, reported, main, held, enqueue, stateOf } = await setUp();
    await project.approve(held.id);
    const more = await enqueue(1, main, platform({ replica: 10 }));
    const behind = await enqueue(2, more.commit, {});
    expect([more, behind].map(stateOf)).toEqual(['failure', 'pending']);

    const command = /in the merge queue.*comment `(.+?)`/.exec(forge.comments[0].body)[1];
    await deliver(forge.commented(forge.addComment(1, 'ada', command)));
    await reported(more.id);
    expect([more, behind].map(stateOf)).toEqual(['success', 'success']);
  });
});

describe('a status on GitLab', () => {
  async function setUp() {
    const set = await projectOnForge(service, 'gitlab');
    const { pipelines } = set.forge;
    const sha = commit(set.dir, withoutReplica);
    pipelines.mergeRequests.push({ iid: 1, source_branch: 'change' });
    return { ...set, pipelines, sha, gate: () => pipelines.gateOf(1, 'change', sha) };
  }

  it.each(['head', 'merge'])("joins the merge request's pipeline for its %s, and hides no failed job", async (kind) => {
    const { forge, project, checked, reported, pipelines, sha, gate } = await setUp();
    const built = kind === 'head' ? { sha } : { sha: commitId(7), parents: [commitId(8), sha] };
    const { jobs } = pipelines.start({ ...built, ref: `refs/merge-requests/1/${kind}`, jobs: { test: 'success' } });
    await checked(forge.push({ after: sha, branch: 'change' }));
    expect(gate()).toBe('failed');
    const { id } = await checked(forge.pullRequest({ commit: sha }));
    await project.approve(id);
    await reported(id);
    expect([gate(), jobs, pipelines.all.length]).toEqual(['success', { test: 'success', crosscheck: 'success' }, 1]);
  });

  it('joins each pipeline that starts later, and none of another commit', async () => {
    const { forge, deliver, checked, reported, pipelines, sha, gate } = await setUp();
    const ref = 'refs/merge-requests/1/merge';
    const older = pipelines.start({ sha: commitId(5), parents: [commitId(6)], ref });
    const { id } = await checked(forge.pullRequest({ commit: sha }));
    expect([gate(), older.jobs]).toEqual(['failed', {}]);

    for (const fields of [
      { sha, ref: 'change' },
      { sha: commitId(7), parents: [sha], ref },
    ]) {
      const delivery = forge.pipeline({ ...fields, jobs: { test: 'success' } });
      expect([gate(), (await deliver(delivery)).status, (await deliver(delivery)).status]).toEqual([
        'success',
        202,
        200,
      ]);
      await reported(id);
      expect(gate()).toBe('failed');
    }
  });
});

// It restarts the service, so it comes last.
it("a GitHub App's key stays secret, and fetches and reports after a rotation and a restore", async () => {
  const dir = repository(withReplica);
  const backend = gitBackend(dir);
  const server = createServer((request, response) => {
    const logins = forge.app.tokens.map((token) => `Basic ${btoa(`x-access-token:${String(token)}`)}`);
    return logins.includes(request.headers.authorization) ? backend(request, response) : response.writeHead(401).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const forge = await startStandIn('github', {
    asApp: true,
    cloneUrl: `http://127.0.0.1:${server.address().port}/.git`,
  });
  onTestFinished(forge.stop);
  onTestFinished(() => void server.close());
  const { name, route } = await newProject(service);
  const { slug, cloneUrl, apiUrl, webhookSecret, app } = forge.repository;
  await service.api.request('PATCH', route, {
    body: { repository: { forge: 'github', slug, cloneUrl, apiUrl, webhookSecret, token: 'old' } },
  });
  const keyFile = path.join(workspace({ 'app.pem': app.privateKey }).dir, 'app.pem');
  const connect = ['project', 'connect', name, '--app-id', app.id, '--app-key-file', keyFile, '--no-webhook'];
  expect((await runToEnd(connect, { ...env, CROSSCHECK_ADMIN_TOKEN: adminToken })).output).toContain('Git can fetch');
  const { repository: shown } = (await service.api.get(route)).body;
  expect(shown.app).toEqual({ id: '4711' });
  expect((await service.api.request('PATCH', route, { body: { repository: shown } })).status).toBe(200);
  await service.stop();

  const [backup, restored] = [path.join(folder, 'backup'), { CROSSCHECK_DATA_DIR: path.join(folder, 'restored') }];
  withEmptyDatabase(restored.CROSSCHECK_DATA_DIR);
  expect(await runToEnd(['rotate-key'], env)).toMatchObject({ code: 0 });
  expect(await runToEnd(['backup', backup], env)).toMatchObject({ code: 0 });
  expect(await runToEnd(['restore', backup], restored)).toMatchObject({ code: 0 });
  service = await startServer(restored);
  const after = commit(dir);
  const { headers, body } = forge.push({ after });
  await service.api.post(`${route}/webhook`, body, headers);
  await expect.poll(() => forge.statusOf(after)?.state, { timeout: 60_000 }).toBe('success');

  const secrets = [forge.app.settings.privateKey.split('\n')[3], ...forge.app.tokens];
  expect([textsOnDisk(folder, secrets), secrets.filter((secret) => service.output().includes(secret))]).toEqual([
    [],
    [],
  ]);
});

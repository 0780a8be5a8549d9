import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { startGitea } from '../support/gitea.ts';
import { newProject, platform, withoutReplica, withReplica } from '../support/projects.ts';
import { scratchFolder, startServer } from '../support/service.ts';
import { startPostgres, startRedis } from './servers.ts';

const folder = scratchFolder();
let gitea, postgres, redis, service;

beforeAll(async () => {
  // One at a time, so that those already running are stopped if another cannot start.
  gitea = await startGitea();
  postgres = await startPostgres();
  redis = await startRedis();
  service = await startServer({ DATABASE_URL: postgres.url, REDIS_URL: redis.url, CROSSCHECK_DATA_DIR: folder });
});

afterAll(async () => {
  await service?.stop();
  await Promise.all([gitea?.stop(), postgres?.remove(), redis?.remove()]);
  rmSync(folder, { recursive: true });
});

const soon = (expectation) => vi.waitFor(expectation, { timeout: 60_000, interval: 200 });

it('a pull request on a real Gitea is held, approved, checked again and merged', async () => {
  const hosted = await gitea.createRepository(await gitea.createUser('platform'), 'compositions');
  const project = await newProject(service, { repository: hosted.repository });
  await hosted.addWebhook(`${service.url}${project.route}/webhook`);
  const hasStatus = (commit, status, lead) =>
    soon(async () => {
      expect(await hosted.statuses(commit)).toMatchObject([
        { context: 'crosscheck', status, description: expect.stringMatching(lead) },
      ]);
    });
  const hasComment = (pattern) =>
    soon(async () => {
      const comments = await hosted.comments(pullRequest);
      expect(comments).toMatchObject([{ body: expect.stringMatching(pattern) }]);
      return comments[0].id;
    });

  await hasStatus(await hosted.commit('main', withReplica), 'success', /^Passed/);
  await hosted.api('POST', '/branch_protections', {
    rule_name: 'main',
    enable_status_check: true,
    status_check_contexts: ['crosscheck'],
  });

  const destructive = await hosted.commit('drop-replica', withoutReplica, { from: 'main' });
  const pullRequest = await hosted.openPullRequest('drop-replica');
  const comment = await hasComment(/needs approval[^]*1 XR loses Database `replica`/);
  await hasStatus(destructive, expect.stringMatching(/failure|pending/), /^Needs approval/);
  const merge = () => hosted.api('POST', `/pulls/${pullRequest}/merge`, { Do: 'squash' });
  await soon(() => expect(merge()).rejects.toThrow('status checks'));

  const [check] = await project.list(`checks?pullRequest=${pullRequest}`);
  const { api } = await project.token('approve', 'Ada');
  await api.post(`/v1/checks/${check.id}/approvals`, { reason: 'Nobody reads it' });
  await hasStatus(destructive, 'success', /^Passed/);
  await hasComment(/passed[^]*Approved by `Ada`/);

  const grown = await hosted.commit('drop-replica', platform({ db: 20 }));
  expect(await hasComment(new RegExp(`passed[^]*size[^]*${grown.slice(0, 12)}`))).toBe(comment);
  await hasStatus(grown, 'success', /^Passed/);

  await soon(merge);
  const merged = (await hosted.api('GET', '/branches/main')).commit.id;
  await hasStatus(merged, 'success', /^Passed/);
  expect((await project.list('timeline?name=replica&branch=main'))[0]).toMatchObject({
    check: { commit: merged },
    changes: [{ action: 'delete' }],
    approvals: [{ approver: 'Ada', reason: 'Nobody reads it', pullRequest }],
  });
});

it('a comment on a real Gitea approves what the report showed, for another writer than the author', async () => {
  const [owner, reader, reviewer] = [
    await gitea.createUser('owner'),
    await gitea.createUser('reader'),
    await gitea.createUser('reviewer'),
  ];
  const hosted = await gitea.createRepository(owner, 'compositions');
  await hosted.addCollaborator(reader, 'read');
  await hosted.addCollaborator(reviewer);
  const project = await newProject(service, { repository: hosted.repository, forbidSelfApproval: true });
  await hosted.commit('main', withReplica);
  await hosted.addWebhook(`${service.url}${project.route}/webhook`);
  await hosted.commit('drop', withoutReplica, { from: 'main' });
  const pullRequest = await hosted.openPullRequest('drop');
  const hasComment = (pattern) =>
    soon(async () => {
      const comment = (await hosted.comments(pullRequest)).find(({ body }) => pattern.test(body));
      expect(comment, String(pattern)).toBeDefined();
      return comment;
    });
  const approve = (as) => hosted.comment(pullRequest, '/crosscheck approve', as);
  await hasComment(/needs approval/);

  await approve(reader);
  await hasComment(/^@reader, nothing was approved. Only a person who may write/);
  await approve(owner);
  await hasComment(/^@owner, .* you opened or pushed/);
  const praise = await hosted.comment(pullRequest, 'Fine', reviewer);
  await hosted.api('PATCH', `/issues/comments/${praise.id}`, { body: '/crosscheck approve' });
  await hasComment(/^@reviewer, .* An edited comment/);

  const commit = await hosted.commit('drop', platform({ replica: 10 }));
  const report = await hasComment(new RegExp(commit.slice(0, 12)));
  await approve(reviewer);
  await hasComment(/^@reviewer, .* shortly before you wrote/);
  expect(await project.list('approvals')).toEqual([]);

  await hosted.comment(pullRequest, `${/comment `(.+?)`/.exec(report.body)[1]} It is empty`, reviewer);
  await hasComment(/passed[^]*Approved by `reviewer`/);
  await soon(async () => expect(await hosted.statuses(commit)).toMatchObject([{ status: 'success' }]));
  await soon(() => hosted.api('POST', `/pulls/${pullRequest}/merge`, { Do: 'squash' }));
  await soon(async () => {
    const [{ approvals }] = await project.list('timeline?name=db&branch=main');
    expect(approvals).toMatchObject([{ approver: 'reviewer', reason: 'It is empty', pullRequest }]);
  });
});

import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { commit, git } from '../fetch/repository.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { projectOnForge } from '../support/forge-projects.ts';
import { BOT } from '../support/forge-stand-ins.ts';
import { losesReplica, platform, withoutReplica } from '../support/projects.ts';
import { scratchFolder, startServer } from '../support/service.ts';

const APPROVE = '/crosscheck approve';
const withoutDatabase = platform({ replica: 10 });
const folder = scratchFolder();
let service;

beforeAll(async () => {
  service = await startServer({ CROSSCHECK_DATA_DIR: withEmptyDatabase(folder) });
});

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

/** A pull request that deletes the replica, with its report. */
async function heldPullRequest(kind, settings) {
  const set = await projectOnForge(service, kind, settings);
  const { dir, forge, project, deliver, reported, checked } = set;
  let check = await checked(forge.pullRequest({ commit: commit(dir, withoutReplica) }));
  /** Gives Crosscheck's reply, if there is one. */
  async function handle(comment, options) {
    const count = forge.comments.length;
    await deliver(forge.commented(comment, options));
    await reported(check.id);
    return forge.comments.slice(count).find(({ body }) => body.startsWith('@'))?.body;
  }
  return {
    ...set,
    handle,
    say: (author, body) => handle(forge.addComment(1, author, body)),
    push: async (files, by) =>
      (check = await checked(forge.pullRequest({ commit: commit(dir, files), what: 'pushed', by }))),
    check: () => check,
    state: () => forge.statusOf(check.commit).state,
    report: () => forge.comments.findLast(({ body }) => body.startsWith('<!--')),
    approvals: () => project.list('approvals'),
  };
}

describe.each(['github', 'gitlab'])('a comment on %s', (kind) => {
  it('approves for a person who may write, once', async () => {
    const { forge, deliver, say, handle, state, report, approvals } = await heldPullRequest(kind);
    expect(report().body).toContain(`comment \`${APPROVE}\``);
    for (const author of ['reader', 'stranger']) {
      expect(await say(author, APPROVE)).toMatch(`@${author}, nothing was approved. Only a person who may write`);
    }
    await say('renovate', APPROVE);
    expect(await handle(report())).toBeUndefined();
    expect(await say('ada', `> ${APPROVE}`)).toBeUndefined();
    expect(await say('ada', `Fine\n${APPROVE}`)).toContain('at the very start');
    expect(await handle(forge.addComment(1, 'ada', APPROVE), { isEdit: true })).toContain('An edited comment');
    expect(await say('ada', `${APPROVE} 0123456789abcdef`)).toContain('No group');
    expect(await approvals()).toEqual([]);

    const comment = forge.addComment(1, 'ada', `${APPROVE} Nobody reads it`);
    expect(await handle(comment)).toBeUndefined();
    expect([state(), report().body]).toEqual(['success', expect.stringContaining('Approved by `ada`')]);
    for (const isEdit of [false, true]) {
      expect((await deliver(forge.commented(comment, { isEdit }))).body.ignored).toContain('received before');
    }
    expect(await approvals()).toMatchObject([{ approver: 'ada', reason: 'Nobody reads it', pullRequest: 1 }]);
  });

  it("does not approve one's own change if the project forbids it, nor does the API", async () => {
    const { project, say, push, check, state } = await heldPullRequest(kind, { forbidSelfApproval: true });
    await push({ 'README.md': 'More' }, 'grace');
    for (const author of ['author', 'grace']) expect(await say(author, APPROVE)).toContain('you opened or pushed');
    const approve = async (name, { id } = check()) =>
      (await project.token('approve', name)).api.post(`/v1/checks/${id}/approvals`, {});
    expect((await approve('author')).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining('you opened'),
    });
    for (const name of ['on call', 'reader', 'renovate']) {
      expect((await approve(name)).body.detail).toContain('not that of a person who may write');
    }
    const upload = await project.check({ ...losesReplica, pullRequest: 1 });
    expect((await approve('ada', upload)).body.detail).toContain('no webhook has said who');
    expect(state()).toMatch(/^fail/);
    expect((await approve('ada')).body.verdict).toBe('passed');
  });
});

describe('an approval by comment', () => {
  it('is refused to whoever pushed a commit before the pull request was opened, but not one of its target', async () => {
    const { dir, forge, deliver, checked, reported } = await projectOnForge(service, 'github', {
      forbidSelfApproval: true,
    });
    await checked(forge.push({ after: git(dir, 'rev-parse', 'main'), by: 'ada' }));
    await checked(forge.push({ after: commit(dir, withoutReplica), branch: 'draft', by: 'grace' }));
    const { id } = await checked(forge.pullRequest({ commit: commit(dir, { 'README.md': 'More' }) }));
    const approveAs = async (author) => {
      await deliver(forge.commented(forge.addComment(1, author, APPROVE)));
      await reported(id);
    };
    await approveAs('grace');
    expect(forge.comments.at(-1).body).toContain('you opened or pushed');
    await approveAs('ada');
    expect((await reported(id)).verdict).toBe('passed');
  });

  it('leaves out what a push added after it was written, or just before', async () => {
    const { forge, say, handle, push, state, report, approvals } = await heldPullRequest();
    const early = forge.addComment(1, 'ada', APPROVE);
    await push(withoutDatabase);
    expect(await handle(early)).toContain('gained 1 group after you wrote');
    expect(await say('ada', APPROVE)).toContain('shortly before you wrote');
    expect(await approvals()).toEqual([]);
    expect(await say('ada', /comment `(.+?)`/.exec(report().body)[1])).toBeUndefined();
    expect(state()).toBe('success');

    await push(withoutReplica);
    forge.passMinutes(10);
    expect([await say('ada', APPROVE), state()]).toEqual([undefined, 'success']);
  });

  it('survives a push that changes nothing held', async () => {
    const { forge, handle, push, state } = await heldPullRequest();
    const early = forge.addComment(1, 'ada', APPROVE);
    await push({ 'README.md': 'More' });
    expect([await handle(early), state()]).toEqual([undefined, 'success']);
  });

  it('does not reach a push whose check has not been reported', async () => {
    const { dir, forge, deliver, reported } = await heldPullRequest();
    const [pushed, comment] = [commit(dir, withoutDatabase), forge.addComment(1, 'ada', APPROVE)];
    const { id } = (await deliver(forge.pullRequest({ commit: pushed, what: 'pushed' }))).body;
    await deliver(forge.commented(comment));
    expect((await reported(id)).verdict).toBe('needs-approval');
    expect(forge.comments.at(-1).body).toMatch(/^@ada, .*(has come since|after you wrote)/);
  });

  it('needs a report that was there, and that nobody else has edited', async () => {
    const { forge, deliver, say, handle, report, approvals } = await heldPullRequest();
    expect(await handle({ ...forge.addComment(1, 'ada', APPROVE), id: 1 })).toContain('no report to approve');
    await deliver(forge.commented(forge.addComment(2, 'ada', APPROVE)));
    await expect.poll(() => forge.comments.at(-1), { timeout: 30_000 }).toMatchObject({ pullRequest: 2, author: BOT });

    report().body = report().body.replaceAll('replica', 'nothing');
    expect(await say('ada', APPROVE)).toContain('edited or deleted');
    expect(report().body).toContain('replica');
    expect(await approvals()).toEqual([]);
  });
});

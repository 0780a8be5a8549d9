import { describe, expect, it } from 'vitest';
import { commit, git } from '../../fetch/repository.ts';
import { workspace } from '../../support/cli.ts';
import { projectOnForge } from '../../support/forge-projects.ts';
import { commitId, losesReplica, newProject, platform, withoutReplica, withReplica } from '../../support/projects.ts';

const [HELD, PASSED] = ['needs-approval', 'passed'];
const pullRequest = { branch: 'change', pullRequest: 1 };
const main = { branch: 'main' };
/** Another change with the same effect, and so the same fingerprint. */
const lookalike = { files: { ...withoutReplica, 'other.yaml': 'a: 1' } };

export function describeClaims(service) {
  async function senderOf(project) {
    const { api } = await project.token('submit');
    const send = async (...parts) =>
      (await api.post(`${project.route}/checks`, Object.assign({}, ...parts), { prefer: 'wait=60' })).body;
    return { send, verdict: async (...parts) => (await send(losesReplica, ...parts)).verdict };
  }
  const at = (digit) => ({ commit: commitId(digit) });

  async function connected() {
    const onForge = await projectOnForge(service);
    return { ...onForge, base: git(onForge.dir, 'rev-parse', 'HEAD'), ci: await senderOf(onForge.project) };
  }

  describe("a commit's files", () => {
    it('stay as they were first stored', async () => {
      const ci = await senderOf(await newProject(service));
      await ci.send({ files: withReplica }, at(1));
      for (const claim of [{}, main, { folder: 'elsewhere' }]) {
        expect((await ci.send({ files: withoutReplica }, at(1), claim)).status).toBe('succeeded');
        const change = { files: withoutReplica, baseCommit: commitId(1), folder: claim.folder };
        expect((await ci.send(change)).verdict).toBe(HELD);
      }
    });

    it("are git's once the service has fetched them, whatever was uploaded first", async () => {
      const { base, forge, checked, ci } = await connected();
      await ci.send({ files: withoutReplica, commit: base }, main);
      await checked(forge.push({ after: base }));
      expect((await ci.send({ files: withoutReplica, baseCommit: base })).verdict).toBe(HELD);
    });

    it('are kept for each folder that the command checks', async () => {
      const { token } = await (await newProject(service)).token('submit');
      const within = (folder, files) => Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]);
      const repo = workspace(Object.fromEntries([...within('a', withReplica), ...within('b', withoutReplica)]));
      repo.commit();
      const check = (...args) => repo.run(['check', ...args, '--server', service.url], { CROSSCHECK_TOKEN: token });
      await check('a');
      await check('b');
      expect(await check('b', '--base-commit', repo.git('rev-parse', 'HEAD').trim())).toMatchObject({ code: 0 });
    });
  });

  describe('what an upload claims', () => {
    it("neither uses nor spends another change's approval", async () => {
      const project = await newProject(service);
      const [ci, other] = [await senderOf(project), await senderOf(project)];
      await project.approve((await ci.send(losesReplica, at(1), pullRequest)).id);
      const before = await project.list('approvals');

      const verdicts = {
        mainByAnotherToken: await other.verdict(at(2), main),
        mainWithItsCommit: await other.verdict(at(1), main),
        pullRequestByAnotherToken: await other.verdict(at(2), pullRequest),
        mainWithAnotherChange: await ci.verdict(lookalike, at(2), main),
        numberFromFork: await ci.verdict(at(2), pullRequest, { fromFork: true }),
        commitFromFork: await ci.verdict(at(1), pullRequest, { fromFork: true }),
        numberFromAnotherBranch: await ci.verdict(at(2), pullRequest, { branch: 'mine' }),
        commitWithOtherFiles: await ci.verdict(lookalike, at(1), { branch: 'mine' }),
        queueWithAnotherChange: await ci.verdict(lookalike, at(2), pullRequest, { branch: 'gh-readonly-queue/main/1' }),
      };
      expect(Object.keys(verdicts).filter((claim) => verdicts[claim] !== HELD)).toEqual([]);
      expect(await other.verdict(at(1), pullRequest)).toBe(PASSED);
      expect(await project.list('approvals')).toEqual(before);
      expect(await ci.verdict(at(3), main)).toBe(PASSED);
    });

    it('keeps an approval over a push, a rebase, the queue and a merge into a branch that moved on', async () => {
      const project = await newProject(service);
      const ci = await senderOf(project);
      await project.approve((await ci.send(losesReplica, at(1), pullRequest)).id);
      const onto = (size, more) => ({
        files: platform({ db: size }, { 'notes.yaml': 'a: 1', ...more }),
        baseFiles: platform({ db: size, replica: 10 }, more),
      });
      expect([
        await ci.verdict(onto(10), at(2), pullRequest),
        await ci.verdict(onto(10, { 'new.yaml': 'b: 1' }), at(3), pullRequest),
        await ci.verdict(onto(20), at(4), pullRequest, { branch: 'gh-readonly-queue/main/pr-1-abc' }),
        await ci.verdict(onto(30), at(5), main),
        await ci.verdict(onto(30), at(5), main),
        await ci.verdict(onto(30), at(6), main),
      ]).toEqual([PASSED, PASSED, PASSED, PASSED, PASSED, HELD]);
    });

    it.each([
      ['no base commit', at],
      ['no commit at all', () => ({})],
    ])('spends an approval on the default branch with %s, but for a rerun', async (_, place) => {
      const project = await newProject(service);
      const ci = await senderOf(project);
      await project.approve((await ci.send(losesReplica, place(1), main)).id);
      expect(await ci.verdict(place(1), main)).toBe(PASSED);
      await ci.send({ files: withReplica, baseFiles: withoutReplica }, place(2), main);
      expect(await ci.verdict(place(3), main)).toBe(HELD);
    });

    it("gets the approval of a forge's check only with that commit's files, and leaves it for the merge", async () => {
      const { dir, base, forge, project, checked, ci } = await connected();
      const head = commit(dir, withoutReplica);
      await project.approve((await checked(forge.pullRequest({ commit: head }))).id);
      expect([
        await ci.verdict({ commit: head }, pullRequest),
        await ci.verdict(lookalike, { commit: head }, pullRequest),
        await ci.verdict(at(2), pullRequest),
        await ci.verdict(at(2), main),
      ]).toEqual([PASSED, HELD, HELD, HELD]);
      git(dir, 'switch', 'main');
      const merge = forge.push({ before: base, after: commit(dir, { ...withoutReplica, 'more.yaml': 'a: 1' }) });
      expect((await checked(merge)).verdict).toBe(PASSED);
    });

    it("takes an approval to a forge's check only once that bears it out", async () => {
      const { dir, forge, project, checked, ci } = await connected();
      const head = commit(dir, withoutReplica);
      const verdictOf = async (id) => (await checked(forge.pullRequest({ commit: id, what: 'pushed' }))).verdict;
      await project.approve((await ci.send(losesReplica, lookalike, { commit: head }, pullRequest)).id);
      expect(await verdictOf(head)).toBe(HELD);

      const other = await senderOf(project);
      await project.approve((await other.send(losesReplica, { commit: head }, pullRequest)).id);
      expect(await verdictOf(commit(dir, { 'more.yaml': 'a: 1' }))).toBe(PASSED);
    });
  });
}

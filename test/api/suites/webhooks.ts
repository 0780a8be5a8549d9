import { describe, expect, it } from 'vitest';
import { commit, git } from '../../fetch/repository.ts';
import { projectOnForge } from '../../support/forge-projects.ts';
import { bundleOf, xr, yaml } from '../../support/manifests.ts';
import { typedDatabase, project as typedProject } from '../../support/project.ts';
import { commitId, platform, withoutReplica, withReplica } from '../../support/projects.ts';

export const publicUrl = 'https://crosscheck.example.org';

export function describeWebhooks(service) {
  const setUp = (kind) => projectOnForge(service, kind);

  describe('a webhook', () => {
    it('checks the merge, keeps an approval while the target moves on, and tells of a conflict', async () => {
      const { dir, forge, project, checked } = await setUp();
      const onMain = (files) => {
        git(dir, 'switch', 'main');
        const tip = commit(dir, files);
        git(dir, 'switch', 'change');
        return tip;
      };
      const tip = onMain({ 'blog.yaml': yaml(xr({}, { name: 'blog' })) });
      const first = await checked(forge.pullRequest({ commit: commit(dir, withoutReplica) }));
      expect(first).toMatchObject({ baseCommit: tip, summary: expect.stringContaining('2 XRs lose') });
      await project.approve(first.id);

      onMain({ 'other.yaml': 'a: 1' });
      expect((await checked(forge.pullRequest({ commit: commit(dir), what: 'pushed' }))).verdict).toBe('passed');

      onMain(platform({ db: 10, replica: 20 }));
      const { id } = await checked(forge.pullRequest({ commit: commit(dir), what: 'pushed' }));
      expect(forge.comments).toMatchObject([{ body: expect.stringContaining('conflicts with its target') }]);
      expect((await service.api.get(`/v1/checks/${id}/findings`)).text).toContain('not-merged');
    });

    it('says in the status of a first push that nothing was compared', async () => {
      const { dir, forge, checked } = await setUp();
      const [first, second] = [git(dir, 'rev-parse', 'main'), commit(dir, { 'README.md': 'More' })];
      await checked(forge.push({ after: first }));
      await checked(forge.push({ before: first, after: second }));
      expect(forge.statusOf(first).description).toMatch(/^Passed \(nothing was compared\): /);
      expect(forge.statusOf(second).description).toMatch(/^Passed: /);
    });

    it("makes each side's KCL models for a project", async () => {
      const { dir, forge, checked } = await setUp();
      git(dir, 'rm', '-r', '--quiet', '.');
      const files = Object.fromEntries(bundleOf(typedProject()));
      const before = commit(dir, { ...files, 'functions/db/model': { link: '../../.up/kcl/models' } });
      git(dir, 'branch', '--force', 'main', before);
      const edited = commit(dir, { 'functions/db/main.k': typedDatabase('size = oxr.spec.size + 1') });
      expect(await checked(forge.pullRequest({ commit: edited }))).toMatchObject({
        verdict: 'passed',
        summary: expect.stringContaining('spec.forProvider.size'),
      });
    });

    it.each(['github', 'gitlab'])(
      'of %s holds a destructive change until it is approved, and clears its merge',
      async (kind) => {
        const { dir, forge, project, checked, reported } = await setUp(kind);
        const first = commit(dir, withoutReplica);
        const pushed = await checked(forge.push({ after: first, branch: 'change' }));
        const { id } = await checked(forge.pullRequest({ commit: first }));
        expect(forge.statusOf(first)).toMatchObject({
          state: expect.stringMatching(/^fail|pending/),
          description: expect.stringContaining('Needs approval'),
          target_url: `${publicUrl}/checks/${id}`,
        });
        expect(forge.comments).toMatchObject([{ body: expect.stringContaining('needs approval') }]);

        await project.approve(id);
        await reported(id);
        expect((await project.ended(pushed.id)).verdict).toBe('passed');
        expect(forge.statusOf(first).state).toBe('success');

        const second = commit(dir, { 'README.md': 'More' });
        await checked(forge.pullRequest({ commit: second, what: 'pushed' }));
        expect(forge.statusOf(second).state).toBe('success');
        expect(forge.comments).toMatchObject([{ body: expect.stringMatching(`${second.slice(0, 12)}.*Approved by`) }]);

        git(dir, 'switch', 'main');
        const before = git(dir, 'rev-parse', 'HEAD');
        const squashed = commit(dir, withoutReplica);
        expect(await checked(forge.push({ before, after: squashed }))).toMatchObject({
          verdict: 'passed',
          baseCommit: before,
        });

        const restored = commit(dir, withReplica);
        const again = commit(dir, withoutReplica);
        expect((await checked(forge.push({ before: restored, after: again }))).verdict).toBe('needs-approval');
      },
    );

    it('of GitLab leaves no branch of a commit pending', async () => {
      const { dir, forge, checked } = await setUp('gitlab');
      const after = commit(dir, withoutReplica);
      await checked(forge.pullRequest({ commit: after }));
      await checked(forge.push({ after, branch: 'copy' }));
      expect(Object.fromEntries(forge.statuses.map(({ ref, state }) => [ref, state]))).toEqual({
        change: 'failed',
        copy: 'failed',
      });
    });

    it('is refused unless it is signed, and is ignored when it is repeated or needs no check', async () => {
      const { dir, forge, project, deliver, reported } = await setUp();
      const delivery = forge.push({ after: commit(dir), branch: 'change' });
      expect((await deliver({ ...delivery, body: Buffer.concat([delivery.body, Buffer.from(' ')]) })).status).toBe(401);
      expect((await deliver(forge.push({ after: commitId(1), ref: 'refs/tags/v1' }))).body.ignored).toContain('tag');
      const { status, body } = await deliver(delivery);
      expect([status, (await deliver(delivery)).body]).toEqual([202, { id: body.id, ignored: expect.any(String) }]);
      expect(await project.list('checks')).toHaveLength(1);
      await reported(body.id);
    });

    it('that comes late does not overwrite the comment on a newer commit', async () => {
      const { dir, forge, checked } = await setUp();
      const [older, newer] = [commit(dir, withoutReplica), commit(dir, platform({ db: 20, replica: 10 }))];
      git(dir, 'update-ref', 'refs/pull/1/head', newer);
      await checked(forge.pullRequest({ commit: newer, what: 'pushed' }));
      await checked(forge.pullRequest({ commit: older }));
      expect(forge.comments).toMatchObject([{ edits: 0, body: expect.stringContaining(newer.slice(0, 12)) }]);
      expect(forge.statusOf(older).description).toContain('Needs approval');
    });

    it("lets neither a push, an upload nor a fork lift a pull request's hold, and keeps the snapshot from forks", async () => {
      const { dir, forge, project, checked } = await setUp();
      await project.snapshot(yaml(xr({}, { name: 'live' })));
      const held = commit(dir, withoutReplica);
      const { id, cases } = await checked(forge.pullRequest({ commit: held }));
      const ofFork = await checked(forge.pullRequest({ commit: held, number: 2, branch: 'main', fork: true }));
      expect([cases.length, ofFork.cases.length, ofFork.branch]).toEqual([2, 1, 'fork:main']);
      await project.approve(ofFork.id);
      await project.check({ files: withReplica, commit: held, pullRequest: 1 });
      expect((await checked(forge.push({ before: held, after: held }))).verdict).toBe('passed');
      expect(forge.statusOf(held).target_url).toContain(id);
    });

    it('gives a failing status and a comment when the check cannot run', async () => {
      const { forge, checked } = await setUp();
      const check = await checked(forge.pullRequest({ commit: commitId(1) }));
      expect(check).toMatchObject({ status: 'failed', error: expect.stringContaining('is not in') });
      expect(forge.statusOf(commitId(1)).state).toBe('error');
      expect(forge.comments[0].body).toContain('could not run');
    });

    it('is reported once the forge is back and its rate limit is over, but not against a refusal', async () => {
      const { dir, forge, deliver, checked, reported } = await setUp();
      const limited = commit(dir);
      forge.answerNext({ status: 502 });
      forge.limitFor(2);
      await reported((await deliver(forge.push({ after: limited, branch: 'change' }))).body.id);
      expect(forge.statusOf(limited).state).toBe('success');
      expect(forge.requests.length - forge.statuses.length).toBeLessThanOrEqual(2);

      forge.answerNext(...Array(2).fill({ status: 404, body: {} }));
      const { id } = await checked(forge.push({ after: commit(dir), branch: 'change' }));
      const { items } = (await service.api.get(`/v1/checks/${id}/deliveries`)).body;
      expect(items[0]).toMatchObject({ status: 'failed', failures: 1, error: expect.stringContaining('404') });
    });
  });
}

import { describe, expect, it } from 'vitest';
import { commit, git } from '../../fetch/repository.ts';
import { projectOnForge } from '../../support/forge-projects.ts';
import { xr, yaml } from '../../support/manifests.ts';
import { commitId, losesReplica, newProject, withoutReplica } from '../../support/projects.ts';

export function describeReruns(service) {
  const rerun = (id, headers) =>
    service.api.post(`/v1/checks/${id}/reruns`, undefined, { prefer: 'wait=60', ...headers });

  describe('a check that is run again', () => {
    it("is a new check of the same files, with the approvals so far and today's snapshot", async () => {
      const project = await newProject(service);
      const place = { commit: commitId(1), branch: 'drop', pullRequest: 7 };
      const first = await project.check({ ...losesReplica, ...place });
      await project.approve(first.id);
      const { body: second } = await rerun(first.id);
      expect(second).toMatchObject({ ...place, verdict: 'passed', cases: first.cases });

      await project.snapshot(yaml(xr({}, { name: 'live' })));
      const { body: third } = await rerun(second.id);
      expect(third).toMatchObject({ verdict: 'needs-approval', summary: expect.stringContaining('2 XRs lose') });
      expect((await project.list('checks')).map(({ id }) => id)).toEqual([third.id, second.id, first.id]);
    });

    it("is fetched again if a webhook started it, and so has today's base", async () => {
      const { dir, forge, checked, reported } = await projectOnForge(service);
      const first = await checked(forge.pullRequest({ commit: commit(dir, withoutReplica) }));
      git(dir, 'switch', 'main');
      const tip = commit(dir, { 'blog.yaml': yaml(xr({}, { name: 'blog' })) });
      const second = await reported((await rerun(first.id)).body.id);
      expect(second).toMatchObject({ trigger: 'pull-request', commit: first.commit, baseCommit: tip });
      expect(forge.statusOf(first.commit).description).toContain('2 XRs lose');
      expect(forge.comments).toMatchObject([{ body: expect.stringContaining('2 XRs lose') }]);
    });

    it('must be the newest of its branch, but for a request that is repeated', async () => {
      const project = await newProject(service);
      const { id } = await project.check({ ...losesReplica, branch: 'drop' });
      await project.check({ ...losesReplica, branch: 'other' });
      const key = { 'idempotency-key': 'once' };
      const newest = (await rerun(id, key)).body.id;
      expect((await rerun(id, key)).body.id).toBe(newest);
      expect((await rerun(id)).body).toMatchObject({ status: 409, detail: expect.stringContaining(newest) });
    });
  });
}

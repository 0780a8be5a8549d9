import { describe, expect, it } from 'vitest';
import { commit } from '../../fetch/repository.ts';
import { projectOnForge } from '../../support/forge-projects.ts';
import { commitId, losesReplica, newProject, withoutReplica } from '../../support/projects.ts';

export function describeWithdrawals(service) {
  async function setUp() {
    const project = await newProject(service);
    const push = (digit) => project.check({ ...losesReplica, commit: commitId(digit), pullRequest: 7, branch: 'drop' });
    const [ada, ben] = [(await project.token('approve', 'Ada')).api, (await project.token('approve', 'Ben')).api];
    const approve = async (api, id) => (await api.post(`/v1/checks/${id}/approvals`, {})).body;
    const withdraw = (api, id, body = {}) => api.post(`/v1/checks/${id}/withdrawals`, body);
    return { project, push, ada, ben, approve, withdraw };
  }

  describe('a withdrawn approval', () => {
    it('holds for no check, earlier or later, and stays in the history', async () => {
      const { project, push, ada, ben, approve, withdraw } = await setUp();
      const first = await push(1);
      await approve(ada, first.id);
      const second = await push(2);
      expect(second.verdict).toBe('passed');

      const withdrawn = { approver: 'Ada', withdrawn: { by: 'Ben', reason: 'Billing reads it' } };
      const held = {
        verdict: 'needs-approval',
        groups: [{ approved: false }],
        approvals: [],
        withdrawals: [withdrawn],
      };
      expect((await withdraw(ben, second.id, { reason: 'Billing reads it' })).body).toMatchObject(held);
      expect(await project.ended(first.id)).toMatchObject(held);
      expect(await project.list('checks?verdict=passed')).toEqual([]);
      expect(await project.list('approvals')).toMatchObject([withdrawn]);
      expect((await project.list('timeline'))[0]).toMatchObject({ approvals: [], withdrawals: [withdrawn] });
      expect(await push(3)).toMatchObject({ verdict: 'needs-approval', withdrawals: [] });

      expect((await withdraw(ben, second.id)).status).toBe(409);
      expect(await approve(ada, second.id)).toMatchObject({
        verdict: 'passed',
        approvals: [{ approver: 'Ada' }],
        withdrawals: [withdrawn],
      });
    });

    it('holds the pull request on the forge again, whose comment says who withdrew it', async () => {
      const { dir, forge, project, checked, reported } = await projectOnForge(service);
      const first = await checked(forge.pullRequest({ commit: commit(dir, withoutReplica) }));
      await project.approve(first.id);
      const second = await checked(forge.pullRequest({ commit: commit(dir), what: 'pushed' }));
      expect(forge.statusOf(second.commit).state).toBe('success');

      await (await project.token('approve', 'Ben')).api.post(`/v1/checks/${first.id}/withdrawals`, {});
      for (const check of [first, second])
        expect(forge.statusOf((await reported(check.id)).commit).state).toBe('failure');
      expect(forge.comments).toMatchObject([
        { body: expect.stringMatching(/needs approval[^]*`Ben` withdrew an approval/) },
      ]);
      expect(forge.comments[0].body).not.toContain('Approved by');
    });

    it.each([0, 1])("leaves another person's approval in force, whichever came first (%i)", async (index) => {
      const { push, ada, ben, approve, withdraw } = await setUp();
      const { id } = await push(1);
      await approve(ada, id);
      const { approvals } = await approve(ben, id);
      const standing = { verdict: 'passed', approvals: [{ id: approvals[1 - index].id }] };
      expect((await withdraw(ada, id, { approvals: [approvals[index].id] })).body).toMatchObject(standing);
      expect(await push(2)).toMatchObject(standing);

      expect((await withdraw(ada, id, { approvals: [approvals[index].id] })).status).toBe(422);
      const { body } = await withdraw(ada, id, { fingerprints: [approvals[0].fingerprint] });
      expect(body).toMatchObject({
        verdict: 'needs-approval',
        withdrawals: [{ approver: 'Ada' }, { approver: 'Ben' }],
      });
    });
  });
}

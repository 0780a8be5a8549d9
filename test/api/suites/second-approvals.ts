import { describe, expect, it } from 'vitest';
import { commitId, losesReplica, newProject } from '../../support/projects.ts';

const reasonsOf = ({ approvals }) => approvals.map(({ approver, reason }) => `${approver}: ${reason}`).toSorted();

export function describeSecondApprovals(service) {
  describe('a second approval of a group', () => {
    it('is recorded once, follows the change, and is spent with the first', async () => {
      const project = await newProject(service);
      const { id } = await project.check({ ...losesReplica, commit: commitId(1), pullRequest: 7, branch: 'drop' });
      const approver = async (name) => {
        const { api } = await project.token('approve', name);
        return async (reason) => (await api.post(`/v1/checks/${id}/approvals`, { reason })).body;
      };
      const [ada, ben, cy] = [await approver('Ada'), await approver('Ben'), await approver('Cy')];
      await Promise.all([ada('Unused'), ben('Backed up'), ben('Backed up')]);
      const both = ['Ada: Unused', 'Ben: Backed up'];
      expect(reasonsOf(await ada(undefined))).toEqual(both);

      const onMain = (commit, base) =>
        project.check({ ...losesReplica, branch: 'main', commit: commitId(commit), baseCommit: commitId(base) });
      expect(reasonsOf(await onMain(2, 0))).toEqual(both);
      expect(reasonsOf(await cy('Late'))).toEqual([...both, 'Cy: Late']);
      expect((await onMain(4, 3)).verdict).toBe('needs-approval');
    });
  });
}

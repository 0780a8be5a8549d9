import { describe, expect, it } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { xr } from '../../support/manifests.ts';
import { newProject, withoutReplica, withReplica } from '../../support/projects.ts';

/** How to approve is all that differs between the service's report and a local one. */
const withLocalApproval = (report) => report.replaceAll(/crosscheck approve \S+ --server \S+/g, '--approve');

export function describeClient(service) {
  /** A repository whose `main` has a replica, and a way to run commands in it against a new project. */
  async function setUp() {
    const project = await newProject(service);
    const { token } = await project.token('approve', 'Ada');
    const repository = workspace(withReplica);
    repository.commit();
    const remote = (args, env) =>
      repository.run([...args, '--server', service.url], { CROSSCHECK_TOKEN: token, ...env });
    return { ...repository, project, token, remote };
  }

  describe('check --server', () => {
    it('prints what a local run does, with the same exit code, until it is approved', async () => {
      const { project, remote, crosscheck, write, git, commit } = await setUp();
      git('switch', '--quiet', '--create', 'change');
      write({ ...withoutReplica, 'new.yaml': xr({}, { name: 'new' }) });
      commit();
      const check = ['check', '--base', 'main'];
      const [local, served] = await Promise.all([crosscheck(...check), remote([...check, '--project', project.name])]);
      expect([served.code, withLocalApproval(served.stdout)]).toEqual([3, local.stdout]);

      const [stored] = await project.list('checks');
      const [head, base] = git('rev-parse', 'HEAD', 'main').split('\n');
      expect(stored).toMatchObject({ commit: head, baseCommit: base, branch: 'change', pullRequest: null });
      expect(served.stderr).toContain(`${service.url}/checks/${stored.id}`);
      expect((await remote(['approve', stored.id, '--reason', 'Unused'])).stdout).toBe('The check passes.\n');
      expect((await remote(check, { GITHUB_REF: 'refs/pull/7/merge', GITHUB_HEAD_REF: 'change' })).code).toBe(0);
      expect(await project.list('approvals')).toMatchObject([{ approver: 'Ada', reason: 'Unused', pullRequest: 7 }]);
    });

    it('takes more than fits in one request, and any path that a folder can have', async () => {
      const { remote, crosscheck, write } = await setUp();
      const notes = Array.from({ length: 34 }, (_, part) => `# ${part} ${'x'.repeat(1_000_000)}\n`).join('');
      write({ ...withoutReplica, 'notes.yaml': notes, 'back\\slash\t.yaml': xr({}, { name: 'odd' }) });
      const check = ['check', '--base', 'main', '--format', 'json'];
      const [local, served] = await Promise.all([crosscheck(...check), remote(check)]);
      expect([served.code, JSON.parse(served.stdout)]).toEqual([3, JSON.parse(local.stdout)]);
    });

    it("checks the merge into a target that has moved on, and stores the commit's own files", async () => {
      const { project, remote, crosscheck, write, git, commit } = await setUp();
      const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 1\n`;
      git('branch', 'change');
      write({ 'blog.yaml': xr({}, { name: 'blog' }) });
      commit();
      git('switch', '--quiet', 'change');
      write({ ...withoutReplica, 'large.yaml': pointer });
      commit();
      const check = ['check', '--base', 'main'];
      const [local, served] = await Promise.all([crosscheck(...check), remote(check)]);
      expect(local.stdout).toMatch(/2 XRs lose[^]*large.yaml changes, but is a Git LFS pointer/);
      expect([served.code, withLocalApproval(served.stdout)]).toEqual([3, local.stdout]);

      const [head, tip] = git('rev-parse', 'HEAD', 'main').split('\n');
      expect(await project.list('checks')).toMatchObject([{ commit: head, baseCommit: tip }]);
      const again = await remote(['check', '--base-commit', head]);
      expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('1 XR is unchanged') });
    });

    it('compares with a stored check and the snapshot, and gives edited files no commit', async () => {
      const { project, remote, write, git } = await setUp();
      expect((await remote(['check'])).code).toBe(0);
      write({ ...withoutReplica, 'export.txt': xr({}, { name: 'live' }) });
      const exporter = { CROSSCHECK_TOKEN: (await project.token('snapshot')).token };
      expect((await remote(['snapshot', 'export.txt'], exporter)).stdout).toBe('Stored a snapshot of 1 object.\n');
      const { code, stdout } = await remote(['check', '--base-commit', git('rev-parse', 'HEAD').trim()]);
      expect([code, stdout]).toEqual([3, expect.stringMatching(/2 XRs lose[^]*snapshot that was \d+ seconds? old/)]);
      expect((await project.list('checks'))[0].commit).toBeNull();
    });

    it('ends with 2 and the cause when it cannot run', async () => {
      const { remote, write } = await setUp();
      const failure = (pattern) => ({ code: 2, stdout: '', stderr: expect.stringMatching(pattern) });
      expect(await remote(['check'], { CROSSCHECK_TOKEN: '' })).toEqual(failure(/set CROSSCHECK_TOKEN/));
      expect(await remote(['check', '--project', 'other'])).toEqual(failure(/no project "other"/));
      write({ 'xr.yaml': '' });
      expect(await remote(['check'])).toEqual(failure(/no XR or claim/));
    });
  });
}

import { describe, expect, it } from 'vitest';
import { checkFiles, composing } from '../../support/check.ts';
import { managed, observed, xr, yaml } from '../../support/manifests.ts';
import {
  commitId,
  losesReplica,
  losesUnusedBlock,
  newProject,
  platform,
  textsOf,
  withoutReplica,
  withReplica,
} from '../../support/projects.ts';

async function localReport(head, base) {
  const { only: _, outcomes: __, ...report } = await checkFiles(head, base);
  return JSON.parse(JSON.stringify(report));
}

export function describeChecks(service) {
  describe('an uploaded check', () => {
    it('has the report of a local one, whole or in parts', async () => {
      const project = await newProject(service);
      const check = await project.check({ ...losesReplica, commit: commitId(1), branch: 'change' });
      const report = await localReport(withoutReplica, withReplica);
      const get = async (route) => (await service.api.get(`/v1/checks/${check.id}${route}`)).body;
      expect(check).toMatchObject({
        status: 'succeeded',
        commit: commitId(1),
        progress: { done: 1, total: 1 },
        ...report,
      });
      expect(await get('/report')).toEqual(report);
      expect(await get('/cases/XApp%2Fshop')).toEqual(report.cases[0]);
      expect((await get('/cases/XApp%2Fother')).status).toBe(404);
      expect(await get('?view=outline')).toMatchObject({
        groups: report.groups,
        headings: [{ id: 'XApp/shop', destructive: true }],
      });
      expect(await project.list('checks')).toEqual([await get('?view=summary')]);
    });

    it('names the kinds for which a replacement is not predicted', async () => {
      const project = await newProject(service);
      const { id } = await project.check({ files: platform({ db: 20, replica: 20 }), baseFiles: withReplica });
      const { note } = (await service.api.get(`/v1/checks/${id}/findings`)).body;
      expect(note).toContain('may force a replacement unnoticed: Database.');
    });

    it('has a generated XR, which is counted apart and kept out of the history', async () => {
      const project = await newProject(service);
      const check = await project.check(losesUnusedBlock);
      const get = async (route) => (await service.api.get(`/v1/checks/${check.id}${route}`)).body;
      const report = await get('/report');
      expect(report).toEqual(await localReport(losesUnusedBlock.files, losesUnusedBlock.baseFiles));
      expect(check).toMatchObject({ verdict: 'needs-approval', progress: { done: 1, total: 1 } });

      const [id] = check.groups.find(({ reason }) => reason === 'generated').cases;
      const generated = await get(`/cases/${encodeURIComponent(id)}`);
      expect(generated).toMatchObject({ generated: true, xr: { kind: 'XApp', spec: { ha: true } } });
      expect(report.cases).toContainEqual(generated);
      expect((await get('?view=outline')).headings).toMatchObject([{ id: 'XApp/shop' }, { id, generated: true }]);
      expect([await project.list('timeline'), await project.list('timeline?name=replica')]).toEqual([[], []]);
      expect((await project.approve(check.id)).verdict).toBe('passed');
    });

    it('gives the same report when it is cut into slices', async () => {
      const project = await newProject(service);
      const fleet = Object.fromEntries(
        Array.from({ length: 205 }, (_, i) => [`xrs/${i}.yaml`, xr({}, { name: `app-${i}` })]),
      );
      const [files, base] = [platform({ db: 20 }, fleet), platform({ db: 10, replica: 10 }, fleet)];
      const { id, progress } = await project.check({
        files,
        baseChanges: { 'composition.yaml': base['composition.yaml'] },
      });
      expect(progress).toEqual({ done: 206, total: 206 });
      expect((await service.api.get(`/v1/checks/${id}/report`)).body).toEqual(await localReport(files, base));
      expect(await project.list('timeline?name=app-99')).toMatchObject([{ case: 'XApp/app-99' }]);
    });

    it('takes its base from a stored check', async () => {
      const project = await newProject(service);
      const upload = { files: withoutReplica, baseCommit: commitId(1) };
      expect((await service.api.post(`${project.route}/checks`, upload)).status).toBe(422);
      await project.check({ files: withReplica, commit: commitId(1) });
      expect((await project.check(upload)).verdict).toBe('needs-approval');
    });

    it('is stored once for an idempotency key', async () => {
      const { route } = await newProject(service);
      const post = (upload) => service.api.post(`${route}/checks`, upload, { 'idempotency-key': route });
      expect((await post(losesReplica)).body.id).toBe((await post(losesReplica)).body.id);
      expect((await post({ files: withoutReplica })).status).toBe(422);
    });

    it.each([
      ['no case', { 'notes.yaml': 'a: 1' }, /no XR or claim/],
      ['broken settings', { ...withReplica, 'crosscheck.yaml': 'pathz: []' }, /^crosscheck\.yaml:1.*pathz/],
    ])('cannot run with %s', async (_, files, error) => {
      const check = await (await newProject(service)).check({ files });
      expect(check).toMatchObject({ status: 'failed', verdict: null, error: expect.stringMatching(error) });
      expect((await service.api.post(`/v1/checks/${check.id}/approvals`, {})).status).toBe(409);
    });
  });

  describe('an approval', () => {
    it('is for some groups or all, and says who, when and why', async () => {
      const project = await newProject(service);
      const baseFiles = platform({ db: 10, replica: 10 }, { 'gone.yaml': xr({}, { name: 'gone' }) });
      const { id, groups } = await project.check({ files: withoutReplica, baseFiles });
      const { api } = await project.token('approve', 'Ada');
      const approve = (body) => api.post(`/v1/checks/${id}/approvals`, body);
      expect((await approve({ fingerprints: ['unknown'] })).status).toBe(422);
      expect((await approve({ fingerprints: [groups[0].fingerprint], reason: 'Unused' })).body).toMatchObject({
        verdict: 'needs-approval',
        groups: [{ approved: true }, { approved: false }],
        approvals: [{ approver: 'Ada', reason: 'Unused', check: id }],
      });
      expect((await approve({})).body.verdict).toBe('passed');
      expect((await approve({})).body.approvals).toHaveLength(2);
      expect(await project.list('checks?verdict=passed')).toMatchObject([{ id }]);
      expect(await project.list('approvals')).toHaveLength(2);
    });

    it('is refused for a failed check', async () => {
      const files = textsOf({ 'xr.yaml': xr(), 'composition.yaml': composing('{{ fail "no" }}') });
      const { id, verdict } = await (await newProject(service)).check({ files, baseFiles: withReplica });
      expect([verdict, (await service.api.post(`/v1/checks/${id}/approvals`, {})).status]).toEqual(['failed', 409]);
    });

    it('follows its change through a rebase and the merge, and no further', async () => {
      const project = await newProject(service);
      const verdictAt = async (digit, place, upload = losesReplica) =>
        (await project.check({ ...upload, commit: commitId(digit), baseCommit: commitId(digit - 1), ...place }))
          .verdict;
      const pullRequest = { branch: 'change', pullRequest: 1 };
      await project.approve((await project.check({ ...losesReplica, commit: commitId(1), ...pullRequest })).id);

      const more = { 'more.yaml': yaml(xr({}, { name: 'more' })) };
      const touchesMore = { files: { ...withoutReplica, ...more }, baseFiles: { ...withReplica, ...more } };
      expect(await verdictAt(2, pullRequest)).toBe('passed');
      expect(await verdictAt(3, pullRequest, touchesMore)).toBe('needs-approval');
      expect(await verdictAt(4, { branch: 'change', pullRequest: 2 })).toBe('needs-approval');
      expect(await verdictAt(5, { branch: 'main' })).toBe('passed');
      expect(await verdictAt(6, { branch: 'main' })).toBe('needs-approval');
    });
  });

  describe('a snapshot', () => {
    const password = 'a-password-of-the-cluster';
    const owner = { apiVersion: 'example.org/v1', kind: 'XApp', name: 'live', uid: 'uid-1', controller: true };
    const items = [
      xr({ note: password }, { name: 'live' }),
      observed('replica', { metadata: { ownerReferences: [owner] } }),
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, stringData: { password } },
    ];
    const fleet = yaml({ apiVersion: 'v1', kind: 'List', items });

    it('adds live XRs to both sides, with its age and without its secrets, but not for a fork', async () => {
      const project = await newProject(service);
      const takenAt = new Date(Date.now() - 7_200_000).toISOString();
      expect(await project.snapshot(fleet, `?takenAt=${takenAt}`)).toMatchObject({ objects: 3, takenAt });
      const files = {
        ...withReplica,
        ...textsOf({ 'composition.yaml': composing(managed('db', { note: '{{ $xr.spec.note }}' })) }),
      };
      const check = await project.check({ files, baseFiles: withReplica });
      expect(check.groups[0].cases).toEqual(['XApp/live', 'XApp/shop']);
      expect(check.snapshot).toEqual({ takenAt, ageSeconds: expect.closeTo(7200, -3) });
      expect(JSON.stringify(check)).toContain('[secret]');
      expect(JSON.stringify(check)).not.toContain(password);
      expect(service.textsInStore([password])).toEqual([]);
      expect(await project.list('timeline?name=live-replica')).toMatchObject([{ changes: [{ action: 'delete' }] }]);

      const ofFork = await project.check({ ...losesReplica, fromFork: true });
      expect([ofFork.cases.length, ofFork.snapshot]).toEqual([1, undefined]);
      await service.api.request('DELETE', `${project.route}/snapshots`);
      expect((await project.check(losesReplica)).cases).toHaveLength(1);
    });

    it.each([
      ['is empty', 'apiVersion: v1\nkind: List\nitems: []', /no object/],
      ['does not parse', `kind: Secret\nstringData:\n  password: *${password}\n`, /^fleet\.yaml:3/],
    ])('is refused if it %s', async (_, stream, detail) => {
      const reply = await service.api.post(`${(await newProject(service)).route}/snapshots`, stream);
      expect(reply.body).toMatchObject({ status: 422, detail: expect.stringMatching(detail) });
      expect(reply.text).not.toContain(password);
    });
  });
}

import { describe, expect, it } from 'vitest';
import { actionsOf, composing } from '../../support/check.ts';
import { observed, xr, yaml } from '../../support/manifests.ts';
import { commitId, newProject, platform, textsOf } from '../../support/projects.ts';

const wait = { prefer: 'wait=60' };
const sized = (size, more = {}) => platform({ db: size }, more);
const brokenTemplate = textsOf({ 'xr.yaml': xr(), 'composition.yaml': composing('{{ fail "broken" }}') });
const brokenXr = { ...sized(10), 'xr.yaml': `${yaml(xr())}  - [` };
const otherXr = textsOf({ 'cart.yaml': xr({}, { name: 'cart' }) });

/** Each entry as its commit's digit, its actions and the values that an update changes. */
const told = (entries) =>
  entries.map((entry) => {
    const values = entry.changes
      .filter(({ action }) => action === 'update')
      .flatMap(({ fields }) => fields.map(({ before, after }) => `${before}>${after}`));
    return [entry.check.commit[0], ...actionsOf(entry), ...values].join(' ');
  });

export function describeTimeline(service) {
  /** Checks one commit after another. A commit is its files, or those and its branch. */
  async function history(commits, { hasBases }) {
    const project = await newProject(service);
    const checks = [];
    let base = {};
    for (const [index, given] of commits.entries()) {
      const [files, branch] = Array.isArray(given) ? given : [given, 'main'];
      const commit = commitId(index + 1);
      checks.push(await project.check({ files, commit, branch, ...(hasBases && base) }));
      base = { baseFiles: files, baseCommit: commit };
    }
    return { ...project, checks, told: async (query = '') => told(await project.list(`timeline?${query}`)) };
  }

  describe('the timeline', () => {
    it('puts a change with no base at its own commit, on each branch', async () => {
      const commits = [
        platform({ db: 10, replica: 10 }),
        [platform({ db: 10, replica: 10 }), 'idle'],
        [platform({ db: 20, replica: 10 }), 'grow'],
        platform({ db: 10, replica: 10 }),
        [platform({ db: 20, replica: 10 }), 'grow'],
        platform({ db: 20, replica: 10 }),
        sized(20),
      ];
      const { told } = await history(commits, { hasBases: false });
      const [created, grown, lost] = ['1 create db create replica', '6 update db 10>20', '7 delete replica!'];
      expect(await told('branch=main')).toEqual([lost, grown, created]);
      expect(await told()).toEqual([lost, grown, '3 update db 10>20', created]);
      expect(await told('resource=replica')).toEqual([lost, '1 create replica']);
      expect(await told('name=replica')).toEqual([lost, '1 create replica']);
      expect(await told('field=spec.forProvider.size&branch=main&limit=2&order=oldest')).toEqual([created, grown]);
    });

    it.each([
      ['template', true, brokenTemplate],
      ['XR beside a sound one', true, { ...brokenXr, ...otherXr }],
      ['XR', true, brokenXr],
      ['template', false, brokenTemplate],
    ])('looks past a broken %s (with bases: %s)', async (_, hasBases, broken) => {
      const commits = [sized(10), sized(15), broken, broken, sized(20), broken, sized(20)];
      const { told, list, checks } = await history(commits, { hasBases });
      // On a busy machine a comparison can outlast the request that starts it.
      await expect
        .poll(() => told('case=XApp/shop'), { timeout: 40_000 })
        .toEqual(['5 update db 15>20', '2 update db 10>15', '1 create db']);
      expect(await list('timeline?case=XApp/shop&limit=1')).toMatchObject([{ status: 'changed', since: checks[1].id }]);
    });

    it('says created of an XR that was removed and comes back', async () => {
      const { 'xr.yaml': _, ...without } = sized(10);
      const { told } = await history([sized(10), without, sized(10)], { hasBases: true });
      expect(await told()).toEqual(['3 create db', '2 delete db!', '1 create db']);
    });

    it.each([true, false])('follows an XR that gains a second copy (with bases: %s)', async (hasBases) => {
      const copy = { 'docs/copy.yaml': xr({ note: 'a copy' }) };
      const { told } = await history([sized(10), sized(10, copy), sized(20, copy), sized(30)], { hasBases });
      const own = ['4 update db 20>30', '3 update db 10>20', '1 create db'];
      expect(await told('case=XApp/shop@xr.yaml')).toEqual(own);
      expect(await told('case=XApp/shop')).toEqual(expect.arrayContaining(own));
      expect(await told('case=XApp/sho')).toEqual([]);
    });

    it('ties each approver to their change', async () => {
      const project = await newProject(service);
      const baseFiles = platform(
        { db: 10, replica: 10 },
        { 'crosscheck.yaml': { policy: { protect: [{ resource: 'db', field: 'spec.forProvider.size' }] } } },
      );
      const files = { ...baseFiles, ...sized(20) };
      const { id, groups } = await project.check({ files, baseFiles });
      for (const [index, name] of ['Ada', 'Ben'].entries()) {
        const { api } = await project.token('approve', name);
        await api.post(`/v1/checks/${id}/approvals`, { fingerprints: [groups[index].fingerprint] });
      }
      expect((await project.list('timeline'))[0].approvals).toMatchObject([
        { approver: 'Ada', resources: ['replica'], summary: groups[0].summary },
        { approver: 'Ben', resources: ['db'] },
      ]);
    });
  });

  describe('a comparison of two checks', () => {
    it('says created of an XR that was added between them, though it is live by now', async () => {
      const added = { 'cart.yaml': xr({}, { name: 'cart' }) };
      const project = await history([sized(10), sized(20, added)], { hasBases: true });
      const owner = { apiVersion: 'example.org/v1', kind: 'XApp', name: 'cart', uid: 'uid-1', controller: true };
      const db = observed('db', { metadata: { ownerReferences: [owner] }, spec: { forProvider: { size: 20 } } });
      await project.snapshot(yaml(xr({}, { name: 'cart' }), db, xr({}, { name: 'only-live' })));
      const compare = async (base, head) => {
        const { body } = await service.api.post(`/v1/checks/${head.id}/comparisons`, { base: base.id }, wait);
        return body.cases.map((report) => [report.id, report.status, ...actionsOf(report)].join(' '));
      };
      const others = ['XApp/only-live changed update db', 'XApp/shop changed update db'];
      expect(await compare(...project.checks)).toEqual(['XApp/cart added create db', ...others]);
      expect(await compare(...project.checks.toReversed())).toEqual(['XApp/cart removed delete db!', ...others]);
    });
  });
}

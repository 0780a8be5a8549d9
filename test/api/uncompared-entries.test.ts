import { expect, it } from 'vitest';
import { composing } from '../support/check.ts';
import { xr } from '../support/manifests.ts';
import { commitId, newProject, platform, textsOf } from '../support/projects.ts';
import { embeddedService } from '../support/service.ts';

it('says of a timeline entry that its changes are unknown until it can be compared, whatever the filter', async () => {
  const { start } = embeddedService();
  const first = await start();
  const { route, check } = await newProject(first);
  const broken = textsOf({ 'xr.yaml': xr(), 'composition.yaml': composing('{{ fail "broken" }}') });
  const sound = await check({ files: platform({ db: 10 }), commit: commitId(1), branch: 'main' });
  const after = (digit, baseFiles) => ({
    commit: commitId(digit),
    baseCommit: commitId(digit - 1),
    baseFiles,
    branch: 'main',
  });
  await check({ files: broken, ...after(2, platform({ db: 10 })) });
  await check({ files: platform({ db: 20 }), ...after(3, broken) });
  await first.stop();
  const newest = async ({ api }, query = '') => (await api.get(`${route}/timeline?limit=1${query}`)).body.items[0];

  // The comparison cannot be queued.
  const full = await start({ CROSSCHECK_QUEUE_LIMIT: '1' }, ['--no-worker']);
  expect((await full.api.post(`${route}/checks`, { files: platform({ db: 20 }), branch: 'other' })).status).toBe(202);
  const unknown = { check: { commit: commitId(3) }, since: sound.id, areChangesUnknown: true, changes: [] };
  expect(await newest(full)).toMatchObject(unknown);
  expect(await newest(full, '&field=spec.forProvider.size')).toMatchObject(unknown);
  await full.stop();

  const working = await start();
  await expect
    .poll(() => newest(working, '&branch=main'), { timeout: 60_000 })
    .toMatchObject({ changes: [{ action: 'update', fields: [{ before: 10, after: 20 }] }] });
  expect(await newest(working, '&branch=main')).not.toHaveProperty('areChangesUnknown');
});

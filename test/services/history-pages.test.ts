import { beforeAll, describe, expect, it } from 'vitest';
import { enter, expectAccessible, expectCount, expectText } from '../support/browser.ts';
import { composing } from '../support/check.ts';
import { managed, xr } from '../support/manifests.ts';
import { exampleFiles } from '../support/platform-history.ts';
import { commitId, newProject, platform, textsOf, withReplica } from '../support/projects.ts';
import { button, heading, link, phone, region, topOf, usePages } from './pages-service.ts';

const { service, visit } = usePages('postgres');
const soon = { timeout: 30_000 };

describe("a project's timeline", () => {
  const fleet = { 'xr.yaml': Array.from({ length: 20 }, (_, index) => xr({}, { name: `app-${index + 10}` })) };
  let address;

  beforeAll(async () => {
    const project = await newProject(service);
    address = `/projects/${project.name}/timeline`;
    const revisions = [10, 20, 30].map((size) => platform({ db: size, replica: 1 }, fleet));
    for (const [index, files] of [...revisions, platform({ db: 30 }, fleet)].entries()) {
      const place = index < 3 ? { branch: 'main' } : { branch: 'no-replica', pullRequest: 7 };
      const base = index > 0 && { baseFiles: revisions[index - 1], baseCommit: commitId(index) };
      await project.check({ files, commit: commitId(index + 1), ...base, ...place });
    }
  });

  const rows = (page) => page.locator('.point');
  const row = (page, name, digit) =>
    rows(page)
      .filter({ hasText: `XApp/${name}` })
      .filter({ hasText: String(digit).repeat(7) });
  const comparison = (page) => region(page, 'Comparison');

  it('opens a link to an entry or a comparison that is past the first page', async () => {
    const page = await visit(address);
    await button(page, 'Show older').click();
    const old = row(page, 'app-12', 2);
    await old.getByRole('link').click();
    await page.reload();
    await expectText(old.locator('[aria-current]'), 'db updated');
    await expect.poll(() => topOf(old), soon).toBeLessThan(900);

    const shared = await visit(address + new URL(page.url()).search);
    await expectText(comparison(shared), 'XApp/app-12');
    await expectText(comparison(shared), '2222222');
    await button(old, /^To/).click();
    await expectText(comparison(page), 'XApp/app-12, from 1111111 to 2222222');
    await expectText(
      comparison(await visit(address + new URL(page.url()).search)),
      'XApp/app-12, from 1111111 to 2222222',
    );
  });

  it('compares a lone From or To with the neighbour of its own XR', async () => {
    const page = await visit(address);
    await button(row(page, 'app-25', 3), /^To/).click();
    await expectText(comparison(page), 'XApp/app-25, from 2222222 to 3333333');
    await button(row(page, 'app-26', 3), /^From/).click();
    await expectText(comparison(page), 'XApp/app-26, from 3333333 to 4444444');
    await button(row(page, 'app-27', 4), /^From/).click();
    await expectText(comparison(page), 'XApp/app-27, from 3333333 to 4444444');
    await button(row(page, 'app-27', 3), /^To/).click();
    await expectText(comparison(page), 'what going back would do');
    await expectAccessible(page);
  });

  it('shows the verdict of an entry, and its detail on a phone', async () => {
    const page = await visit(`${address}?name=APP-11`, phone);
    await expectCount(rows(page), 4);
    await expectText(rows(page).first(), 'replica would be deleted');
    await expectText(rows(page).first(), 'Needs approval');
    await link(rows(page).nth(1), 'db updated').click();
    await expectText(comparison(page), 'Passed');
    await expect.poll(() => topOf(comparison(page)), soon).toBeLessThan(300);
  });

  it('is filtered by a field, whose values are in the rows', async () => {
    const page = await visit(`${address}?case=XApp/app-11&resource=db`);
    await enter(page.getByLabel(/^Field/), 'Size');
    const values = ['size: 20 → 30', 'size: 10 → 20', 'size: nothing → 10'];
    await expect.poll(() => page.locator('.point-values').allInnerTexts(), soon).toEqual(values);
    await expectAccessible(page);
  });
});

describe("a project's checks", () => {
  let address;

  beforeAll(async () => {
    const project = await newProject(service);
    address = `/projects/${project.name}`;
    await project.check({ files: { 'crosscheck.yaml': 'policy: [' }, branch: 'broken' });
    const numbers = Array.from({ length: 70 }, (_, index) => index + 1);
    await Promise.all(
      numbers.map((pullRequest) => project.check({ files: withReplica, pullRequest, branch: `Fix-${pullRequest}` })),
    );
  });

  it('come back at the same row, even after a reload', async () => {
    const page = await visit(address);
    const rows = page.getByRole('listitem');
    for (const count of [60, 71]) {
      await button(page, 'Show older').click();
      await expectCount(rows, count);
    }
    await rows
      .nth(62)
      .getByRole('link')
      .evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const before = await topOf(rows.nth(62));
    await rows.nth(62).getByRole('link').click();
    await expectText(heading(page), 'Pull request');
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await page.reload();
    await expectText(heading(page), 'Pull request');
    await page.goBack();
    await expect.poll(() => topOf(rows.nth(62)), soon).toBe(before);
  });

  it('are filtered by pull request, a part of the branch and "Could not run", with no raw error', async () => {
    const page = await visit(`${address}?branch=fix-6&verdict=misspelt`);
    const rows = page.getByRole('listitem');
    await expectCount(rows, 1);
    await enter(page.getByLabel('Branch'), 'IX-6');
    await expectCount(rows, 11);
    await enter(page.getByLabel('Pull request'), '#64');
    await expectCount(rows, 1);
    await enter(page.getByLabel('Commit'), 'main');
    await expectText(page.getByRole('main'), "Give the start of a commit's id");
    await expectAccessible(page);

    await page.goto(service.url + address);
    await page.getByLabel('Filter by verdict').selectOption('Could not run');
    await expectCount(rows, 1);
    await expectText(rows, 'broken');
  });
});

it("keeps two projects' renders of one XR apart", async () => {
  const [ours, theirs] = [await newProject(service), await newProject(service)];
  const render = async (project, size) => (await project.token('submit')).api.render({ files: platform({ db: size }) });
  const [, , newest] = [await render(ours, 11), await render(theirs, 22), await render(ours, 33)];
  const page = await visit(`/renders/${newest.id}`);
  await link(page, 'Timeline').click();
  await expectText(heading(page), `Timeline of XApp/shop in ${ours.name}`);
  await expectCount(button(page, /^From/), 2);

  await page.goto(`${service.url}/renders/timeline?kind=XApp&name=shop`);
  await expectCount(button(page, /^From/), 3);
  await expectText(region(page, 'Comparison').locator('.removed'), 'size: 11');
  await expectAccessible(page);
});

it('does not say deleted in a row of a resource that is kept', async () => {
  const project = await newProject(service);
  const kept = managed('files', {}, { spec: { deletionPolicy: 'Orphan' } });
  const filesOf = (...more) => textsOf({ 'xr.yaml': xr(), 'composition.yaml': composing(managed('db'), ...more) });
  await project.check({ baseFiles: filesOf(kept, managed('replica')), files: filesOf(), pullRequest: 1 });
  const page = await visit(`/projects/${project.name}/timeline`);
  await expectText(page.locator('.point'), 'replica would be deleted, files would be no longer managed');
});

it('is not green in a list for a render with an error', async () => {
  await service.api.render({ files: exampleFiles('mistakes/first-reconcile/broken') });
  await expectText((await visit('/renders')).getByRole('listitem').first(), 'Rendered with 1 error');
});

it('answers an unknown address with a page', async () => {
  await expectText((await visit('/project/platform', { expected: /404/ })).getByRole('main'), 'There is no such page');
});

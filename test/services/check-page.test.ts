import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { enter, expectAccessible, expectCount, expectText } from '../support/browser.ts';
import { composing } from '../support/check.ts';
import { startGitea } from '../support/gitea.ts';
import { autoReady, composition, managed, templateStep, xr } from '../support/manifests.ts';
import { losesReplica, newProject, platform, textsOf, withoutReplica, withReplica } from '../support/projects.ts';
import { button, heading, link, phone, region, topOf, usePages } from './pages-service.ts';

const { service, visit } = usePages('postgres');
const checkOf = async (upload) => (await newProject(service)).check(upload);
const soon = { timeout: 30_000 };

describe('the search of a check', () => {
  it('looks into every XR of a group, and into created resources by path', async () => {
    const cidrs = { a: '10.0.0.0/8', b: '0.0.0.0/0', c: '0.0.0.0/0' };
    const fleet = Object.entries(cidrs).map(([name, cidr]) => xr({ cidr }, { name }));
    const filesWith = (...more) =>
      textsOf({ 'xrs.yaml': fleet, 'composition.yaml': composing(managed('db'), ...more) });
    const rule = managed('rule', { ingress: [{ cidr: '{{ $xr.spec.cidr }}' }] });
    const page = await visit(`/checks/${(await checkOf({ baseFiles: filesWith(), files: filesWith(rule) })).id}`);
    const found = async (search, ...names) => {
      await enter(page.getByRole('searchbox'), search);
      await expect.poll(() => new URL(page.url()).searchParams.get('q'), soon).toBe(search);
      await expect.poll(() => link(page, /^XApp/).allInnerTexts(), soon).toEqual(names.map((name) => `XApp/${name}`));
    };

    await expectText(page.getByRole('article'), 'Shown as XApp/a has it');
    await expectText(page.getByRole('table'), '"0.0.0.0/0"}]\t2 XRs, such as XApp/b');
    await found('0.0.0.0/0', 'b', 'c');
    await expectText(page.getByRole('article'), 'Found in 2 of 3 XRs');
    await expectText(page.getByRole('article'), 'cidr: "0.0.0.0/0"');
    await expectAccessible(page);
    await found('spec.forProvider.ingress[0].cidr', 'a', 'b', 'c');
    await found('forprovider.ingress.cidr: 10.', 'a');
    await found('xapp/c', 'c');
    await found('192.168');
    await expectText(page.getByRole('main'), 'Nothing matches');
  });
});

it('shows how an error reads for other XRs, and the line that broke them', async () => {
  const fleet = ['gold', 'tin'].map((tier) => xr({ tier }, { name: `of-${tier.length}` }));
  const filesOf = (isStrict, size) =>
    textsOf({
      'xrs.yaml': fleet,
      'composition.yaml': composing(
        `{{ $strict := ${isStrict} }}`,
        managed('db', { size }),
        '{{ if $strict }}{{ fail $xr.spec.tier }}{{ end }}',
      ),
    });
  const page = await visit(`/checks/${(await checkOf({ baseFiles: filesOf(false, 1), files: filesOf(true, 2) })).id}`);
  const failures = region(page, 'Failures');
  await expectText(region(failures, 'Likewise'), 'refuses this XR: gold');
  await expectText(region(failures, 'Causes'), 'Because of composition.yaml');
  expect(await region(failures, 'Causes').locator('.added').allInnerTexts()).toEqual([
    expect.stringContaining('$strict := true'),
  ]);
  await expectAccessible(page);
});

describe('approving', () => {
  it('counts what still waits, and keeps a reason that is typed while someone else approves', async () => {
    const project = await newProject(service);
    const protecting = { 'crosscheck.yaml': { policy: { protect: [{ field: 'spec.forProvider.size' }] } } };
    const baseFiles = platform({ db: 10, replica: 10 }, { ...protecting, 'gone.yaml': xr({}, { name: 'gone' }) });
    const { id, groups } = await project.check({ baseFiles, files: platform({ db: 20 }, protecting) });
    const page = await visit(`/checks/${id}`, { token: (await project.token('approve', 'Ada')).token });
    const waiting = region(page, 'For approval');
    await expectText(waiting.getByRole('heading', { level: 2 }), '3');

    await button(waiting, 'Approve').first().click();
    await enter(page.getByLabel('Reason'), 'Backed up');
    await project.approve(id, { fingerprints: [groups[0].fingerprint], reason: 'Unused' });
    await page.evaluate(() => dispatchEvent(new Event('visibilitychange')));
    await expectText(page.locator('.review-section h2').first(), '2');
    await page.keyboard.press('Enter');
    await expectCount(page.getByRole('dialog'), 0);
    await expectText(region(page, 'Approved'), 'Approved by admin, just now: Unused');
    await expectText(region(page, 'Approved'), 'Approved by Ada, just now: Backed up');
    await expectAccessible(page);
  });

  it('cannot be cancelled once it is sent', async () => {
    const page = await visit(`/checks/${(await checkOf(losesReplica)).id}`);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route('**/approvals?*', async (route) => {
      await held;
      await route.continue();
    });
    await button(page, 'Approve 1 change').click();
    const dialog = page.getByRole('dialog');
    await button(dialog, 'Approve').click();
    await button(dialog, 'Approving…').waitFor();
    expect(await button(dialog, 'Cancel').isDisabled()).toBe(true);
    for (let press = 0; press < 3; press++) await page.keyboard.press('Escape');
    expect(await dialog.isVisible()).toBe(true);
    release();
    await expectText(heading(page), 'Passed');
    await expectCount(dialog, 0);
  });
});

describe('the XRs of a check', () => {
  const fleet = Array.from({ length: 40 }, (_, index) => xr({}, { name: `app-${index}` }));
  const sizes = (size) => Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`db-${index}`, size]));
  const files = (size) => platform(sizes(size), { 'xr.yaml': fleet });
  let check;
  const address = async () => `/checks/${(await (check ??= checkOf({ baseFiles: files(1), files: files(2) }))).id}`;

  it('show the one that the filter leaves', async () => {
    const page = await visit(`${await address()}?tab=xrs&case=XApp/app-2`);
    await enter(page.getByLabel('Filter by name or status'), 'APP-37');
    await expectText(region(page, 'XApp/app-37'), 'size: 2');
  });

  it('come into view on a phone, and Back leads to the same place', async () => {
    const page = await visit(await address(), phone);
    await button(page, /Show 36 more XRs/).click();
    await button(page, /Show 5 more resources/).click();
    const far = link(page, 'XApp/app-9');
    await far.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const before = await topOf(far);
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(100);
    await far.click();
    const isInSight = (id) =>
      expect.poll(() => topOf(region(page, id)), soon).toSatisfy((top) => top >= 0 && top < 300);
    await isInSight('XApp/app-9');
    await page.goBack();
    await expect.poll(() => topOf(far), soon).toBe(before);
    await expectCount(button(page, /more resources/), 0);

    await link(page, /^XRs/).click();
    await link(page.getByRole('group', { name: 'XRs' }), 'XApp/app-3')
      .first()
      .click();
    await isInSight('XApp/app-3');
  });
});

it('links both the old and the new XR of a migration', async () => {
  const metadata = { annotations: { 'crossplane.io/external-name': 'orders' } };
  const step = templateStep(managed('db', {}, { metadata, spec: { deletionPolicy: 'Orphan' } }));
  const filesOf = (kind) =>
    textsOf({ 'xr.yaml': xr({}, {}, kind), 'composition.yaml': composition([step, autoReady], { kind }) });
  const page = await visit(`/checks/${(await checkOf({ baseFiles: filesOf('XApp'), files: filesOf('Shop') })).id}`);
  const card = page.getByRole('article').filter({ hasText: 'moves to Shop/shop' });
  await expect.poll(() => card.getByRole('link').allInnerTexts(), soon).toEqual(['XApp/shop', 'Shop/shop']);
  await link(card, 'Shop/shop').click();
  await expectText(region(page, 'Shop/shop'), 'Adopted');
});

it('takes a pull request of a real Gitea from its hold to its status', async () => {
  const gitea = await startGitea();
  onTestFinished(() => gitea.stop());
  const hosted = await gitea.createRepository(await gitea.createUser('platform'), 'compositions');
  const project = await newProject(service, { repository: hosted.repository });
  await hosted.commit('main', withReplica);
  const commit = await hosted.commit('drop-replica', withoutReplica, { from: 'main' });
  await hosted.addWebhook(`${service.url}${project.route}/webhook`);
  const number = await hosted.openPullRequest('drop-replica');

  const page = await visit(`/projects/${project.name}?pullRequest=${number}`);
  await link(page, /1 XR loses Database/)
    .first()
    .click({ timeout: 90_000 });
  await expectText(heading(page), `Pull request #${number}`);
  await expectText(region(page, 'Causes'), 'composition.yaml');
  await button(page, 'Approve 1 change').click();
  await page.keyboard.type('Nobody reads it\n');
  await expectText(heading(page), 'Passed');
  await vi.waitFor(async () => expect(await hosted.statuses(commit)).toMatchObject([{ status: 'success' }]), soon);
});

import { beforeAll, describe, expect, it } from 'vitest';
import { enter, expectAccessible, expectCount, expectText } from '../support/browser.ts';
import { yaml } from '../support/manifests.ts';
import { edits, exampleFiles, platformWith, upload } from '../support/platform-history.ts';
import { losesReplica, losesUnusedBlock, newProject } from '../support/projects.ts';
import { adminToken } from '../support/service.ts';
import { liveResource, liveXr } from '../support/snapshots.ts';
import { button, heading, link, region, usePages } from './pages-service.ts';

const { service, visit } = usePages('embedded');

const renderOf = (files, xr) => service.api.render({ files, xr });
const tokenFor = async (project, name, role) =>
  (await service.api.post(`/v1/projects/${project}/tokens`, { name, role })).body.token;

it('serves the pages under a policy that lets nothing inline run', async () => {
  const { headers } = await fetch(`${service.url}/checks/any`);
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(headers.get('cache-control')).toContain('max-age=0');
  expect((await fetch(`${service.url}/assets/absent.js`)).status).toBe(404);
});

describe('signing in', () => {
  it('opens an empty installation at its first step, and takes the token out of the address', async () => {
    const page = await visit('/');
    await expectText(page.getByRole('main'), 'Set up your first check');
    expect(page.url()).toBe(`${service.url}/projects`);

    await link(page, 'render an example').click();
    await expectText(heading(page), 'Try it');
    await expectAccessible(page);
    await page.reload();
    await button(page, /Sign out/).click();
    await expectText(heading(page), 'Sign in');
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(adminToken);
  });

  it('refuses a wrong token, and then opens the address that was asked for', async () => {
    const page = await visit('/renders?status=failed', { token: 'stale', expected: /401/ });
    await expectText(page.getByRole('alert'), 'Your token is not valid');
    await expectAccessible(page);
    await page.keyboard.type('wrong\n');
    await expectText(page.getByRole('alert'), 'The token is not valid.');
    await enter(page.getByLabel('Token'), ` ${adminToken} `);
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('main'), 'No render matches');
  });
});

describe('a render', () => {
  it('shows the step and line that set a field, inside a nested XR too', async () => {
    const page = await visit(`/renders/${(await renderOf(exampleFiles('nested'))).id}`);
    const tree = page.getByRole('group', { name: 'Resources' });
    await link(tree, 'storage').click();
    await button(page, /region: eu-north-1/).click();
    await expectText(region(page, 'What set spec.region'), 'by a patch in step resources, in place of "us-east-1"');

    await link(tree, 'logs').click();
    await button(page, /region: eu-north-1/).press('Enter');
    await page.reload();
    const origin = region(page, 'What set spec.forProvider.region');
    await expectText(origin, 'Set by a template in step buckets');
    await expectText(origin.locator('[aria-current]'), 'region: {{ $.observed');
    await link(region(page, 'Pipeline'), 'resources').click();
    await expectText(region(page, 'Step resources'), 'certificate');
    await expectAccessible(page);

    await link(page, 'Conditions and events').click();
    await expectText(region(page, 'Result'), 'Ready: False');
    await expectAccessible(page);
  });

  it("shows a bundle's markup as text", async () => {
    const markup = '<img src=x onerror=alert(1)><b>bold</b>';
    const files = exampleFiles('bucket');
    const { id } = await renderOf({ ...files, 'xr.yaml': files['xr.yaml'].replace('billing', markup) });
    const page = await visit(`/renders/${id}?resource=bucket`);
    await expectText(region(page, 'Manifest'), markup);
    await link(page, 'Input').click();
    await button(page, 'xr.yaml').click();
    await expectText(page.getByLabel('Text of xr.yaml'), `team: ${markup}`);
    expect(await page.locator('main img, main b').count()).toBe(0);
    await expectAccessible(page);
  });

  it('is compared with another in its timeline', async () => {
    const xr = 'XDatabase/analytics/events';
    for (const changes of [[], [edits.backup], [edits.backup, edits.larger]])
      await renderOf(platformWith(...changes), xr);
    const page = await visit('/renders?name=events');
    await link(page, xr).first().click();
    await link(page, 'Timeline').click();
    const comparison = region(page, 'Comparison');
    await expectText(comparison, 'db.r8g.4xlarge');
    expect(await comparison.innerText()).not.toContain('backup');
    await button(page, /^From/).last().click();
    await expectText(comparison, 'backup: daily');
    await expectAccessible(page);
  });

  it('says when it is not found, and when the service does not answer', async () => {
    const page = await visit('/renders/nothing', { expected: /404|ERR_FAILED/ });
    await expectText(page.getByRole('alert'), 'There is no render "nothing".');
    await page.route('**/v1/renders?*', (route) => route.abort());
    await link(page, 'Renders').click();
    await expectText(page.getByRole('alert'), 'The service did not answer.');
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await link(page, 'XSite/handbook').first().waitFor();
    await expectAccessible(page);
  });
});

describe('checks', () => {
  const merged = [edits.backup, edits.larger];
  let waiting;
  let failed;

  beforeAll(async () => {
    const { api } = service;
    await api.post('/v1/projects', { name: 'platform' });
    await upload(api, 'platform', undefined, platformWith());
    await upload(api, 'platform', platformWith(), platformWith(edits.backup));
    await upload(api, 'platform', platformWith(edits.backup), platformWith(...merged));
    const propose = (pullRequest, branch, ...changes) =>
      upload(api, 'platform', platformWith(edits.backup), platformWith(...merged, ...changes), { pullRequest, branch });
    waiting = await propose(7, 'fewer-replicas', edits.fewerReplicas);
    failed = await propose(8, 'no-medium', edits.fewerReplicas, edits.noMedium);
  });

  it('are found by project, verdict and branch', async () => {
    const page = await visit('/projects');
    await expectText(page.getByRole('listitem'), 'no-medium');
    await expectAccessible(page);
    await link(page, 'platform').click();
    const rows = page.getByRole('listitem');
    await expectCount(rows, 5);
    await expectAccessible(page);
    await enter(page.getByLabel('Branch'), 'main');
    await expectCount(rows, 3);
    await page.getByLabel('Filter by verdict').selectOption('Failed');
    await expectText(page.getByRole('main'), 'No check matches');
    expect(page.url()).toContain('?branch=main&verdict=failed');
  });

  it('show a diff side by side or unified, and search it', async () => {
    const page = await visit(`/checks/${waiting.id}`);
    await expectText(page.getByRole('article').first(), '1 XR loses Instance "replica".');
    const [removed, added] = ['.diff-parent ~ .removed', '.diff-parent ~ .added'].map((side) =>
      region(page, 'No approval needed').locator(side).first(),
    );
    await expectText(removed, 'instanceClass: db.r7g.2xlarge');
    await expectText(added, 'instanceClass: db.r8g.4xlarge');
    const isBeside = async () => (await removed.boundingBox()).y === (await added.boundingBox()).y;
    expect(await isBeside()).toBe(true);
    await expectAccessible(page);
    await button(page, 'Unified').click();
    await expectCount(page.getByRole('button', { name: 'Unified', pressed: true }), 1);
    expect(await isBeside()).toBe(false);

    await enter(page.getByRole('searchbox'), 'R8G');
    await region(page, 'For approval').waitFor({ state: 'detached' });
    await expectText(added, 'db.r8g.4xlarge');
  });

  it('show a new failure with its source, and cannot then be approved', async () => {
    const page = await visit(`/checks/${failed.id}`);
    await expectText(region(page, 'Failures').locator('[aria-current]'), 'fail (printf "no instance class');
    expect((await service.api.get(`/v1/checks/${failed.id}/findings`)).body.sections[0]).toMatchObject({
      title: 'Failures',
      failsCheck: true,
      findings: [{ cases: ['XDatabase/catalog/products'] }],
    });
    await expectText(region(page, 'For approval'), 'A failed check cannot be approved');
    expect(await button(page, /Approve/).count()).toBe(0);
    await expectAccessible(page);
    await link(region(page, 'Failures'), 'XDatabase/catalog/products').click();
    await expectText(region(page, 'XDatabase/catalog/products'), 'no instance class for size medium');
    await expectAccessible(page);
  });

  it('are approved only by a token that may', async () => {
    const address = `/checks/${waiting.id}`;
    const reader = await visit(address, { token: await tokenFor('platform', 'ci', 'submit') });
    await expectText(region(reader, 'For approval'), 'Your token may not approve');

    const page = await visit(address, { token: await tokenFor('platform', 'on-call', 'approve') });
    await expectText(heading(page), 'Needs approval');
    await button(page, 'Approve 1 change').press('Enter');
    await page.getByRole('dialog').waitFor();
    await expectAccessible(page);
    await page.keyboard.type('Reports read from the primary now\n');
    await expectText(heading(page), 'Passed');
    await expectText(region(page, 'Approved'), 'Approved by on-call');
    const { body } = await service.api.get(`/v1/checks/${waiting.id}`);
    expect(body.approvals).toMatchObject([{ approver: 'on-call', reason: 'Reports read from the primary now' }]);
  });

  it('lead to the timeline of a resource, where any two points are compared', async () => {
    const page = await visit(`/checks/${waiting.id}`);
    await link(page, 'XDatabase/analytics/reports').first().click();
    await link(page, 'Timeline of instance').click();
    await expectText(heading(page), 'Timeline of instance in XDatabase/analytics/reports');
    await enter(page.getByLabel(/^Branch/), 'main');
    await expectCount(button(page, /^From/), 3);
    const comparison = region(page, 'Comparison');
    await expectText(comparison, 'db.r8g.4xlarge');
    expect(await comparison.innerText()).not.toContain('backup');

    await button(page, /^From/).last().click();
    await expectText(comparison, 'backup: daily');
    await button(page, /^To/).first().click();
    await expectText(comparison, 'db.r8g.4xlarge');
    await expectText(comparison, 'backup: daily');
    expect(await comparison.innerText()).not.toContain('replica');
    await expectAccessible(page);
  });

  it('update by themselves, and draw only a part of 1,000 XRs', async () => {
    const { 'xr.yaml': xr, 'composition.yaml': composition } = exampleFiles('bucket');
    const fleet = Array.from({ length: 1000 }, (_, index) => xr.replace('invoices', `bucket-${index}`)).join('---\n');
    const baseFiles = { 'fleet.yaml': fleet, 'composition.yaml': composition };
    const files = { ...baseFiles, 'composition.yaml': composition.replace('Enabled', 'Suspended') };
    const page = await visit('/projects/platform');
    const { body } = await service.api.post('/v1/projects/platform/checks', { files, baseFiles });
    await page.goto(`${service.url}/checks/${body.id}`);
    await expectText(page.getByRole('article').first(), 'status: Suspended');

    await link(page, /^XRs/).click();
    const list = page.getByRole('group', { name: 'XRs' });
    await list.press('End');
    await link(list, 'XBucket/bucket-999').click();
    await expectText(region(page, 'XBucket/bucket-999'), 'status: Suspended');
    expect(await list.getByRole('link').count()).toBeLessThan(50);
  });
});

it('shows a generated XR to paste, apart from the real ones', async () => {
  const { id } = await (await newProject(service)).check(losesUnusedBlock);
  const page = await visit(`/checks/${id}`);
  await expectText(region(page, 'For approval').getByRole('figure'), 'ha: true');
  await expectText(page.getByRole('navigation', { name: 'Views' }), 'XRs\n1\nGenerated XRs\n1');
  await expectAccessible(page);

  await link(page, /^generated\//).click();
  await expectText(region(page, /^generated\//).getByRole('figure'), 'ha: true');
  await expectCount(link(page, 'Timeline'), 0);
  await expectAccessible(page);
});

it('says what is lost, for which XRs and because of which line', async () => {
  const { name } = await newProject(service);
  const resized = [['db.t4g.small', 'db.t5g.small'], edits.larger];
  const { id } = await upload(service.api, name, platformWith(), platformWith(edits.fewerReplicas, ...resized));
  const page = await visit(`/checks/${id}`);
  const causes = region(region(page, 'For approval'), 'Causes');
  await expectText(causes, 'Because of apis/database/composition.yaml:45');
  await expectText(causes, 'spec.environment is "prod"');
  await expectText(
    page.getByRole('table', { name: /instanceClass is not the same/ }),
    '"db.r7g.2xlarge" → "db.r8g.4xlarge"',
  );
  await expectAccessible(page);
});

it('a check shows its drift, and the cluster of each XR', async () => {
  const project = await newProject(service);
  await project.snapshot(yaml(liveXr('blog'), liveResource(liveXr('blog'), 'stray')), '?cluster=prod');
  const page = await visit(`/checks/${(await project.check(losesReplica)).id}?tab=drift`);
  await expectText(page.getByRole('main'), 'prod exported');
  await expectText(region(page, 'Drift'), '1 XR has a live Database "stray" that is not composed.');
  await expectAccessible(page);
  await link(page, 'XApp/blog in prod').click();
  await expectText(region(page, 'XApp/blog'), 'Cluster prod');
  await expectText(region(page, 'Drift'), 'is live, but not composed');
  await expectAccessible(page);
});

import { expect, it } from 'vitest';
import { enter, expectAccessible, expectCount, expectText } from '../support/browser.ts';
import { workspace } from '../support/cli.ts';
import { clientOf } from '../support/client.ts';
import { xr, yaml } from '../support/manifests.ts';
import { losesReplica, newProject, withoutReplica, withReplica } from '../support/projects.ts';
import { button, heading, link, region, usePages } from './pages-service.ts';

const { service, visit } = usePages('embedded');

const dialog = (page) => page.getByRole('dialog');
const shown = (page, name) => page.getByRole('figure', { name }).innerText();

it('the first page leads to a command that works as pasted, and holds a branch that deletes a resource', async () => {
  const { commit, git, write, paste } = workspace(withReplica);
  commit();
  git('switch', '--quiet', '--create', 'drop-replica');
  write(withoutReplica);
  commit();

  const page = await visit('/');
  await enter(page.getByLabel('Name'), 'platform');
  await expectAccessible(page);
  await button(page, 'Create project').click();
  await button(page, 'Make a token and show the command').click();
  const command = await shown(page, 'Command');
  await expectAccessible(page);
  expect(await paste(command)).toMatchObject({ code: 3, stdout: expect.stringMatching(/^Needs approval: .* loses/) });

  await link(page, /loses Database "replica"/).click();
  await expectText(heading(page), 'Needs approval');
});

it("a check's page withdraws an approval, and runs the check again", async () => {
  const project = await newProject(service);
  const { id } = await project.check({ ...losesReplica, branch: 'drop' });
  await project.approve(id);
  const page = await visit(`/checks/${id}`, { token: (await project.token('approve', 'Ben')).token });
  await button(page, 'Withdraw').click();
  await enter(dialog(page).getByLabel('Reason'), 'Billing reads it');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expectText(heading(page), 'Needs approval');
  await expectText(page.getByRole('main'), 'The approval of admin was withdrawn by Ben, just now: Billing reads it');
  await expectAccessible(page);

  await button(page, 'Run again').click();
  await button(dialog(page), 'Run again').click();
  await page.waitForURL((url) => !url.pathname.includes(id));
  await expectText(heading(page), 'Needs approval');
  await page.goto(`${service.url}/projects/${project.name}/timeline`);
  await expectText(page.getByRole('main'), 'withdrawn by Ben');
});

it('the settings page makes and revokes a token, shows snapshots, edits the project and deletes it', async () => {
  const project = await newProject(service);
  const page = await visit(`/projects/${project.name}/settings`);
  const tokens = region(page, 'Tokens');
  await enter(tokens.getByLabel('Name'), 'prod-cron');
  await tokens.getByLabel('Role').selectOption('snapshot');
  await button(tokens, 'Create token').click();
  const cron = clientOf(service.url, await shown(page, 'New token'));
  await cron.post(`${project.route}/snapshots?cluster=prod`, yaml(xr()));
  await cron.post(`${project.route}/snapshots`, yaml(xr()));
  await expectText(region(page, 'Snapshots'), 'Sent by prod-cron');
  await enter(page.getByLabel('Days of history'), '30');
  await expectAccessible(page);

  await button(page, 'Save, and delete older history').click();
  await expectText(region(page, 'General'), 'Saved');
  expect((await service.api.get(project.route)).body.retentionDays).toBe(30);
  await button(tokens, 'Revoke').click();
  await button(dialog(page), 'Revoke').click();
  await expectText(tokens, 'Revoked');
  expect((await cron.get('/v1/me')).status).toBe(401);
  await button(page.getByRole('listitem').filter({ hasText: 'Unnamed cluster' }), 'Delete').click();
  await button(dialog(page), 'Delete').click();
  await expectCount(region(page, 'Snapshots').getByRole('listitem'), 1);

  await button(page, 'Delete project').click();
  await page.keyboard.type('yes\n');
  await enter(dialog(page).getByLabel(/to confirm/), project.name);
  await page.keyboard.press('Enter');
  await expectText(heading(page), 'Projects');
  expect((await service.api.get(project.route)).status).toBe(404);
});

it('a reader sees the settings, and is offered no change', async () => {
  const project = await newProject(service);
  const page = await visit(`/projects/${project.name}/settings`, { token: (await project.token('read')).token });
  await expectText(region(page, 'Snapshots'), 'None yet');
  expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual([]);
});

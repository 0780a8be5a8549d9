import { rmSync } from 'node:fs';
import path from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { expectAccessible, expectText, openPage, startBrowser } from '../support/browser.ts';
import { clientOf } from '../support/client.ts';
import { startGitea } from '../support/gitea.ts';
import { signInSettings, signInWithGitea } from '../support/gitea-sign-in.ts';
import { newVisitor, startProvider } from '../support/oidc.ts';
import { losesReplica, newProject } from '../support/projects.ts';
import { killCommands, runToEnd, scratchFolder, startServer } from '../support/service.ts';
import { button, heading, region } from './pages-service.ts';
import { startPostgres } from './servers.ts';

const folder = scratchFolder();
let postgres, store;

beforeAll(async () => {
  postgres = await startPostgres();
  store = { CROSSCHECK_DATA_DIR: folder, DATABASE_URL: postgres.url, CROSSCHECK_ENCRYPTION_KEY: 'k'.repeat(32) };
});

afterAll(async () => {
  await killCommands();
  await postgres?.remove();
  rmSync(folder, { recursive: true });
});

async function query(statement) {
  const client = new pg.Client(postgres.url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

it("people sign in with Gitea in a browser, and approve with their team's role", async () => {
  const [gitea, browser] = [await startGitea(), await startBrowser()];
  onTestFinished(() => Promise.all([gitea.stop(), browser.close()]));
  const [root, ada] = [await gitea.createUser('root'), await gitea.createUser('ada')];
  await ada.api('POST', '/orgs', { username: 'platform' });
  const settings = { ...(await signInSettings(gitea, root)), CROSSCHECK_OIDC_ADMINS: 'root@example.com' };
  const service = await startServer({ ...store, ...settings });
  onTestFinished(() => service.stop());
  const project = await newProject(service);
  const { id } = await project.check(losesReplica);
  const signedIn = async (user, address) => {
    const page = await openPage(browser, service.url + address, { alsoVisits: gitea.origin, expected: /401/ });
    await expectText(heading(page), 'Sign in');
    await signInWithGitea(page, user);
    return page;
  };

  const page = await signedIn(ada, `/checks/${id}`);
  await expectText(heading(page), 'You have no role yet');
  await expectText(page.getByRole('main'), 'group:platform:owners');
  await expectAccessible(page);

  const admin = await signedIn(root, `/projects/${project.name}/settings`);
  const members = region(admin, 'Members');
  await members.getByLabel('Person or group').fill('group:platform:owners');
  await members.getByLabel('Role').selectOption('approve');
  await button(members, 'Give role').click();
  await expectText(members, 'Given by root <root@example.com>');
  await expectAccessible(admin);
  await query(`UPDATE "SignIn" SET "expiresAt" = now() WHERE id = (SELECT id FROM "SignIn" ORDER BY id DESC LIMIT 1)`);
  await admin.getByRole('link', { name: 'Renders' }).click();
  await expectText(admin.getByRole('alert'), 'Your session has ended');
  await expectAccessible(admin);

  await button(page, 'Look again').click();
  await button(page, /^Approve 1/).click();
  await button(page.getByRole('dialog'), /^Approve/).click();
  await expect.poll(() => project.list('approvals')).toMatchObject([{ approver: 'ada <ada@example.com>' }]);
  await page.goto(`${service.url}/try`);
  await page.getByLabel('Example').selectOption({ index: 1 });
  await button(page, /^Render/).click();
  await expect
    .poll(async () => (await service.api.get('/v1/renders')).body.items)
    .toMatchObject([{ project: project.name }]);

  await button(page, /Sign out/).click();
  await expectText(heading(page), 'Sign in');
  await page.reload();
  await expectText(heading(page), 'Sign in');
}, 300_000);

it('a session spans replicas, a backup and an outage of the provider, but not a change of provider', async () => {
  const publicUrl = 'https://crosscheck.example.org';
  const provider = await startProvider(publicUrl);
  const settings = { ...store, ...provider.settings, CROSSCHECK_PUBLIC_URL: publicUrl };
  const replica = (more) => startServer({ ...settings, ...more }, ['--no-worker']);
  const [one, other] = [await replica(), await replica()];
  const project = await newProject(one);
  const exporter = await project.token('snapshot');
  await one.api.post(`${project.route}/members`, { who: 'subject:ada', role: 'read' });

  provider.next = { sub: 'ada' };
  const visitor = newVisitor();
  const callback = (await visitor.toCallback(`${one.url}/auth/sign-in`)).replace(publicUrl, other.url);
  const reply = await fetch(callback, { redirect: 'manual', headers: visitor.headersFor(one.url) });
  const line = reply.headers.getSetCookie().find((text) => text.startsWith('__Host-crosscheck-session='));
  expect(line).toContain('; Secure');
  expect(await query('SELECT FROM "SignIn" WHERE "expiresAt" <= now()')).toEqual([]);
  const statusAt = async ({ url }) => (await clientOf(url, { cookie: line.split(';')[0] }).get(project.route)).status;
  await provider.stop();
  expect([await statusAt(one), await statusAt(other)]).toEqual([200, 200]);

  await query('CREATE DATABASE restored');
  const [backup, copy] = [path.join(folder, 'backup'), { DATABASE_URL: new URL('/restored', postgres.url).href }];
  expect(await runToEnd(['backup', backup], store)).toMatchObject({ code: 0 });
  expect(await runToEnd(['restore', backup], { ...store, ...copy })).toMatchObject({ code: 0 });
  const restored = await replica(copy);
  expect(await statusAt(restored)).toBe(200);
  expect((await clientOf(restored.url, exporter.token).get('/v1/me')).body.role).toBe('snapshot');
  expect((await visitor.visit(`${restored.url}/auth/sign-in`)).next).toBe(`${publicUrl}/#sign-in=unreachable`);

  expect(await statusAt(await replica({ CROSSCHECK_OIDC_ISSUER: `${one.url}/another` }))).toBe(401);
}, 300_000);

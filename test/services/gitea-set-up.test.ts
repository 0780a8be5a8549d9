import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { expectAccessible, expectText, openPage, startBrowser } from '../support/browser.ts';
import { workspace } from '../support/cli.ts';
import { startGitea } from '../support/gitea.ts';
import { signInSettings, signInWithGitea } from '../support/gitea-sign-in.ts';
import { withoutReplica, withReplica } from '../support/projects.ts';
import { adminToken, scratchFolder, startServer } from '../support/service.ts';
import { button, link, region } from './pages-service.ts';
import { startPostgres, startRedis } from './servers.ts';

const folder = scratchFolder();
let gitea, postgres, redis, service, browser, ada, ben;

beforeAll(async () => {
  // One at a time, so that those already running are stopped if another cannot start.
  gitea = await startGitea();
  postgres = await startPostgres();
  redis = await startRedis();
  [ada, ben] = [await gitea.createUser('ada'), await gitea.createUser('ben')];
  service = await startServer({
    DATABASE_URL: postgres.url,
    REDIS_URL: redis.url,
    CROSSCHECK_DATA_DIR: folder,
    ...(await signInSettings(gitea, ada)),
    CROSSCHECK_OIDC_ADMINS: 'ada@example.com',
  });
  browser = await startBrowser();
});

afterAll(async () => {
  await Promise.all([browser?.close(), service?.stop()]);
  await Promise.all([gitea?.stop(), postgres?.remove(), redis?.remove()]);
  rmSync(folder, { recursive: true });
});

const soon = (expectation) => vi.waitFor(expectation, { timeout: 60_000, interval: 200 });

it('with no curl, someone signs in and connects a repository, and a deletion is held until it is approved by a comment', async () => {
  const hosted = await gitea.createRepository(ada, 'compositions');
  await hosted.commit('main', withReplica);
  await hosted.addCollaborator(ben);

  const page = await openPage(browser, service.url, { alsoVisits: gitea.origin });
  await signInWithGitea(page, ada);
  await page.getByLabel('Name').fill('platform');
  await button(page, 'Create project').click();
  await link(page, 'Connect a repository').click();
  const section = region(page, 'Repository');
  await section.getByLabel('Forge').selectOption('gitea');
  await section.getByLabel('Address').fill(`${gitea.origin}/ada/compositions`);
  await section.getByLabel('Access token').fill(await gitea.createToken('ada', 'write:repository,write:issue'));
  await button(section, 'Connect').click();
  await expectText(section, 'A change that is held can still be merged');
  await expectAccessible(page);
  await hosted.api('POST', '/branch_protections', {
    rule_name: 'main',
    enable_status_check: true,
    status_check_contexts: ['crosscheck'],
  });
  await button(section, 'Test the connection').click();
  await expectText(section, 'A merge into main waits for the check');
  expect(await section.getByRole('img', { name: 'Works' }).count()).toBe(6);

  const destructive = await hosted.commit('drop-replica', withoutReplica, { from: 'main' });
  const pullRequest = await hosted.openPullRequest('drop-replica');
  await soon(async () =>
    expect((await hosted.comments(pullRequest))[0].body).toMatch(/loses Database[^]*\/crosscheck approve/),
  );
  const merge = () => hosted.api('POST', `/pulls/${pullRequest}/merge`, { Do: 'merge' });
  await soon(() => expect(merge()).rejects.toThrow('status checks'));
  await link(page, 'platform').click();
  await expectText(page.getByRole('listitem').filter({ hasText: `#${pullRequest}` }), 'Needs approval');

  await hosted.comment(pullRequest, '/crosscheck approve Nobody reads it', ben);
  await soon(async () => expect(await hosted.statuses(destructive)).toMatchObject([{ status: 'success' }]));
  await soon(merge);
  const merged = (await hosted.api('GET', '/branches/main')).commit.id;
  await soon(async () => expect(await hosted.statuses(merged)).toMatchObject([{ status: 'success' }]));

  await link(page, 'Timeline').click();
  const entry = page.getByRole('listitem').filter({ hasText: merged.slice(0, 7) });
  await expect
    .poll(() => entry.innerText(), { timeout: 60_000 })
    .toMatch(/Approved by ben for replica, .*Nobody reads it/);
});

it('the command says what each token lacks, leaves nothing on the forge, and gives a webhook that works when pasted', async () => {
  const hosted = await gitea.createRepository(ada, 'others');
  const { run, write } = workspace();
  const project = (...args) => run(['project', ...args, '--server', service.url], { CROSSCHECK_TOKEN: adminToken });
  const connect = (token) => {
    write({ token: `${token}\r\n` });
    return project('connect', 'others', `${gitea.origin}/ada/others`, '--forge', 'gitea', '--token-file', 'token');
  };
  await project('create', 'others');

  expect(await connect('wrong')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed +Cannot fetch.*\nfailed +The token is wrong or has expired/),
  });
  expect((await connect(ben.token)).stdout).toMatch(/failed +The token may not see ada\/others/);
  await hosted.addCollaborator(ben, 'read');
  expect((await connect(ben.token)).stdout).toMatch(
    /ok +Git can fetch[^]*failed +The token may not write statuses.*\nok +The token may write comments/,
  );
  await hosted.addCollaborator(ben, 'write');
  const { stdout } = await connect(await gitea.createToken('ben', 'write:repository'));
  expect(stdout).toMatch(
    /ok +The token may write statuses.*\nfailed +The token may not write comments. It needs the scope write:issue/,
  );
  expect(stdout).toContain('The token may not add a webhook');
  expect(stdout).toContain('Nobody can approve by comment');
  expect(await hosted.api('GET', '/hooks')).toEqual([]);

  const [, url, secret] = /Address +(\S+)[^]*Secret +(\S+)/.exec(stdout);
  await hosted.api('POST', '/hooks', {
    type: 'gitea',
    active: true,
    events: ['push'],
    config: { url, secret, content_type: 'json' },
  });
  const pushed = await hosted.commit('main', withReplica);
  await soon(async () => expect(await hosted.statuses(pushed)).toMatchObject([{ status: 'success' }]));

  expect(await connect(ada.token)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^The webhook is registered[^]*ok +A webhook sends/),
  });
  expect(await hosted.api('GET', '/hooks')).toHaveLength(1);
});

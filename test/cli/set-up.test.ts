import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { workspace } from '../support/cli.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { serve } from '../support/forge-stand-ins.ts';
import { xr } from '../support/manifests.ts';
import { withoutReplica, withReplica } from '../support/projects.ts';
import { scratchFolder, startServer } from '../support/service.ts';

const folder = scratchFolder();
let service;

beforeAll(async () => {
  service = await startServer({ CROSSCHECK_DATA_DIR: withEmptyDatabase(folder), CROSSCHECK_ADMIN_TOKEN: '' });
});

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

/** A repository, with a way to run commands beside the service's data folder and one to run them with a token. */
function setUp() {
  const repository = workspace(withReplica);
  const beside = (...args) => repository.run(args, { CROSSCHECK_DATA_DIR: folder });
  const withToken = (token, ...args) => repository.run([...args, '--server', service.url], { CROSSCHECK_TOKEN: token });
  return { ...repository, beside, withToken };
}

it("the README's commands lead to a held check", async () => {
  const { dir, paste, commit, write } = setUp();
  commit();
  write(withoutReplica);
  const [, commands] = /## Gate pull requests[^]*?```sh\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'));
  const filledIn = commands.replace('YOUR_REPOSITORY', dir).replace('http://127.0.0.1:8080', service.url);
  expect(await paste(filledIn, { CROSSCHECK_DATA_DIR: folder })).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Needs approval'),
  });
});

it('the commands that the service prints at its start lead to a held check', async () => {
  const { paste, commit, write } = setUp();
  commit();
  write(withoutReplica);
  const [commands] = /^ {2}CROSSCHECK_TOKEN=[^]*?\n\n/m.exec(service.output());
  expect(await paste(commands)).toMatchObject({ code: 3, stdout: expect.stringContaining('Needs approval') });
});

it('makes and revokes a token, and approves, withdraws and reruns, with no address and no admin token', async () => {
  const { dir, beside, withToken, commit, write } = setUp();
  expect((await beside('project', 'create', 'shop')).stdout).toBe(`Created ${service.url}/projects/shop\n`);
  const created = await beside('token', 'create', 'ci', '--role', 'submit', '--project', 'shop');
  expect(created).toEqual({ code: 0, stdout: expect.stringMatching(/^crosscheck_\w+\n$/), stderr: '' });

  commit();
  write(withoutReplica);
  const formats = ['markdown', 'junit', 'sarif'];
  const reports = formats.flatMap((format) => ['--report', `${format}=${format}.txt`]);
  const held = await withToken(created.stdout, 'check', '--base', 'main', ...reports);
  const [, id] = /checks\/(\S+)/.exec(held.stderr);
  expect(held.code).toBe(3);
  const advice = new RegExp(`crosscheck approve ${id} --server ${service.url} ([\\da-f]{16})`);
  for (const format of formats) expect(readFileSync(`${dir}/${format}.txt`, 'utf8')).toMatch(advice);
  const [, fingerprint] = advice.exec(held.stdout);
  expect((await beside('approve', id, fingerprint)).stdout).toBe('The check passes.\n');
  expect((await beside('withdraw', id, '--reason', 'Too soon')).code).toBe(0);
  expect(await withToken(created.stdout, 'rerun', id)).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^Needs approval: .* loses/),
  });

  expect((await beside('token', 'list', '--project', 'shop')).stdout).toMatch(/^ID +NAME +ROLE.*\n\S+ +ci +submit/);
  expect((await beside('token', 'revoke', 'ci', '--project', 'shop')).stdout).toBe('Revoked ci.\n');
  expect((await withToken(created.stdout, 'project', 'list')).stderr).toContain('401');
});

it('edits a project, lists its snapshots, and deletes it only when it is named twice', async () => {
  const { beside, withToken, write } = setUp();
  await beside('project', 'create', 'brief', '--retention-days', '30', '--forbid-self-approval');
  const edited = await beside('project', 'edit', 'brief', '--default-branch', 'trunk');
  expect(edited.stdout).toMatch(/branch +trunk\nHistory +kept for 30 days\n.*forbidden/);
  const cleared = await beside('project', 'edit', 'brief', '--no-retention-days', '--no-forbid-self-approval');
  expect(cleared.stdout).toMatch(/branch +trunk\nHistory +kept for ever\n.*allowed/);

  const { stdout: token } = await beside('token', 'create', 'cron', '--role', 'snapshot', '--project', 'brief');
  write({ 'export.yaml': xr() });
  await withToken(token, 'snapshot', 'export.yaml', '--cluster', 'prod');
  expect((await beside('project', 'snapshots', 'brief')).stdout).toMatch(/\nprod +\S+ +1 +cron\n$/);

  expect(await beside('project', 'delete', 'brief')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--confirm brief'),
  });
  expect((await beside('project', 'delete', 'brief', '--confirm', 'brief')).code).toBe(0);
  expect((await beside('project', 'list')).stdout).not.toContain('brief');
});

it('sends the admin token to no other server, and trusts no address of a service that has ended', async () => {
  const { beside, crosscheck, dir, write } = setUp();
  const other = await serve(() => ({ body: { items: [], next: null } }));
  onTestFinished(other.stop);
  expect((await beside('project', 'list', '--server', other.origin)).stderr).toContain('set CROSSCHECK_TOKEN');

  write({ '.crosscheck/admin-token': 'secret' });
  for (const address of [`${other.origin} ${2 ** 22 + 1}`, `https://crosscheck.invalid ${process.pid}`]) {
    writeFileSync(path.join(dir, '.crosscheck/address'), address);
    expect((await crosscheck('project', 'list')).stderr).toContain('no service is running in this folder');
  }
  expect(other.requests).toEqual([]);
});

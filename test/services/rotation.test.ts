import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { readSettings } from '../../src/cli/settings.ts';
import { openStore } from '../../src/store/store.ts';
import { bucketNamed } from '../api/suites/inputs.ts';
import { blobDigestsIn, expectSameReplies, folder, key, readExpected, rowsIn } from '../store/first-format/data-set.ts';
import { losesReplica, newProject } from '../support/projects.ts';
import { embeddedService, eventually, runToEnd, startWorker, textsOnDisk } from '../support/service.ts';
import { startPgBouncer, startPostgres } from './servers.ts';

async function pooledPostgres() {
  const postgres = await startPostgres();
  const bouncer = await startPgBouncer(postgres);
  onTestFinished(() => bouncer.remove().then(postgres.remove));
  return { DATABASE_URL: bouncer.url };
}

/** The data of the first format, with its key as a generated one. */
async function releasedService(settings) {
  const service = embeddedService(settings);
  const dataFolder = service.env.CROSSCHECK_DATA_DIR;
  expect(await runToEnd(['restore', folder], service.env)).toMatchObject({ code: 0 });
  writeFileSync(path.join(dataFolder, 'encryption-key'), key);
  mkdirSync(path.join(dataFolder, 'repositories'));
  return { ...service, dataFolder };
}

async function expectToSurviveKills({ env, dataFolder, start }, points) {
  const { texts, unfinished } = readExpected();
  for (const [point, hasOldKey] of points) {
    const killed = await runToEnd(['rotate-key'], {
      ...env,
      NODE_OPTIONS: '--import ./test/services/kill-after.mjs',
      KILL_AFTER: point,
    });
    expect(killed, point).toMatchObject({ code: null });
    const store = await openStore(readSettings(env), pino({ enabled: false }));
    const opened = Object.keys(await blobDigestsIn(store).finally(() => store.close()));
    expect([opened.length, opened.some((address) => address in texts)], point).toEqual([
      Object.keys(texts).length,
      hasOldKey,
    ]);
  }
  expect(await runToEnd(['rotate-key'], env)).toMatchObject({ code: 0, output: expect.stringContaining('Done.') });

  const keys = readdirSync(dataFolder).filter((name) => name.startsWith('encryption-key'));
  expect(keys).toContain('encryption-key');
  expect(keys.filter((name) => readFileSync(path.join(dataFolder, name), 'utf8') === key)).toEqual([
    expect.stringContaining('.old-'),
  ]);
  expect(readdirSync(dataFolder)).not.toContain('repositories');
  const sealed = rowsIn(folder).Blob.map((blob) => Buffer.from(blob.sealed.slice(2, 42), 'hex'));
  expect(textsOnDisk(dataFolder, [...Object.keys(texts), ...sealed])).toEqual([]);

  const idle = await start({}, ['--no-worker']);
  await expectSameReplies(idle);
  await idle.stop();
  const { api } = await start();
  await api.reaches(unfinished.render, 'succeeded');
  expect((await api.get(`/v1/checks/${unfinished.check}`, { prefer: 'wait=60' })).body.verdict).toBe('passed');
}

it('the embedded store opens whole wherever a rotation is killed, and no file keeps what the old key opens', async () => {
  await expectToSurviveKills(await releasedService(), [
    ['UPDATE "Blob"', true],
    ['UPDATE "Blob",COMMIT', false],
  ]);
});

it('Postgres opens whole wherever a rotation is killed, behind PgBouncer', async () => {
  await expectToSurviveKills(await releasedService(await pooledPostgres()), [
    ['UPDATE "Blob"', true],
    ['INSERT INTO "Property"', true],
    ['UPDATE "Blob",COMMIT', false],
    ['VACUUM', false],
    ['encryption-key.old', false],
  ]);
});

it('a rotation stops a running service, and loses no job, token or approval', async () => {
  const newKey = 'n'.repeat(32);
  const { scratch, env, start } = embeddedService(await pooledPostgres());
  const [server, worker] = await Promise.all([start({}, ['--no-worker']), startWorker(env)]);
  const project = await newProject(server);
  const { token, api } = await project.token('submit');
  const change = { ...losesReplica, branch: 'change' };
  await project.approve((await api.post(`${project.route}/checks`, change, { prefer: 'wait=60' })).body.id);

  const replies = [];
  const posting = (async () => {
    while (replies.length < 2000) {
      replies.push(await api.post('/v1/renders', bucketNamed(`xr-${replies.length}`), { prefer: 'wait=1' }));
    }
  })().catch(() => {});
  await eventually(() => expect(replies.length).toBeGreaterThan(2));
  expect(await runToEnd(['rotate-key'], { ...env, CROSSCHECK_NEW_ENCRYPTION_KEY: newKey })).toMatchObject({ code: 0 });
  expect(await Promise.all([server.exited, worker.exited])).toEqual([1, 1]);
  expect(worker.output()).toContain('The encryption key has been rotated');
  await posting;
  expect(replies.filter(({ status }) => status >= 300 && status !== 503)).toEqual([]);

  expect(await runToEnd(['worker'], env)).toEqual({ code: 1, output: expect.stringContaining('last rotated to') });
  const restarted = await start({ CROSSCHECK_ENCRYPTION_KEY: newKey });
  for (const { status, body } of replies) if (status < 300) await restarted.api.reaches(body.id, 'succeeded');
  const again = await restarted.api.post(`${project.route}/checks`, change, {
    prefer: 'wait=60',
    authorization: `Bearer ${token}`,
  });
  expect(again.body.verdict).toBe('passed');

  const backup = path.join(scratch, 'backup');
  expect(await runToEnd(['backup', backup], env)).toMatchObject({ code: 0 });
  expect(readdirSync(backup)).not.toContain('encryption-key');
});

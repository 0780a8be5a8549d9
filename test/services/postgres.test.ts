import path from 'node:path';
import pg from 'pg';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/store.ts';
import { bucket } from '../api/suites/inputs.ts';
import { expectSameReplies, expectSameRows, folder, key } from '../store/first-format/data-set.ts';
import { losesReplica, newProject } from '../support/projects.ts';
import { embeddedService, runToEnd, startWorker } from '../support/service.ts';
import { startPgBouncer, startPostgres, writeCertificates } from './servers.ts';

let certificates;
let postgres;
let bouncer;

beforeAll(async () => {
  certificates = await writeCertificates();
  const { cert, key } = certificates;
  postgres = await startPostgres([
    'ssl=on',
    `ssl_cert_file=${cert}`,
    `ssl_key_file=${key}`,
    'datestyle=SQL,DMY',
    'bytea_output=escape',
    'default_transaction_isolation=repeatable read',
  ]);
  const tls = ['client_tls_sslmode = require', `client_tls_cert_file = ${cert}`, `client_tls_key_file = ${key}`];
  bouncer = await startPgBouncer(postgres, tls);
  await sql(postgres.url, "ALTER ROLE crosscheck SET timezone = 'America/St_Johns'");
});

afterAll(() => Promise.all([bouncer.remove(), postgres.remove(), certificates.remove()]));

async function sql(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

async function newDatabase(name) {
  await sql(postgres.url, `CREATE DATABASE ${name}`);
  const [direct, pooled] = [postgres, bouncer].map(({ url }) => url.replace(/crosscheck$/, name));
  return { direct, pooled: `${pooled}?sslmode=verify-full&sslrootcert=${certificates.ca}` };
}

const open = (databaseUrl) =>
  openStore({ databaseUrl, dataFolder: 'unused', encryptionKey: key }, pino({ enabled: false }));

async function clientFor(url) {
  const store = await open(url);
  onTestFinished(() => store.close());
  return store.prisma;
}

it('behind PgBouncer, processes migrate together, and run and wait for jobs', async () => {
  const { pooled } = await newDatabase('jobs');
  const stores = await Promise.all(Array.from({ length: 6 }, () => open(pooled)));
  await Promise.all(stores.map((store) => store.close()));
  const { env, start } = embeddedService({ DATABASE_URL: pooled, CROSSCHECK_ENCRYPTION_KEY: key });
  const [server, worker] = await Promise.all([start({}, ['--no-worker']), startWorker(env)]);

  const before = Date.now();
  const renders = await Promise.all(Array.from({ length: 20 }, () => server.api.render(bucket())));
  for (const { status, createdAt, startedAt, finishedAt } of renders) {
    // Some times come from the service and some from the database, which rounds them.
    const times = [before, ...[createdAt, startedAt, finishedAt].map(Date.parse), Date.now() + 1];
    expect([status, times]).toEqual(['succeeded', times.toSorted((left, right) => left - right)]);
  }
  const project = await newProject(server);
  const { id } = await project.check(losesReplica);
  await project.approve(id);
  expect((await project.ended(id)).verdict).toBe('passed');
  expect(server.output() + worker.output()).not.toMatch(/"level":[456]0/);
});

it('behind PgBouncer, a backup is restored and written again whole', async () => {
  const { pooled } = await newDatabase('backups');
  const { scratch, env, start } = embeddedService({ DATABASE_URL: pooled, CROSSCHECK_ENCRYPTION_KEY: key });
  const backup = path.join(scratch, 'backup');
  expect(await runToEnd(['restore', folder], env)).toMatchObject({ code: 0 });
  expect(await runToEnd(['backup', backup], env)).toMatchObject({ code: 0 });
  expectSameRows(backup);
  await expectSameReplies(await start({}, ['--no-worker']));
});

it.each([
  ['of_the_role', ({ direct }) => direct],
  ['of_options', ({ direct }) => `${direct}?options=-c%20timezone%3DAsia/Kathmandu%20-c%20datestyle%3DGerman`],
  ['of_a_pooler', ({ pooled }) => pooled],
])('times are written, found and read right with the time zone %s', async (name, urlOf) => {
  const urls = await newDatabase(name);
  const prisma = await clientFor(urlOf(urls));
  // The second is from a time when some zones were off by seconds.
  for (const time of [new Date('2026-03-08T05:30:00.123Z'), new Date(0)]) {
    const id = crypto.randomUUID();
    await prisma.$transaction((transaction) => transaction.project.create({ data: { id, name: id, createdAt: time } }));
    await prisma.job.create({ data: { id, kind: 'render', projectId: id, createdAt: time } });
    const stored = `SELECT (extract(epoch FROM "createdAt") * 1000)::float8 AS ms FROM "Project" WHERE id = '${id}'`;
    expect(await sql(urls.direct, stored)).toEqual([{ ms: time.getTime() }]);
    const found = await prisma.job.findFirst({ where: { createdAt: { in: [time] } }, include: { project: true } });
    expect([found.createdAt, found.project.createdAt]).toEqual([time, time]);
    expect(await prisma.$queryRaw`SELECT "createdAt" FROM "Job" WHERE "createdAt" = ${time}`).toEqual([
      { createdAt: time },
    ]);
  }
});

it.each([
  ['localhost', 'sslmode=verify-full&sslrootcert=CA', 'TLS'],
  ['localhost', 'sslmode=verify-full', 'unable to verify'],
  ['localhost', 'sslmode=require', 'unable to verify'],
  ['127.0.0.1', 'sslmode=verify-ca&sslrootcert=CA&uselibpqcompat=true', 'TLS'],
  ['127.0.0.1', 'sslmode=no-verify', 'TLS'],
  ['127.0.0.1', '', 'plain'],
])('connects to %s with ?%s as the docs say', async (host, query, expected) => {
  const url = `${postgres.url.replace('127.0.0.1', host)}?${query.replace('CA', certificates.ca)}`;
  const outcome = await clientFor(url)
    .then((prisma) => prisma.$queryRaw`SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`)
    .then(([{ ssl }]) => (ssl ? 'TLS' : 'plain'), String);
  expect(outcome).toContain(expected);
});

import { randomBytes } from 'node:crypto';
import fs, { rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { PGlite } from '@electric-sql/pglite';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Blobs } from '../../src/store/blobs.ts';
import { Cipher } from '../../src/store/cipher.ts';
import { findWaitingLines, finishJob, leaseNextJob } from '../../src/store/queue/jobs.ts';
import { findRender, readRenderInput, renderOutcome, submitRender } from '../../src/store/renders.ts';
import { openStore } from '../../src/store/store.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { scratchFolder } from '../support/service.ts';
import { runOneRound } from '../support/worker.ts';

const dataFolder = scratchFolder();
const log = pino({ enabled: false });
let store;

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  store = await openStore({ dataFolder: withEmptyDatabase(dataFolder) }, log);
});

afterAll(async () => {
  await store.close();
  vi.useRealTimers();
  rmSync(dataFolder, { recursive: true });
});

const submit = async (files = {}) =>
  (await submitRender(store, { bundle: new Map(Object.entries(files)), options: {} }, { projectId: null })).id;
const expireLease = (id, data) =>
  store.prisma.job.update({ where: { id }, data: { leaseExpiresAt: new Date(0), ...data } });

describe('blobs', () => {
  it('hold a file once however many bundles share it, compressed', async () => {
    const shared = `\uFEFF${'a line\0\r\n'.repeat(10_000)}`;
    await submit({ 'shared.yaml': shared });
    const before = await store.prisma.blob.count();
    const id = await submit({ 'moved.yaml': shared, 'new.yaml': 'new' });
    expect(await store.prisma.blob.count()).toBe(before + 2);
    const withNothingCached = { ...store, blobs: new Blobs(store.prisma, store.cipher) };
    expect((await readRenderInput(withNothingCached, id)).bundle.get('moved.yaml')).toBe(shared);
    const { sealed } = await store.prisma.blob.findUnique({ where: { address: store.blobs.batch(null).add(shared) } });
    expect(sealed.length).toBeLessThan(200);
  });

  it('of format 1 open, but only with their key and at their address', () => {
    const cipher = new Cipher('a key');
    const address = 'e_mS13ar5glTBHLO_QGPgFLV7O-QkXOHz0suVPQIl4E';
    const sealed = Buffer.from('AZrDJFNVXaw5UudlZQfW5AuNnyiz0ZDuwS+XKmX7BIlXOLQOqxPTxNgCKRZD', 'base64');
    expect(cipher.hash('kind: Secret')).toBe(address);
    expect(cipher.checkValue).toBe('OpNcXgdRmdnRmS4SBFzQ5M4cpLUKA4-CrY1PnDxL32A');
    expect(cipher.open(address, sealed)).toBe('kind: Secret');
    expect(() => cipher.open('another address', sealed)).toThrow('authenticate');
    expect(() => new Cipher('another key').open(address, sealed)).toThrow('authenticate');
    expect(new Cipher('another key').hash('kind: Secret')).not.toBe(address);
  });
});

describe('a job', () => {
  it('is flushed to disk before it is acknowledged', async () => {
    const fsync = vi.spyOn(fs, 'fsyncSync');
    syncBuiltinESMExports();
    await submit();
    expect(fsync).toHaveBeenCalled();
    fsync.mockRestore();
    syncBuiltinESMExports();
  });

  it('is claimed again only once its lease expires, and then only the new lease counts', async () => {
    await store.prisma.job.deleteMany();
    const id = await submit();
    const line = { kind: 'render', projectId: null };
    const first = await leaseNextJob(store, line);
    expect(await leaseNextJob(store, line)).toBeUndefined();
    expect(await findWaitingLines(store)).toEqual([]);

    await expireLease(id);
    expect(await findWaitingLines(store)).toEqual([line]);
    const second = await leaseNextJob(store, line);
    expect(await finishJob(store, first, { error: 'late' })).toBeUndefined();
    expect(await finishJob(store, second, {})).toEqual([]);
    expect(await finishJob(store, second, { error: 'again' })).toBeUndefined();
    expect((await findRender(store, id)).job).toMatchObject({ status: 'succeeded', attempt: 2, error: null });
  });

  it.each([
    ['small', 1, 1],
    ['large', 200_000, 0],
  ])(
    'that is %s is stored whole, or not at all if it repeats another or is too late',
    async (size, length, queries) => {
      await store.prisma.job.deleteMany();
      const text = (name) => `${size} ${name}`.padEnd(length);
      const counts = () =>
        Promise.all([store.prisma.job.count(), store.prisma.render.count(), store.prisma.blob.count()]);
      const submitWithKey = (name) =>
        submitRender(
          store,
          { bundle: new Map([['a', text(name)]]), options: {} },
          { projectId: null, idempotencyKey: 'key' },
        );
      const { id } = await submitWithKey('input');
      const line = { kind: 'render', projectId: null };
      const late = await leaseNextJob(store, line);
      await expireLease(id);
      const lease = await leaseNextJob(store, line);
      const finish = (held, name) =>
        finishJob(store, held, renderOutcome(store, held, { output: text(name), trace: '[]', subject: { name } }));

      const before = await counts();
      expect(await submitWithKey('input')).toEqual({ id, isNew: false });
      expect(await submitWithKey('another input')).toBeUndefined();
      expect(await finish(late, 'late')).toBeUndefined();
      expect(await counts()).toEqual(before);
      expect(await findRender(store, id)).toMatchObject({ name: null, outputBlob: null, job: { status: 'running' } });

      const outsideTransactions = vi.spyOn(PGlite.prototype, 'query');
      expect(await finish(lease, 'output')).toEqual([]);
      expect(outsideTransactions).toHaveBeenCalledTimes(queries);
      outsideTransactions.mockRestore();
      const stored = await findRender(store, id);
      expect(stored).toMatchObject({ name: 'output', unmaskedBlob: null, job: { status: 'succeeded' } });
      const blobs = new Blobs(store.prisma, store.cipher);
      expect(await blobs.read(stored.outputBlob)).toBe(text('output'));
      expect(await blobs.readBundle(stored.inputBlob)).toEqual(new Map([['a', text('input')]]));
      const { parts } = await store.prisma.blob.findUnique({ where: { address: stored.inputBlob } });
      expect(parts).toEqual([store.blobs.batch(null).add(text('input'))]);
    },
  );

  it('is read in the same statement as its render, so that it cannot end in between', async () => {
    const id = await submit();
    const query = vi.spyOn(PGlite.prototype, 'query');
    expect((await findRender(store, id)).job.status).toBe('queued');
    expect(query).toHaveBeenCalledTimes(1);
    query.mockRestore();
  });

  it('whose result does not fit on the disk is paused, which does not count against it', async () => {
    await store.prisma.job.deleteMany();
    const id = await submit();
    await expireLease(id, { status: 'running', attempt: 5 });
    await store.prisma.$executeRaw`
      CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`;
    await store.prisma.$executeRaw`
      CREATE TRIGGER refuse BEFORE UPDATE OF "finishedAt" ON "Job" FOR EACH ROW EXECUTE FUNCTION refuse()`;
    await runOneRound(store);
    await store.prisma.$executeRaw`DROP FUNCTION refuse CASCADE`;
    expect((await findRender(store, id)).job).toMatchObject({ status: 'running', attempt: 6, pausedAttempt: 6 });
  });

  it('that keeps being interrupted is given up', async () => {
    await store.prisma.job.deleteMany();
    const id = await submit();
    await expireLease(id, { status: 'running', attempt: 5 });
    await runOneRound(store);
    expect((await findRender(store, id)).job).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('5 times'),
    });
  });
});

it('the embedded database reclaims dead rows and takes checkpoints', async () => {
  const state = async () => {
    const [row] = await store.prisma.$queryRaw`
      SELECT checkpoint_lsn::text AS checkpoint, pg_total_relation_size('"Blob"')::int AS bytes FROM pg_control_checkpoint()`;
    return row;
  };
  await store.prisma.blob.create({
    data: { address: 'dead', sealed: randomBytes(2_000_000) },
    select: { address: true },
  });
  await store.prisma.blob.deleteMany({ where: { address: 'dead' } });
  const before = await state();
  vi.advanceTimersByTime(60_000);
  await expect.poll(async () => (await state()).checkpoint, { timeout: 30_000 }).not.toBe(before.checkpoint);
  expect((await state()).bytes).toBeLessThan(before.bytes / 2);
});

it('a database that a later version has migrated is refused', async () => {
  await store.prisma.$executeRaw`
    INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', 'x', '9999_future', now())`;
  await store.close();
  store = { close() {} };
  await expect(openStore({ dataFolder }, log)).rejects.toThrow('9999_future');
});

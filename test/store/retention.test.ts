import { readFileSync, rmSync } from 'node:fs';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { runRetention } from '../../src/jobs/retention.ts';
import { Blobs } from '../../src/store/blobs.ts';
import { findCheck, readCheckFiles, submitCheck } from '../../src/store/checks/checks.ts';
import { createProject } from '../../src/store/projects.ts';
import { finishJob, leaseNextJob } from '../../src/store/queue/jobs.ts';
import { startRetention } from '../../src/store/retention.ts';
import { saveSnapshot, snapshotsOfCheck } from '../../src/store/snapshots.ts';
import { openStore } from '../../src/store/store.ts';
import { BLOB_COLUMNS, deleteUnusedBlobs } from '../../src/store/unused-blobs.ts';
import { holdUploads, saveUploads } from '../../src/store/uploads.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { scratchFolder } from '../support/service.ts';
import { runOneRound } from '../support/worker.ts';

const dataFolder = scratchFolder();
const log = pino({ enabled: false });
const filesWith = (text) =>
  new Map([...Array.from({ length: 200 }, (_, i) => [`${i}.yaml`, `shared ${i}`]), ['own.yaml', text]]);
let store;

beforeAll(async () => {
  store = await openStore({ dataFolder: withEmptyDatabase(dataFolder) }, log);
});

afterAll(async () => {
  await store.close();
  rmSync(dataFolder, { recursive: true });
});

async function endedCheck(projectId, text) {
  const { id } = await submitCheck(store, { projectId, trigger: 'upload', source: { head: filesWith(text) } });
  await finishJob(store, await leaseNextJob(store, { kind: 'check', projectId }), {});
  return id;
}

async function storedFiles(id) {
  const withNothingCached = { ...store, blobs: new Blobs(store.prisma, store.cipher) };
  const check = await findCheck(store, id);
  const used = await snapshotsOfCheck(withNothingCached, check);
  const snapshots = await Promise.all(used.map(({ filesBlob }) => withNothingCached.blobs.readBundle(filesBlob)));
  return { ...(await readCheckFiles(withNothingCached, check)), snapshots: snapshots.map((files) => files.get('a')) };
}

const isStored = async (projectId, text) =>
  (await store.prisma.blob.count({ where: { address: store.blobs.batch(projectId).add(text) } })) === 1;

it('retention deletes old history and its blobs, and nothing that is newer, shared or of another project', async () => {
  // Ids hold the time, and never go back.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 40 * 86_400_000 });
  const [project, other] = [
    await createProject(store, 'brief', { retentionDays: 30 }),
    await createProject(store, 'other', {}),
  ];
  const snapshot = (text, cluster = '') =>
    saveSnapshot(store, { projectId: project.id, cluster, objects: 1, takenAt: new Date() }, new Map([['a', text]]));
  await snapshot('only', 'test');
  await snapshot('replaced');
  const [old, kept] = [await endedCheck(project.id, 'old'), await endedCheck(other.id, 'old')];
  await snapshot('newest');
  await store.prisma.job.updateMany({ data: { finishedAt: new Date() } });
  vi.useRealTimers();
  const recent = await endedCheck(project.id, 'recent');

  await startRetention(store, project.id);
  await runOneRound(store);
  expect(await findCheck(store, old)).toBeUndefined();
  expect([await isStored(project.id, 'old'), await isStored(project.id, 'replaced')]).toEqual([false, false]);
  expect(await storedFiles(recent)).toMatchObject({ head: filesWith('recent'), snapshots: ['newest', 'only'] });
  expect((await storedFiles(kept)).head).toEqual(filesWith('old'));
  expect(await leaseNextJob(store, { kind: 'retention', projectId: project.id })).toBeUndefined();
});

it('a blob that is used again while unused ones are sought is kept', async () => {
  const { id: projectId } = await createProject(store, 'busy', {});
  await store.prisma.job.delete({ where: { id: await endedCheck(projectId, 'again') } });
  let again;
  const prisma = {
    $queryRaw: (...query) => store.prisma.$queryRaw(...query),
    async $transaction(deletion) {
      again = await endedCheck(projectId, 'again');
      return store.prisma.$transaction(deletion);
    },
  };
  expect(await deleteUnusedBlobs({ prisma })).toBe(0);
  expect((await storedFiles(again)).head).toEqual(filesWith('again'));
});

it('an upload outlives retention until it expires, and then leaves only what is used', async () => {
  const { id: projectId } = await createProject(store, 'uploading', {});
  const sender = { projectId, callerId: 'ci', purpose: 'files' };
  const digests = await saveUploads(store, sender, ['used', 'unused', 'asked about']);
  const expireIn = (hours, where = {}) =>
    store.prisma.upload.updateMany({ where, data: { expiresAt: new Date(Date.now() + hours * 3_600_000) } });
  const round = () => runRetention({ id: projectId, attempt: 1, pausedAttempt: 0 }, { store, log });
  await deleteUnusedBlobs(store);
  expect(await isStored(projectId, 'unused')).toBe(true);

  await endedCheck(projectId, 'used');
  await expireIn(2);
  expect((await holdUploads(store, sender, digests.slice(2))).size).toBe(1);
  await expireIn(-1, { expiresAt: { lt: new Date(Date.now() + 86_400_000) } });
  expect(await round()).toHaveProperty('pauseSeconds');
  expect([await isStored(projectId, 'used'), await isStored(projectId, 'unused')]).toEqual([true, false]);
  // That the blob of "used" is still there must not show.
  expect([...(await holdUploads(store, sender, digests)).keys()]).toEqual(digests.slice(2));

  await expireIn(-1);
  expect(await round()).toEqual({});
  expect(await isStored(projectId, 'asked about')).toBe(false);
});

it('a changed file of a large bundle adds itself, its page and the list of pages', async () => {
  const { id: projectId } = await createProject(store, 'large', {});
  await endedCheck(projectId, 'before');
  const before = await store.prisma.blob.count();
  await endedCheck(projectId, 'after');
  expect(await store.prisma.blob.count()).toBe(before + 3);
});

it('every column that holds a blob is known to retention', () => {
  const models = readFileSync('prisma/schema.prisma', 'utf8').matchAll(/^model (\w+) \{([^]*?)^\}/gm);
  const columns = [...models].map(([, model, body]) => [model, body.match(/(?<=^ +)\w+Blob\b/gm)]);
  expect(Object.fromEntries(columns.filter(([, found]) => found))).toEqual(BLOB_COLUMNS);
});

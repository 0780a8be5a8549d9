import { rmSync } from 'node:fs';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runRetention } from '../../src/jobs/retention.ts';
import { approve, openGates } from '../../src/store/approvals/approvals.ts';
import { getCheck, submitCheck } from '../../src/store/checks/checks.ts';
import { saveForgeNote } from '../../src/store/deliveries.ts';
import { Prisma } from '../../src/store/generated/client.ts';
import { deleteProject } from '../../src/store/project-deletion.ts';
import { createProject } from '../../src/store/projects.ts';
import { finishJob, leaseNextJob, wakeJob } from '../../src/store/queue/jobs.ts';
import { saveSnapshot } from '../../src/store/snapshots.ts';
import { openStore } from '../../src/store/store.ts';
import { createToken } from '../../src/store/tokens.ts';
import { saveUploads } from '../../src/store/uploads.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { scratchFolder } from '../support/service.ts';

const dataFolder = scratchFolder();
const log = pino({ enabled: false });
const files = new Map([['a.yaml', 'the same in every project']]);
let store;

beforeAll(async () => {
  store = await openStore({ dataFolder: withEmptyDatabase(dataFolder) }, log);
});

afterAll(async () => {
  await store.close();
  rmSync(dataFolder, { recursive: true });
});

const addSnapshot = (projectId, texts = files) =>
  saveSnapshot(store, { projectId, cluster: '', objects: 1, takenAt: new Date(), sender: 'ci' }, texts);

/** Its first check is in a worker's hands, and its second waits. */
async function busyProject(name) {
  const { id: projectId } = await createProject(store, name, {});
  await createToken(store, { projectId, name: 'ci', role: 'submit' });
  await addSnapshot(projectId);
  await saveUploads(store, { projectId, callerId: 'ci', purpose: 'files' }, ['uploaded']);
  await saveForgeNote(store, { projectId, subject: 'commit 1', digest: '', commentId: null });
  const submit = () => submitCheck(store, { projectId, trigger: 'upload', source: { head: files } });
  const check = await getCheck(store, (await submit()).id);
  await store.prisma.$transaction((transaction) => openGates(transaction, check, ['fingerprint']));
  await approve(store, check, { approver: 'Ada' });
  await submit();
  return { projectId, inHand: await leaseNextJob(store, { kind: 'check', projectId }) };
}

async function rowCounts() {
  const counts = {};
  for (const table of Object.keys(Prisma.ModelName))
    [counts[table]] = await store.prisma.$queryRawUnsafe(`SELECT count(*)::int FROM "${table}"`);
  return counts;
}

async function runRound(projectId, beforeItEnds) {
  await wakeJob(store.prisma, projectId);
  const lease = await leaseNextJob(store, { kind: 'retention', projectId });
  const outcome = await runRetention(lease, { store, log });
  await beforeItEnds?.();
  await finishJob(store, lease, outcome);
}

it('waits for the job in hand, and then leaves no row or blob, not even of a request that came late', async () => {
  await busyProject('other');
  const before = await rowCounts();
  const { projectId, inHand } = await busyProject('doomed');
  await deleteProject(store, projectId);

  await runRound(projectId);
  expect(await leaseNextJob(store, { kind: 'check', projectId })).toBeUndefined();
  expect(await finishJob(store, inHand, {})).toEqual([]);
  await runRound(projectId, () => addSnapshot(projectId, new Map([['late.yaml', 'late']])));
  await runRound(projectId);
  expect(await rowCounts()).toEqual(before);
});

// Writes the data set of the first stored format. Once that is released, never run this again: add another data set.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { openServices } from '../../../src/cli/serve-services.ts';
import { readSettings } from '../../../src/cli/settings.ts';
import { runCheck, runSlice } from '../../../src/jobs/check.ts';
import { finishJob, leaseNextJob } from '../../../src/store/queue/jobs.ts';
import { commit, git } from '../../fetch/repository.ts';
import { startStandIn } from '../../support/forge-stand-ins.ts';
import { xr, yaml } from '../../support/manifests.ts';
import { newProject, platform, textsOf, withoutReplica, withReplica } from '../../support/projects.ts';
import { eventually, runToEnd, scratchFolder, startServer } from '../../support/service.ts';
import { blobDigestsIn, folder, key } from './data-set.ts';

const scratch = scratchFolder();
const env = { CROSSCHECK_DATA_DIR: path.join(scratch, 'data'), CROSSCHECK_ENCRYPTION_KEY: key };
const wait = { prefer: 'wait=60' };

async function addPullRequest(service) {
  const dir = mkdtempSync(path.join(scratch, 'repository-'));
  git(dir, 'init', '--initial-branch=main');
  commit(dir, withReplica);
  git(dir, 'switch', '--create', 'change');
  const forge = await startStandIn('github', { cloneUrl: pathToFileURL(dir).href });
  const project = await newProject(service, { repository: forge.repository });
  await project.snapshot(yaml(xr({}, { name: 'live' })));
  const { headers, body } = forge.pullRequest({ commit: commit(dir, withoutReplica) });
  const { id } = await project.ended((await service.api.post(`${project.route}/webhook`, body, headers)).body.id);
  await project.approve(id, { reason: 'No longer read — 不要' });
  await eventually(async () => {
    const { items } = (await service.api.get(`/v1/checks/${id}/deliveries`)).body;
    if (items.some(({ status }) => status !== 'succeeded')) throw new Error('The forge has not been told yet.');
  });
  await forge.stop();
  const repository = { ...forge.repository, cloneUrl: 'file:///platform.git' };
  await service.api.request('PATCH', project.route, { body: { repository } });
  const parts = ['', '/tokens', '/snapshots', '/checks', '/approvals', '/timeline', '/timeline?name=shop'];
  const checkParts = ['', '/report', '/deliveries', '/cases/XApp%2Fshop'];
  return {
    project,
    routes: [...parts.map((part) => project.route + part), ...checkParts.map((part) => `/v1/checks/${id}${part}`)],
  };
}

async function addRenders({ api }) {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'login' },
    stringData: { pass: 'made-up-password' },
  };
  const base = await api.render({
    files: platform({ db: 'made-up-password' }, { 'login.yaml': secret }),
    context: { a: 1 },
  });
  const head = (await api.post('/v1/renders', { files: withoutReplica }, { ...wait, 'idempotency-key': 'once' })).body;
  const failed = await api.render('kind: [');
  const comparison = (await api.post('/v1/comparisons', { base: base.id, head: head.id })).body;
  const routesOf = ({ id }) => ['', '/input', '/trace'].map((part) => `/v1/renders/${id}${part}`);
  return [...[base, head, failed].flatMap(routesOf), `/v1/comparisons/${comparison.id}`];
}

/** Leaves a render queued, and a check with one slice done and one to do. Its files are enough to be listed in pages. */
async function addUnfinishedJobs({ route }) {
  const server = await startServer(env, ['--no-worker']);
  const notes = Object.fromEntries(Array.from({ length: 65 }, (_, i) => [`notes/${i}.md`, 'A note']));
  const xrs = Array.from({ length: 100 }, (_, i) => xr({}, { name: `xr-${i}` }));
  const files = { ...withoutReplica, ...notes, ...textsOf({ 'xrs.yaml': xrs }) };
  const check = (await server.api.post(`${route}/checks`, { files, baseFiles: files })).body.id;
  const render = (await server.api.post('/v1/renders', { files: withReplica })).body.id;
  await server.stop();
  await withServices(async (services) => {
    const run = async (line, handler) => {
      const lease = await leaseNextJob(services.store, line);
      return finishJob(services.store, lease, await handler(lease, services));
    };
    const { projectId } = await services.store.prisma.job.findUnique({ where: { id: check } });
    await run((await run({ kind: 'check', projectId }, runCheck))[0], runSlice);
  });
  return { check, render };
}

async function withServices(work) {
  const stops = [];
  const result = await work(await openServices(readSettings(env), (stop) => stops.unshift(stop)));
  for (const stop of stops) await stop();
  return result;
}

const service = await startServer(env);
const { project, routes } = await addPullRequest(service);
const reader = await project.token('read');
await service.api.request('DELETE', `${project.route}/tokens/${(await project.token('submit')).id}`);
// In a project of its own, or the rest would expire.
await service.api.request('PATCH', (await newProject(service)).route, { body: { retentionDays: 30 } });
routes.push(...(await addRenders(service)));
await service.stop();
const unfinished = await addUnfinishedJobs(project);

const idle = await startServer(env, ['--no-worker']);
const replies = {};
for (const route of routes) replies[route] = (await idle.api.get(route)).body;
await idle.stop();

const texts = await withServices(({ store }) => blobDigestsIn(store));
await runToEnd(['backup', path.join(scratch, 'backup')], env);
cpSync(path.join(scratch, 'backup/database.jsonl'), path.join(folder, 'database.jsonl'));
const expected = Object.entries({ token: reader.token, unfinished, texts, ...replies });
writeFileSync(path.join(folder, 'expected.jsonl'), expected.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
rmSync(scratch, { recursive: true });

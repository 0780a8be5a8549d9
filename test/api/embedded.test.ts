import { execSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { clientOf } from '../support/client.ts';
import { startFunctionServer } from '../support/function-server.ts';
import { crosscheck, listening, scratchFolder, startServer, textsOnDisk } from '../support/service.ts';
import { describeApi, suiteSettings } from './suites/all.ts';
import { bucket, bucketComposition, endless } from './suites/inputs.ts';

const scratch = scratchFolder();
const folder = path.join(scratch, "someone's data");
const functionsFile = path.join(scratch, 'functions.yaml');
const env = { ...suiteSettings, CROSSCHECK_DATA_DIR: folder, CROSSCHECK_FUNCTIONS: functionsFile, PORT: '0' };
const service = { logs: () => service.output(), textsInStore: (texts) => textsOnDisk(folder, texts) };

let remote;

beforeAll(async () => {
  remote = await startFunctionServer(({ desired }) => {
    const composite = {
      resource: { status: { url: 'https://from-the-remote@db' } },
      connectionDetails: { password: Buffer.from('from-the-remote') },
      ready: 0,
    };
    return { desired: { ...desired, composite }, results: [], conditions: [] };
  });
  writeFileSync(functionsFile, `functions: [{ package: function-listed, endpoint: "${remote.endpoint}" }]`);
  Object.assign(service, await startServer(env));
});

afterAll(async () => {
  await service.stop();
  remote.stop();
  rmSync(scratch, { recursive: true });
});

describeApi(service);

async function refusalOf(args, settings) {
  const started = crosscheck(args, { ...env, ...settings });
  expect(await started.exited).toBe(1);
  expect(started.output()).not.toMatch(/^\s+at /m);
  return started.output();
}

describe('a remote function', () => {
  const calling = (name, files) => ({
    files: { ...bucket().files, 'composition.yaml': bucketComposition.replace('function-auto-ready', name), ...files },
  });

  it('runs if the operator lists it, and its connection details are masked', async () => {
    const render = await service.api.render(calling('function-listed'));
    expect(render.result.composite.status.url).toBe('https://[secret]@db');
    const { steps } = (await service.api.get(`/v1/renders/${render.id}/trace`)).body;
    expect(steps[1].runner).toEqual({ kind: 'endpoint', endpoint: remote.endpoint });
    expect(steps[1].response.desired.composite.connectionDetails).toEqual({ password: '[secret]' });
  });

  it('is not called at an address that only the bundle gives', async () => {
    const calls = remote.requests.length;
    const config = `functions: [{ package: function-unlisted, endpoint: "${remote.endpoint}" }]`;
    const render = await service.api.render(calling('function-unlisted', { 'crosscheck.yaml': config }));
    expect(render).toMatchObject({ status: 'failed', error: expect.stringContaining('function-unlisted') });
    expect(remote.requests).toHaveLength(calls);
  });
});

describe('the embedded service', () => {
  it('refuses a second process on its folder, even while it is suspended', async () => {
    process.kill(service.pid, 'SIGSTOP');
    try {
      expect(await refusalOf(['serve'])).toContain(`Another Crosscheck process is using ${folder}`);
    } finally {
      process.kill(service.pid, 'SIGCONT');
    }
    expect(await refusalOf(['worker'])).toContain('needs DATABASE_URL');
  });

  it('keeps its history through kill -9, and ends the job that was running', async () => {
    const { id } = await service.api.render(bucket());
    const comparison = (await service.api.post('/v1/comparisons', { base: id, head: id })).body;
    const history = (await service.api.get('/v1/renders?limit=100')).body.items;
    const interrupted = (await service.api.post('/v1/renders', endless)).body.id;
    await service.api.reaches(interrupted, 'running');
    const accepted = (await service.api.post('/v1/renders', bucket())).body.id;
    await service.stop('SIGKILL');

    Object.assign(service, await startServer({ ...env, CROSSCHECK_RENDER_SECONDS: '3' }));
    expect(service.output()).not.toContain('Waiting up to');
    await service.api.reaches(accepted, 'succeeded');
    expect((await service.api.reaches(interrupted, 'failed')).error).toContain('time limit of 3 s');
    expect((await service.api.get(`/v1/renders?limit=100&cursor=${interrupted}`)).body.items).toEqual(history);
    expect((await service.api.get(`/v1/comparisons/${comparison.id}`)).body).toEqual(comparison);
  });

  it('finishes the job in hand when it is told to stop', async () => {
    const waiting = service.api.render(endless);
    await expect
      .poll(async () => (await service.api.get('/v1/renders?status=running')).body.items, { timeout: 30_000 })
      .toHaveLength(1);
    expect(await service.stop()).toBe(0);
    expect((await waiting).error).toContain('time limit');
  });

  it('does not start with a wrong or missing key', async () => {
    const wrong = { CROSSCHECK_ENCRYPTION_KEY: 'x'.repeat(32) };
    expect(await refusalOf(['serve'], wrong)).toContain('CROSSCHECK_ENCRYPTION_KEY is not the one');
    const keyFile = path.join(folder, 'encryption-key');
    renameSync(keyFile, `${keyFile}.moved`);
    expect(await refusalOf(['serve'])).toContain(`there is no key at ${keyFile}`);
    expect(existsSync(keyFile)).toBe(false);
    renameSync(`${keyFile}.moved`, keyFile);
  });

  it('makes an admin token, and prints a command that works but not the token', async () => {
    Object.assign(service, await listening(crosscheck(['serve'], env)));
    const tokenFile = path.join(folder, 'admin-token');
    const token = readFileSync(tokenFile, 'utf8').trim();
    expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
    expect(service.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(service.output()).not.toContain(token);

    const [, command] = /terminal:\n\n([^]*?)\n\n/.exec(service.output());
    const render = JSON.parse(execSync(command, { cwd: scratch, env: { PATH: process.env.PATH }, encoding: 'utf8' }));
    expect(render.status).toBe('succeeded');
    expect((await clientOf(service.url, token).get(`/v1/renders/${render.id}`)).body).toEqual(render);
  });
});

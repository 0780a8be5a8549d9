import { createPrivateKey } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { connectForge } from '../../src/forges/connect.ts';
import { startStandIn } from '../support/forge-stand-ins.ts';

async function setUp() {
  const host = await startStandIn('github', { asApp: true });
  onTestFinished(host.stop);
  const connect = (app) => connectForge({ ...host.repository, app: { ...host.app.settings, ...app } });
  const report = (app) => connect(app).setStatus({ commit: 'a'.repeat(40) }, { state: 'pending', description: '' });
  return { host, app: host.app, connect, report };
}

it('shares one token between calls and with git, and replaces one that is revoked', async () => {
  const { host, app, connect, report } = await setUp();
  await Promise.all([report(), report()]);
  expect([await connect().accessToken()]).toEqual(app.tokens);
  app.tokens.pop();
  await report();
  expect([host.statuses.length, app.tokens.length]).toEqual([3, 1]);
});

it('does not keep a token that is about to expire', async () => {
  const { app, connect } = await setUp();
  app.minutes = 14;
  const first = await connect().accessToken();
  await expect.poll(() => connect().accessToken()).not.toBe(first);
});

it('says that the App is not installed, and does not remember that', async () => {
  const { app, report } = await setUp();
  app.isInstalled = false;
  await expect(report()).rejects.toMatchObject({ retryable: false, message: expect.stringContaining('install it') });
  app.isInstalled = true;
  await report();
  await expect(report({ id: '1' })).rejects.toMatchObject({ status: 401 });
});

it('takes a key however its lines end, and refuses settings that cannot work', async () => {
  const { host, app, connect, report } = await setUp();
  const { privateKey } = app.settings;
  for (const end of ['\r\n', ' ', '', '\\n']) await report({ privateKey: privateKey.replaceAll('\n', end) });
  await report({ privateKey: createPrivateKey(privateKey).export({ type: 'pkcs8', format: 'pem' }) });
  for (const broken of ['app.pem', privateKey.slice(0, 900)])
    expect(() => connect({ privateKey: broken })).toThrow('.pem file');
  expect(() => connectForge({ ...host.repository, token: 'also' })).toThrow('Give one');
  expect(() => connectForge({ ...host.repository, forge: 'gitea' })).toThrow('GitHub alone');
});

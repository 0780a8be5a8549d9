import path from 'node:path';
import { hashSync } from 'bcryptjs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { databaseCrd } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { bundleOf, xr } from '../support/manifests.ts';
import { adminToken, startServer } from '../support/service.ts';
import { kclComposition, kclDatabase, packageFiles } from '../support/sources.ts';
import { login, push } from './push.ts';
import { startRegistry } from './servers.ts';

/** A registry with a KCL module and three versions of a provider, and a repository that uses them. */
async function setUp(htpasswd?) {
  const registry = await startRegistry(htpasswd);
  onTestFinished(() => registry.remove());
  const { host } = registry;
  await push(host, 'kcl/db', '1.0.0', [[{ 'kcl.mod': '[package]\nname = "db"', 'main.k': kclDatabase(7) }]]);
  for (const [tag, maximum] of [
    ['v1.2.0', 9],
    ['v1.10.0', 5],
    ['v2.0.0', 9],
  ]) {
    const definitions = packageFiles([databaseCrd({ size: { type: 'integer', maximum } })]);
    await push(host, 'acme/provider-db', tag, [
      [definitions, { 'io.crossplane.xpkg': 'base' }],
      [{ controller: 'binary' }],
    ]);
  }
  const dependsOn = [{ provider: `${host}/acme/provider-db`, version: '>=v1.0.0, <v2' }];
  const files = {
    'xr.yaml': xr(),
    'c.yaml': kclComposition(`oci://${host}/kcl/db:1.0.0`),
    'crossplane.yaml': {
      apiVersion: 'meta.pkg.crossplane.io/v1',
      kind: 'Configuration',
      metadata: { name: 'shop' },
      spec: { dependsOn },
    },
  };
  const [space, home] = [workspace(files), workspace()];
  const check = async (...flags) => {
    const env = { CROSSCHECK_CACHE_DIR: path.join(home.dir, 'cache'), DOCKER_CONFIG: home.dir };
    const { stdout, stderr } = await space.run(['check', '--format', 'json', ...flags], env);
    const [{ status, diagnostics }] = JSON.parse(stdout).cases;
    return { status, message: diagnostics[0]?.message, stderr };
  };
  return { registry, files, home, check };
}

const refusedByProvider = { status: 'failed', message: expect.stringContaining('less than or equal to 5') };

describe('a real registry', () => {
  it('gives a KCL module and the newest provider that fits, which the cache then has', async () => {
    const { registry, check } = await setUp();
    expect(await check('--offline')).toMatchObject({ status: 'unchecked', stderr: '' });
    expect(await check()).toMatchObject({
      ...refusedByProvider,
      stderr: expect.stringContaining('Downloading oci://'),
    });
    await registry.stop();
    expect(await check('--offline')).toMatchObject(refusedByProvider);
    expect(await check()).toMatchObject({ ...refusedByProvider, stderr: '' });
  });

  it('with a password gives them after docker login', async () => {
    const { registry, home, check } = await setUp(`me:${hashSync('hunter2', 4)}\n`);
    expect(await check()).toMatchObject({ status: 'unchecked', message: expect.stringContaining('docker login') });
    home.write({ 'config.json': JSON.stringify({ auths: { [registry.host]: { auth: login } } }) });
    expect(await check()).toMatchObject(refusedByProvider);
  });

  it('is used by the service only if its operator lists it', async () => {
    const { registry, files, home } = await setUp();
    const renderWith = async (env) => {
      const server = await startServer({ CROSSCHECK_DATA_DIR: path.join(home.dir, 'data'), ...env });
      const headers = { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json', prefer: 'wait=60' };
      const body = JSON.stringify({ files: Object.fromEntries(bundleOf(files)) });
      return fetch(`${server.url}/v1/renders`, { method: 'POST', headers, body })
        .then((response) => response.json())
        .finally(() => server.stop());
    };
    expect((await renderWith({ CROSSCHECK_REGISTRIES: registry.host })).result.resources.db.spec.forProvider.size).toBe(
      7,
    );
    expect((await renderWith({})).error).toContain('CROSSCHECK_REGISTRIES');
  });
});

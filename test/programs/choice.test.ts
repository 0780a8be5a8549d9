import { describe, expect, it } from 'vitest';
import { actionsOf, checkEdit, checkFiles, reasonsOf } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { composition, functionManifest, xr, xrd } from '../support/manifests.ts';
import { project } from '../support/project.ts';

const { 'functions/db/kcl.mod': _, 'functions/db/main.k': __, ...bare } = project();
const inNode = {
  ...bare,
  'functions/db/package.json': JSON.stringify({ dependencies: { keys: 'file:../../keys' } }),
  'keys/key.txt': 'db',
};
const fromImage = (reference, more = {}) => ({
  'xr.yaml': xr(),
  'c.yaml': composition([{ step: 'db', functionRef: { name: 'db' } }]),
  'fn.yaml': functionManifest('db', reference),
  ...more,
});

/** Composes one resource, under the key in the function's library or else under its image's tag. */
function running(settings = { runFunctions: true }) {
  const started = new Set<string>();
  const remote = (_, { code }) => {
    started.add(code.image ?? code.folder);
    const key = code.image?.split(':')[1] ?? code.files.get('keys/key.txt');
    return { desired: { resources: { [key]: { resource: { apiVersion: 'db.example.org/v1', kind: 'Database' } } } } };
  };
  return { settings, remote, started };
}

describe('real functions', () => {
  it.each([
    ['source', inNode],
    ['an image', fromImage('example.org/acme/db:a')],
  ])('are not run from %s without the flag, which the case names', async (_, files) => {
    const options = running({});
    const { only } = await checkFiles({ ...files, 'crosscheck.yaml': { verify: true } }, undefined, options);
    expect(only.status).toBe('unchecked');
    expect(only.diagnostics[0].message).toContain('--run-functions');
    expect(options.started.size).toBe(0);
  });

  it('have what they use from other folders as an input', async () => {
    const report = await checkEdit(inNode, { 'keys/key.txt': 'main' }, running());
    expect(actionsOf(report.only).sort()).toEqual(['create main', 'delete db!']);
    expect(reasonsOf(report)).not.toContain('unread');
  });

  it('get a stand-in with what its schema requires', async () => {
    const peer = xrd({ kind: 'XPeer', spec: { required: ['url'], properties: { url: { type: 'string' } } } });
    const remote = ({ requiredResources }) => ({
      requirements: { resources: { peer: { apiVersion: 'example.org/v1', kind: 'XPeer', matchName: 'p' } } },
      ...(requiredResources?.peer.items?.some(({ resource }) => !resource.spec?.url) && {
        crash: { message: 'failed' },
      }),
    });
    const { only } = await checkFiles({ ...inNode, 'peer.yaml': peer }, undefined, { ...running(), remote });
    expect([only.status, only.assume.join()]).toEqual(['added', expect.stringContaining('url')]);
  });

  it('are run for the base too when only their command changes', async () => {
    const commanded = (word) => ({ 'crosscheck.yaml': { functions: [{ package: 'shop_db', command: [word] }] } });
    const commands = new Set();
    const remote = (_, { code }) => commands.add(code.command[0]) && {};
    await checkEdit({ ...inNode, ...commanded('old') }, commanded('new'), { ...running(), remote });
    expect(commands).toEqual(new Set(['new', 'old']));
  });

  it('take the place of a built-in only for a bump or for --verify', async () => {
    const [was, now] = ['a', 'b'].map((tag) => `example.org/acme/function-auto-ready:${tag}`);
    const startedFor = async (edits, settings) => {
      const options = running({ runFunctions: true, ...settings });
      await checkEdit(fromImage(was), edits, options);
      return [...options.started].sort();
    };
    expect(await startedFor({ 'xr.yaml': xr({ size: 2 }) })).toEqual([]);
    expect(await startedFor(fromImage(now))).toEqual([was, now]);
    expect(await startedFor({}, { verify: true })).toEqual([was]);
  });

  it('are not run without what a cluster would mount', async () => {
    const containers = [{ name: 'package-runtime', volumeMounts: [{ name: 'code', mountPath: '/code' }] }];
    const config = {
      apiVersion: 'pkg.crossplane.io/v1beta1',
      kind: 'DeploymentRuntimeConfig',
      metadata: { name: 'default' },
      spec: { deploymentTemplate: { spec: { template: { spec: { containers } } } } },
    };
    const { only } = await checkFiles(
      fromImage('example.org/acme/db:a', { 'config.yaml': config }),
      undefined,
      running(),
    );
    expect(only).toMatchObject({ status: 'unchecked', diagnostics: [{ message: expect.stringContaining('volumes') }] });
  });

  it('are refused where there is no isolator', async () => {
    const space = workspace(fromImage('example.org/acme/db:a'));
    const args = ['render', 'xr.yaml', 'c.yaml', 'fn.yaml', '--run-functions', '--offline'];
    const { code, stderr } = await space.run(args, { PATH: workspace().dir });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('Install bubblewrap') });
  });
});

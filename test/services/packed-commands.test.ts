import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { to } from '@crossplane-org/function-sdk-typescript';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { startFunctionServer } from '../support/function-server.ts';
import { composition, managed, xr } from '../support/manifests.ts';
import { withoutReplica, withReplica } from '../support/projects.ts';
import { remoteStep } from '../support/render.ts';
import { adminToken } from '../support/service.ts';
import { projectWith, typescript } from './functions.ts';
import { packedCommands, runProgram } from './packed.ts';

const nodes = [process.execPath, ...(process.env.CROSSCHECK_TEST_NODES?.split(path.delimiter) ?? [])];
const packed = packedCommands();
const home = path.join(packed.scratch, 'home');
const installed = path.join(home, 'node_modules/crosscheck');
const bin = path.join(home, 'node_modules/.bin/crosscheck');
const run = ({ dir }, args, env) => runProgram([bin, ...args.split(' ')], dir, env);
const says = (code, text) => ({ code, stdout: expect.stringContaining(text) });

beforeAll(async () => {
  mkdirSync(home);
  writeFileSync(path.join(home, 'package.json'), '{}');
  const { code, stderr } = await runProgram(['npm', 'install', packed.tarball], home, packed.offline);
  if (code !== 0) throw new Error(stderr);
});

it('installs at most 25 MB, with the licences of its libraries', () => {
  const blocks = readdirSync(home, { recursive: true }).map((file) => statSync(path.join(home, file)).blocks);
  expect(blocks.reduce((sum, count) => sum + count * 512, 0)).toBeLessThan(25e6);
  const licences = readFileSync(path.join(installed, 'licenses.md'), 'utf8');
  for (const name of ['commander', 'yaml', 're2js', 'moment', '@grpc/grpc-js'])
    expect(licences).toContain(`## ${name} `);
  expect(licences).not.toMatch(/^## (fastify|@prisma|bullmq)/m);
});

it('has every library that is required by its name', () => {
  const [own, whole] = [path.join(installed, 'dist/command/any.js'), path.resolve('any.js')].map(createRequire);
  const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const calls = /(?<=(?:lazyLibrary<.*>|createRequire\(import.meta.url\))\(\s*')[^#']+/g;
  const names = new Set(sources.flatMap((file) => readFileSync(path.join('src', file), 'utf8').match(calls) ?? []));
  expect(names).toContain('smol-toml');
  for (const name of names) expect(Object.keys(own(name))).toEqual(expect.arrayContaining(Object.keys(whole(name))));
});

it.each(nodes)('renders as the whole package does, with libraries that load late, on %s', async (node) => {
  const template = managed('db', {
    pattern: '{{ regexReplaceAll `(?i)A+` `banana` `o` }}',
    time: '{{ dateInZone `15:04` 0 `Asia/Kathmandu` }}',
    hash: '{{ bcrypt `a` | len }}',
    keys: '{{ genPrivateKey `ecdsa` | sha256sum }}',
  });
  const source = `import crypto
import template
items = [{apiVersion = "v1", kind = "ConfigMap", metadata.name = "c", data = {
  a = crypto.blake3("a")
  b = template.execute("{{x}}", {x = 1})
}}]`;
  const kcl = { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source } };
  const { pipeline } = composing(template).spec;
  const space = workspace({
    'xr.yaml': xr(),
    'c.yaml': composition([{ step: 'kcl', functionRef: { name: 'function-kcl' }, input: kcl }, ...pipeline]),
  });
  const args = ['render', 'xr.yaml', 'c.yaml'];
  const [own, whole] = await Promise.all([runProgram([node, bin, ...args], space.dir), space.run(args)]);
  expect(own).toMatchObject(says(0, 'pattern: bonono'));
  expect(own).toEqual(whole);
});

it("checks, explains and measures coverage as the whole package does, with the providers' tables", async () => {
  const space = workspace();
  cpSync('examples/platform', path.join(space.dir, 'examples/platform'), { recursive: true });
  cpSync('examples/bucket', path.join(space.dir, 'bucket'), { recursive: true });
  space.commit();
  space.git('apply', path.resolve('examples/platform.patch'));
  for (const [args, expected] of [
    ['check examples/platform --base HEAD --format json', says(1, 'loses Instance')],
    ['coverage bucket', says(0, 'examples reach')],
    ['explain bucket/xr.yaml bucket/composition.yaml', says(0, 'composition.yaml')],
  ]) {
    const [own, whole] = await Promise.all([run(space, args), space.run(args.split(' '))]);
    expect(own).toEqual(whole);
    expect(own).toMatchObject(expected);
  }

  const instance = (engine) =>
    composing(managed('db', { engine }, { apiVersion: 'rds.aws.upbound.io/v1beta1', kind: 'Instance' }));
  const replaced = workspace({ 'xr.yaml': xr(), 'c.yaml': instance('postgres') });
  replaced.commit();
  replaced.write({ 'c.yaml': instance('mysql') });
  expect(await run(replaced, 'check --base HEAD')).toMatchObject(says(3, 'replace'));
});

it('makes a project and a token, sends a snapshot, and checks with it here and in the service', async () => {
  const space = workspace({ ...withReplica, 'export.txt': xr({}, { name: 'live' }) });
  space.commit();
  space.write(withoutReplica);
  const remote = (args, token) => run(space, `${args} --server ${packed.service.url}`, { CROSSCHECK_TOKEN: token });
  expect((await remote('project create packed', adminToken)).code).toBe(0);
  const token = (await remote('token create ci --role submit --project packed', adminToken)).stdout.trim();
  expect(await remote('snapshot export.txt --project packed', adminToken)).toMatchObject(says(0, 'Stored'));
  expect(await remote('check --base HEAD', token)).toMatchObject(says(3, '2 XRs lose'));
  expect(await run(space, 'check --base HEAD --snapshot export.txt')).toMatchObject(says(3, '2 XRs lose'));
});

it('calls a function over gRPC', async () => {
  const server = await startFunctionServer((request) => to(request));
  onTestFinished(server.stop);
  const space = workspace({
    'xr.yaml': xr(),
    'c.yaml': composition([remoteStep()]),
    'crosscheck.yaml': { functions: [{ package: 'remote', endpoint: server.endpoint }] },
  });
  expect(await run(space, 'check')).toMatchObject(says(0, '1 XR renders'));
  expect(server.requests).not.toEqual([]);
});

it('builds, starts and traces a real function', async () => {
  const code = (note) =>
    typescript(
      'db',
      '1',
      `if (Object.keys(request.observed?.resources ?? {}).length > 40) {\nvalues.note = "${note}";\n}`,
    );
  const space = workspace(projectWith(code('never')));
  space.commit();
  space.write(projectWith(code('seldom')));
  const env = { CROSSCHECK_CACHE_DIR: path.join(packed.scratch, 'cache') };
  expect(await run(space, 'check --base HEAD --run-functions', env)).toMatchObject(says(3, 'main.ts:7'));
}, 600_000);

it.each(['serve', 'worker', 'backup x', 'rotate-key'])('says what to install for %s', async (args) => {
  const stderr = expect.stringMatching(/^crosscheck: .*without the service.*npm pack.*\n$/);
  expect(await run({ dir: home }, args)).toEqual({ code: 2, stdout: '', stderr });
});

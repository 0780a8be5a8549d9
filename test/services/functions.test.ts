import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { actionsOf } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { autoReady, composition, functionManifest, xr } from '../support/manifests.ts';
import { providerCrd, sizeXrd } from '../support/project.ts';
import { newProject, textsOf } from '../support/projects.ts';
import { eventually, killCommands, scratchFolder, startProcess, startServer } from '../support/service.ts';
import { go, inFolder, projectWith, python, typescript, upPython, upPythonTest } from './functions.ts';
import { push } from './push.ts';
import { startRegistry } from './servers.ts';

const cache = scratchFolder();
afterAll(() => rmSync(cache, { recursive: true, force: true }));

/** `edits` make a change, which is checked against the files. */
async function check(files, edits?, { flags = ['--run-functions'], env = {} } = {}) {
  const space = workspace(files);
  space.commit();
  space.write(edits ?? {});
  const args = ['check', '--format', 'json', ...(edits ? ['--base', 'HEAD'] : []), ...flags];
  const { stdout, stderr, code } = await space.run(args, { CROSSCHECK_CACHE_DIR: cache, ...env });
  const report = JSON.parse(stdout || '{"cases":[]}');
  const [only] = report.cases;
  return { ...report, only, fault: only?.diagnostics[0], stderr, code };
}

const edit = (code) => inFolder('functions/db', code);
const RENAMED = ['delete db!', 'create main'];

/** The ids of the processes whose command lines hold a text. */
const processesWith = (text) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });

describe('a function in Python', () => {
  it('runs each side from its own files, and a second check starts nothing', async () => {
    const files = projectWith(python());
    const first = await check(files, edit(python('main')));
    expect(actionsOf(first.only).sort()).toEqual(RENAMED.toSorted());
    expect(first.groups.map(({ reason }) => reason)).not.toContain('unread');

    const sources = path.join(cache, 'functions-v1/sources');
    rmSync(sources, { recursive: true });
    const second = await check(files, edit(python('main')), { flags: ['--run-functions', '--offline'] });
    expect(second.cases).toEqual(first.cases);
    expect(existsSync(sources)).toBe(false);
  });

  it('fails a case at the line of an exception', async () => {
    const { only, fault } = await check(projectWith(python('db', 'values["tier"]')));
    expect(only.status).toBe('failed');
    expect(fault).toMatchObject({
      file: 'functions/db/function/fn.py',
      line: 6,
      message: expect.stringContaining("KeyError: 'tier'"),
    });
  });

  it('is given generated XRs, which find what no example reaches', async () => {
    const files = { ...projectWith(python()), 'apis/xrd.yaml': sizeXrd({ type: 'integer', enum: [1, 2], default: 1 }) };
    const { cases } = await check(files, edit(python('db', 'assert values["size"] == 1')));
    expect(cases.filter(({ generated }) => generated).map(({ status }) => status)).toEqual(['failed']);
  });

  it('can be started by a command, from any folder', async () => {
    const { only } = await check({
      ...inFolder('code/db', python()),
      'crosscheck.yaml': {
        functions: [{ package: 'db', path: 'code/db', command: ['python', '-m', 'function.main'] }],
      },
      'c.yaml': composition([{ step: 'db', functionRef: { name: 'db' } }, autoReady]),
      'xr.yaml': xr({ size: 1 }),
    });
    expect(actionsOf(only)).toEqual(['create db']);
  });

  it('is started again after a crash, which fails only its own case', async () => {
    const xrs = [1, 2, 3].map((size) => [`examples/${size}.yaml`, xr({ size }, { name: `app-${size}` })]);
    const code = python('db', 'if values["size"] == 2: import os; os._exit(7)');
    const { cases } = await check({ ...projectWith(code), ...Object.fromEntries(xrs) });
    const failed = cases.filter(({ status }) => status === 'failed' || status === 'unchecked');
    expect(failed).toMatchObject([{ id: 'XApp/app-2', diagnostics: [{ message: expect.stringContaining('code 7') }] }]);
  });

  it('is unchecked, with the cause, when a dependency cannot be installed', async () => {
    const code = { ...python(), 'pyproject.toml': '[project]\ndependencies = ["click==0.0.0"]' };
    const { only, fault } = await check(projectWith(code));
    expect(only.status).toBe('unchecked');
    expect(fault.message).toMatch(/cannot have its dependencies installed: .*click==0.0.0/);
  });

  it('gets models from the real generator, in `up` too, where its tests are run', async () => {
    const files = {
      ...projectWith(upPython(), 'upbound.yaml'),
      'crd.yaml': providerCrd(),
      'tests/sized/main.py': upPythonTest(1),
    };
    const sound = await check(files);
    expect(sound).toMatchObject({ verdict: 'passed', summary: expect.stringContaining('Composition tests: 1 passed') });
    const broken = await check(files, edit(upPython('11')));
    expect(broken.fault).toMatchObject({
      file: 'functions/db/main.py',
      line: 7,
      message: expect.stringContaining('less than or equal to 10'),
    });
    expect(await check(files, { 'tests/sized/main.py': upPythonTest(2) })).toMatchObject({ verdict: 'failed' });
  });

  it('gets a new model in place of a committed one that its XRD has left behind', async () => {
    const stale =
      'import pydantic\nclass Spec(pydantic.BaseModel): pass\nclass XApp(pydantic.BaseModel):\n  spec: Spec';
    const code = { ...upPython(), 'model/org/example/xapp/v1.py': stale };
    expect(actionsOf((await check(projectWith(code, 'upbound.yaml'))).only)).toEqual(['create db']);
  });

  it('gets an open model where there is no CRD, whose defaults it cannot read', async () => {
    const open = await check(projectWith(upPython(), 'upbound.yaml'));
    expect(actionsOf(open.only)).toEqual(['create db']);
    const reading = await check(projectWith(upPython('db.ForProvider().tier'), 'upbound.yaml'));
    expect(reading.only.status).toBe('unchecked');
  });
});

describe('isolation', () => {
  it("leaves a function no network, none of the user's variables or files, and nowhere to write but /tmp", async () => {
    const listener = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    onTestFinished(() => listener.close());
    await once(listener, 'listening');
    const home = workspace({ 'note.txt': 'private' });
    const probes = `import os, socket
values["variable"] = "OUR_TOKEN" in os.environ
values["file"] = os.path.exists("${home.dir}/note.txt")
values["linked"] = any(os.path.exists(f"/src/functions/db/{name}") for name in ["linked.txt", "key.pem"])
values["network"] = socket.socket().connect_ex(("127.0.0.1", ${listener.address().port})) == 0
values["writable"] = " ".join(p for p in ["/", "/src", "/packages", "/usr/lib", "/dev", "/tmp"] if os.access(p, os.W_OK))`;
    const space = workspace({ ...projectWith(python('db', probes)), 'examples/xr.yaml': xr({ size: 1 }) });
    space.write({ 'functions/db/key.pem': 'private' });
    symlinkSync(path.join(home.dir, 'note.txt'), path.join(space.dir, 'functions/db/linked.txt'));
    const args = ['render', 'examples/xr.yaml', 'apis/c.yaml', '--run-functions'];
    const { stdout } = await space.run(args, { CROSSCHECK_CACHE_DIR: cache, OUR_TOKEN: 'secret' });
    for (const line of ['variable: false', 'file: false', 'linked: false', 'network: false', 'writable: /tmp\n'])
      expect(stdout).toContain(line);
  });

  it.each([
    ['time', 'import time; time.sleep(30)', 'did not answer within 3 s'],
    ['memory', 'import time; held = b"x" * 400_000_000; time.sleep(30)', 'memory limit of 300 MB'],
  ])('stops a function at the limit on %s', async (limit, body, message) => {
    const env = limit === 'time' ? { CROSSCHECK_RENDER_SECONDS: '3' } : { CROSSCHECK_RENDER_MEGABYTES: '300' };
    const space = workspace({ ...projectWith(python('db', body)), 'examples/xr.yaml': xr({ size: 1 }) });
    const args = ['render', 'examples/xr.yaml', 'apis/c.yaml', '--run-functions'];
    expect((await space.run(args, { CROSSCHECK_CACHE_DIR: cache, ...env })).stderr).toContain(message);
  });

  it('leaves no process after kill -9', async () => {
    const mark = `60.${process.pid}`;
    const body = `import subprocess; subprocess.run(["sleep", "${mark}"], start_new_session=True)`;
    const { dir } = workspace(projectWith(python('db', body)));
    const command = [process.execPath, path.resolve('dist/crosscheck.js'), 'check', dir, '--run-functions'];
    const started = startProcess(command, { ...process.env, CROSSCHECK_CACHE_DIR: cache, TMPDIR: workspace().dir });
    onTestFinished(() => started.stop('SIGKILL'));
    await eventually(() => expect(processesWith(mark)).toHaveLength(1));
    expect(processesWith(cache)).not.toEqual([]);
    await started.stop('SIGKILL');
    await eventually(() => expect([...processesWith(mark), ...processesWith(cache)]).toEqual([]), 10);
  });

  it('runs no script of a package while the network is open', async () => {
    const listener = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    onTestFinished(() => listener.close());
    await once(listener, 'listening');
    let connections = 0;
    listener.on('connection', () => connections++);
    const call = `node -e "net.connect(${listener.address().port}, '127.0.0.1').on('error', () => {})"`;
    const scripts = { preinstall: call, postinstall: call, prepare: call, build: call };
    const { fault } = await check({
      ...projectWith({
        'package.json': JSON.stringify({ main: 'main.js', scripts, dependencies: { lib: 'file:../../lib' } }),
        'main.js': '\nthrow new Error(require("lib"));',
      }),
      'lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', scripts }),
      'lib/index.js': 'module.exports = "it started";',
    });
    expect(fault).toMatchObject({
      file: 'functions/db/main.js',
      line: 2,
      message: expect.stringContaining('it started'),
    });
    expect(connections).toBe(0);
  });
});

describe('a function in TypeScript', () => {
  it('is installed, built and run on each side', async () => {
    const { only } = await check(projectWith(typescript()), edit(typescript('main')));
    expect(actionsOf(only).sort()).toEqual(RENAMED.toSorted());
  });

  it('is unchecked if it needs a package from git, whose scripts npm would run', async () => {
    const packages = { 'node_modules/lib': { resolved: `git+https://127.0.0.1/lib.git#${'0'.repeat(40)}` } };
    const { only, fault } = await check(
      projectWith({ 'package.json': '{}', 'package-lock.json': JSON.stringify({ packages }) }),
    );
    expect([only.status, fault.message]).toEqual(['unchecked', expect.stringContaining('comes from git')]);
  });

  it('fails a case where it does not compile', async () => {
    const { fault } = await check(projectWith(typescript('db', '"large"')));
    expect(fault).toMatchObject({ code: 'function-crashed', file: 'functions/db/src/main.ts', line: 3 });
  });
});

describe('a function in Go', { timeout: 600_000 }, () => {
  it('is built and run on each side', async () => {
    const { only } = await check(projectWith(go()), edit(go('main')));
    expect(actionsOf(only).sort()).toEqual(RENAMED.toSorted());
  });

  it.each([
    ['panics', 'panic("no size")', 'crashed: panic: no size'],
    ['does not compile', 'unknown()', 'does not compile: undefined: unknown'],
  ])('fails a case where it %s', async (_, statement, message) => {
    const { fault } = await check(projectWith(go('db', statement)));
    expect(fault).toMatchObject({ file: 'functions/db/fn.go', line: 4, message: expect.stringContaining(message) });
  });

  it('is pulled as an image, in both versions of a bump, and for --verify', async () => {
    const registry = await startRegistry();
    onTestFinished(() => registry.remove());
    const publish = async (name, tag, key) => {
      const { dir } = workspace(go(key));
      const env = { ...process.env, CGO_ENABLED: '0', GOCACHE: path.join(cache, 'functions-v1/go/builds') };
      execFileSync('go', ['build', '-o', 'function', '.'], { cwd: dir, env });
      const layers = [
        [{ bin: { linkpath: '/usr/bin' }, 'usr/bin/function': 'replaced by the next layer' }],
        [{ 'bin/function': readFileSync(path.join(dir, 'function')) }],
      ];
      await push(registry.host, `acme/${name}`, tag, layers, { config: { Entrypoint: ['/bin/function'] } });
      return { 'fn.yaml': functionManifest('db', `${registry.host}/acme/${name}:${tag}`) };
    };
    const common = { 'xr.yaml': xr(), 'c.yaml': composition([{ step: 'db', functionRef: { name: 'db' } }]) };
    // Though a built-in has this name, only the real ones tell what the bump does.
    const [was, now] = [
      await publish('function-auto-ready', 'v9.0.0', 'db'),
      await publish('function-auto-ready', 'v9.1.0', 'main'),
    ];
    expect(actionsOf((await check({ ...common, ...was }, now)).only).sort()).toEqual(RENAMED.toSorted());
    expect(actionsOf((await check({ ...common, ...was })).only)).toEqual([]);
    const verified = await check({ ...common, ...was }, undefined, { flags: ['--run-functions', '--verify'] });
    expect(verified.only.diagnostics.map(({ code }) => code)).toContain('builtin-differs');
  });
});

describe('the service', () => {
  it('runs functions only for the projects that its operator names, and never for a fork', async () => {
    const data = workspace();
    onTestFinished(killCommands);
    const server = await startServer({
      ...process.env,
      CROSSCHECK_DATA_DIR: data.dir,
      CROSSCHECK_CACHE_DIR: cache,
      CROSSCHECK_RUN_FUNCTIONS: 'payments, shop',
    });
    const upload = { baseFiles: textsOf(projectWith(python())), files: textsOf(projectWith(python('main'))) };
    const summaryOf = async (project, more?) =>
      (await server.api.post(`/v1/projects/${project}/checks`, { ...upload, ...more }, { prefer: 'wait=60' })).body
        .summary;
    await server.api.post('/v1/projects', { name: 'shop' });
    expect(await summaryOf('shop')).toContain('Database "db"');
    expect(await summaryOf('shop', { fromFork: true })).toContain('could not be checked');
    expect(await summaryOf((await newProject(server)).name)).toContain('could not be checked');
  });
});

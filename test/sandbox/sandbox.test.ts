import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { inspect } from 'node:util';
import { build } from 'esbuild';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { onlyMappedEndpoints } from '../../src/sandbox/endpoints.ts';
import { TaskError } from '../../src/sandbox/errors.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';
import { startProcess } from '../support/service.ts';

const outdir = path.resolve('.cache/sandbox-test');
const entry = path.join(outdir, 'tasks.js');
const options = { entry, size: 1, seconds: 60, megabytes: 64 };
let sandbox;

beforeAll(async () => {
  const entryPoints = { tasks: 'test/sandbox/test-tasks.ts', sandbox: 'src/sandbox/sandbox.ts' };
  await build({ entryPoints, outdir, bundle: true, platform: 'node', format: 'esm' });
});

afterEach(() => sandbox?.close());

/** An orphan stays a zombie where the first process does not reap it, as in many containers. */
function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch (error) {
    if (error.status !== 1) throw error;
    return false;
  }
}

describe('the sandbox', () => {
  it('runs tasks in turn in a few processes with no environment', async () => {
    sandbox = new Sandbox({ ...options, size: 2 });
    const inputs = [1, 2, 3, 4, 5].map((number) => new Map([['__proto__', number]]));
    const outputs = await Promise.all(inputs.map((input) => sandbox.run('echo', input)));
    expect(outputs.map(({ input }) => input)).toEqual(inputs);
    expect(new Set(outputs.map(({ pid }) => pid)).size).toBe(2);
    // macOS gives every process a variable of its own.
    expect(Object.keys(outputs[0].env).filter((name) => !name.startsWith('__CF'))).toEqual([]);
  });

  it("lends a process to a project while another's tasks hold them all, but not to that one", async () => {
    sandbox = new Sandbox(options);
    const started = [];
    const hog = Promise.allSettled(
      ['first', 'second'].map((name) => sandbox.for('hog').run('spin', null, () => started.push(name))),
    );
    await expect.poll(() => started, { timeout: 30_000 }).toEqual(['first']);
    for (const input of [1, 2]) expect((await sandbox.for('other').run('echo', input)).input).toBe(input);
    await sandbox.close();
    await hog;
    expect(started).toEqual(['first']);
  });

  it('stops a task at the time limit, which progress starts anew', async () => {
    sandbox = new Sandbox({ ...options, seconds: 3 });
    const progress = [];
    const [spun, slow] = await Promise.allSettled([
      sandbox.run('spin'),
      sandbox.run('slowParts', 7, (part) => progress.push(part)),
    ]);
    expect(spun.reason).toMatchObject({ code: 'time-limit' });
    expect([slow.status, progress]).toEqual(['fulfilled', [1, 2, 3, 4, 5, 6, 7]]);
  });

  it.each(['fillHeap', 'fillBuffers'])('stops %s at the memory limit, and goes on', async (task) => {
    sandbox = new Sandbox(options);
    await expect(sandbox.run(task)).rejects.toMatchObject({ code: 'memory-limit' });
    expect((await sandbox.run('echo', 1)).input).toBe(1);
  });

  it('says where a task threw, but not its message', async () => {
    sandbox = new Sandbox(options);
    const error = await sandbox.run('fail', 'hunter2').catch((thrown) => thrown);
    expect(error.code).toBe('internal-error');
    expect(error.cause.stack).toMatch(/^RangeError\n.*tasks\.js/);
    expect(inspect(error)).not.toContain('hunter2');
  });

  it('does not blame a task whose process was killed', async () => {
    sandbox = new Sandbox(options);
    const error = await sandbox.run('spin', null, (pid) => process.kill(pid, 'SIGKILL')).catch((thrown) => thrown);
    expect(error.message).toContain('SIGKILL');
    expect(error).not.toBeInstanceOf(TaskError);
  });

  it("calls only the operator's endpoints", async () => {
    const settings = { ...defaultFunctionSettings, mappings: [{ package: 'function-x', endpoint: 'listed' }] };
    const callEndpoint = onlyMappedEndpoints(settings, async (endpoint, { input }) => ({
      output: { endpoint, ...input },
    }));
    sandbox = new Sandbox({ ...options, callEndpoint });
    expect(await sandbox.run('call', 'listed')).toEqual({ output: { endpoint: 'listed', size: 1 } });
    expect(await sandbox.run('call', 'unlisted')).toContain('not among the endpoints');
  });

  it('leaves no spinning child when the parent is killed', async () => {
    const script = `const { Sandbox } = await import(${JSON.stringify(path.join(outdir, 'sandbox.js'))});
      await new Sandbox(${JSON.stringify(options)}).run('spin', null, (pid) => console.log(String(pid)));`;
    const parent = startProcess([process.execPath, '--input-type=module', '-e', script]);
    const [, pid] = await parent.printed(/^(\d+)\n/);
    expect(isRunning(pid)).toBe(true);
    await parent.stop('SIGKILL');
    await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
  });
});

it('does not count the wait for a download against the time limit', async () => {
  const download = ({ source }) => new Promise((resolve) => setTimeout(resolve, 3500, new Map([['main.k', source]])));
  sandbox = new Sandbox({ ...options, seconds: 3, download });
  expect(await sandbox.run('download', 'a')).toEqual(new Map([['main.k', 'a']]));
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { clientOf } from './client.ts';
import { withEmptyDatabase } from './empty-database.ts';

export const adminToken = 'the-admin-token-of-the-tests';

export const scratchFolder = () => mkdtempSync(path.join(tmpdir(), 'crosscheck-test-'));

/** Retries until a check no longer throws. Unlike `vi.waitFor`, it also works in the benchmarks. */
export async function eventually(check, seconds = 90) {
  for (const deadline = Date.now() + seconds * 1000; ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Starts a program with only the given variables, and keeps all that it prints. */
export function startProcess([command, ...args], env = {}, options = {}) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env }, ...options });
  const exited = once(child, 'close').then(([code]) => code);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  return {
    pid: child.pid,
    exited,
    output: () => output,
    async printed(pattern) {
      await eventually(() => {
        if (child.exitCode === null && !pattern.test(output)) throw new Error(`${pattern} is not in:\n${output}`);
      });
      if (!pattern.test(output)) throw new Error(`${command} ended early:\n${output}`);
      return pattern.exec(output);
    },
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

const commands = [];

export function crosscheck(args, env) {
  commands.push(startProcess([process.execPath, 'dist/crosscheck.js', ...args], env));
  return commands.at(-1);
}

/** Kills every command that this test file has started, even one that is not ready yet. */
export const killCommands = () => Promise.all(commands.splice(0).map((started) => started.stop('SIGKILL')));

export async function listening(started, token) {
  const [, url] = await started.printed(/listening on (\S+),[^]*Prefer/);
  return { ...started, url, api: clientOf(url, token) };
}

export function startServer(env, args = []) {
  return listening(
    crosscheck(['serve', ...args], { PORT: '0', CROSSCHECK_ADMIN_TOKEN: adminToken, ...env }),
    adminToken,
  );
}

export async function startWorker(env) {
  const worker = crosscheck(['worker'], env);
  await worker.printed(/Worker started/);
  return worker;
}

/** Which of the texts are in any file under a folder. */
export function textsOnDisk(folder, texts) {
  const found = new Set();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const bytes = readFileSync(path.join(entry.parentPath, entry.name));
    for (const text of texts) if (bytes.includes(text)) found.add(text);
  }
  return [...found];
}

/** A data folder that lasts for one test, and the servers on it. With `isNew`, the first command has to make it. */
export function embeddedService(settings = {}, { isNew = 'DATABASE_URL' in settings } = {}) {
  const scratch = scratchFolder();
  const env = { CROSSCHECK_DATA_DIR: path.join(scratch, 'data'), ...settings };
  if (!isNew) withEmptyDatabase(env.CROSSCHECK_DATA_DIR);
  onTestFinished(async () => {
    await killCommands();
    rmSync(scratch, { recursive: true });
  });
  const start = (more = {}, args = []) => startServer({ ...env, ...more }, args);
  return { scratch, env, start };
}

export async function runToEnd(args, env) {
  const started = crosscheck(args, env);
  return { code: await started.exited, output: started.output() };
}

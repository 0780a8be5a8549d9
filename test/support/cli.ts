import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { bundleOf } from './manifests.ts';

const bin = path.resolve('dist/crosscheck.js');

/** A folder that lasts for one test, with ways to write to it and to run commands in it. */
export function workspace(files = {}) {
  const dir = mkdtempSync(path.join(tmpdir(), 'crosscheck-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const write = (more) => {
    for (const [file, text] of bundleOf(more)) {
      mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
      writeFileSync(path.join(dir, file), text);
    }
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], {
      cwd: dir,
      encoding: 'utf8',
    });
  const commit = () => {
    if (!existsSync(path.join(dir, '.git'))) git('init', '--quiet', '--initial-branch=main');
    git('add', '.');
    git('commit', '--quiet', '--message=Base');
  };
  const exec = (program, args, env) =>
    new Promise((resolve) => {
      execFile(program, args, { cwd: dir, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const run = (args, env) => exec(process.execPath, [bin, ...args], env);
  /** Runs text in a shell that knows the command `crosscheck`. */
  const paste = (text, env) =>
    exec('bash', ['-c', `crosscheck() { '${process.execPath}' '${bin}' "$@"; }\n${text}`], env);
  write(files);
  return { dir, write, git, commit, run, paste, crosscheck: (...args) => run(args) };
}

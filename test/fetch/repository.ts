import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'maintenance.auto=false'];

export function git(dir, ...args) {
  return execFileSync('git', ['-C', dir, ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

/** A value `{ link }` makes a symbolic link. */
export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content.link === 'string') symlinkSync(content.link, file);
    else writeFileSync(file, content);
  }
}

export function folder(files = {}) {
  const dir = mkdtempSync(path.join(tmpdir(), 'crosscheck-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

export function commit(dir, files = {}) {
  write(dir, files);
  git(dir, 'add', '--all');
  git(dir, 'commit', '--allow-empty', '--message', 'Change');
  return git(dir, 'rev-parse', 'HEAD');
}

export function repository(files) {
  const dir = folder();
  git(dir, 'init', '--initial-branch', 'main');
  commit(dir, files);
  return dir;
}

export function clone(origin, ...options) {
  const dir = folder();
  git(dir, 'clone', ...options, `file://${origin}`, '.');
  return dir;
}

export const named = (...names) => Object.fromEntries(names.map((name) => [name, `# ${name}\n`]));
export const pathsOf = async (bundle) => [...(await bundle).keys()];

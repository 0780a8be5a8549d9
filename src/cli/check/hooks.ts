import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { planCheck } from '../../check/plan.ts';
import { runSeparateTests } from '../../check/tests/own-runs.ts';
import { isFolder } from '../../fetch/folder.ts';
import type { SuiteResults } from '../../suites/results.ts';
import type { SuiteHost } from '../../suites/suite-host.ts';
import type { Workspace } from '../../suites/xprin/workspace.ts';
import type { SandboxedInput } from '../../tasks/checks/sandboxed-check.ts';
import { partReaderOf } from '../../tasks/snapshots/open-snapshot.ts';

const HOOK_MS = 600_000;
const MAX_OUTPUT_BYTES = 64_000_000;
const LINES_SHOWN = 20;

/** Runs xprin suites with their hooks. Whoever asks for that trusts the repository, so no sandbox is used. */
export async function runSuitesWithHooks(dir: string, input: SandboxedInput, host: SuiteHost): Promise<SuiteResults> {
  const scratch = mkdtempSync(path.join(tmpdir(), 'crosscheck-'));
  try {
    return await runSeparateTests(
      await planCheck(input),
      { ...host, workspace: diskWorkspace(path.resolve(dir), scratch) },
      partReaderOf(input.snapshots ?? []),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function diskWorkspace(root: string, scratch: string): Workspace {
  const newPath = (name: string): string => path.join(mkdtempSync(path.join(scratch, 'file-')), name);
  const isFile = (file: string): boolean => existsSync(file) && statSync(file).isFile();
  return {
    root,
    read: (file) => (isFile(file) ? readFileSync(file, 'utf8') : undefined),
    list: (folder) =>
      (isFolder(folder) ? readdirSync(folder) : []).map((name) => path.join(folder, name)).filter(isFile),
    write(name, text) {
      const file = newPath(name);
      writeFileSync(file, text);
      return file;
    },
    shell: {
      copy(original) {
        const copy = newPath(path.basename(original));
        if (existsSync(original)) cpSync(original, copy, { recursive: true, dereference: true });
        return copy;
      },
      run: runHook,
    },
  };
}

function runHook(command: string, cwd: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile('sh', ['-c', command], { cwd, timeout: HOOK_MS, maxBuffer: MAX_OUTPUT_BYTES }, (error, stdout, stderr) => {
      const output = (stdout + stderr).trim().split('\n').slice(-LINES_SHOWN).join('\n');
      resolve(error ? `it ends with ${error.signal ?? `code ${error.code}`}${output && `:\n${output}`}` : undefined);
    }).stdin?.end();
  });
}

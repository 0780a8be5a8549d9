import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { killCommands, scratchFolder, startServer } from '../support/service.ts';

// What npm and Vitest set for this project would make an install a part of it.
export const outsideProject = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|INIT_CWD|npm_config_(local_)?prefix)$/.test(name)),
);

export const runProgram = ([program, ...args], cwd, env) =>
  new Promise((resolve) => {
    execFile(program, args, { cwd, env: { ...outsideProject, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

/** For one file's tests: the tarball of the commands, a service, and the settings of an npm that has no registry. */
export function packedCommands() {
  const scratch = scratchFolder();
  const packed = { scratch, offline: { npm_config_offline: 'true', npm_config_cache: path.join(scratch, 'npm') } };
  beforeAll(async () => {
    const [{ stdout, ...rest }, service] = await Promise.all([
      runProgram(['npm', 'run', '--silent', 'pack:cli', '--', path.join(scratch, 'new folder')]),
      startServer({ CROSSCHECK_DATA_DIR: withEmptyDatabase(path.join(scratch, 'data')) }),
    ]);
    expect(rest).toEqual({ code: 0, stderr: '' });
    Object.assign(packed, { tarball: stdout.trim(), service });
  });
  afterAll(async () => {
    await killCommands();
    rmSync(scratch, { recursive: true });
  });
  return packed;
}

import { type ChildProcessByStdio, execFile, spawn } from 'node:child_process';
import { lstatSync, readlinkSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import type { Keyed } from '../../functions/protocol.ts';
import { findOnPath } from './find-on-path.ts';

export interface Mount {
  /** On this machine. Nothing that ran in isolation may have had the chance to make this path a link. */
  readonly from: string;
  readonly to: string;
  readonly isWritable?: boolean;
}

/** A command, and all that it is given. */
export interface Launch {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Keyed<string>;
  /** Shown as they are, read-only: a link stays a link, and what is missing is left out. */
  readonly base: readonly Mount[];
  readonly mounts: readonly Mount[];
  /** Only for a package manager that runs none of the repository's code. */
  readonly hasNetwork?: boolean;
  /** Whether it gets a socket to Crosscheck as its fourth descriptor. */
  readonly hasChannel?: boolean;
}

const ISOLATION = [
  ['--unshare-all', '--unshare-user', '--disable-userns'],
  ['--cap-drop', 'ALL'],
  ['--uid', '65532', '--gid', '65532', '--hostname', 'function'],
  // With a namespace of its own for processes, this ends every one of them, however Crosscheck ends.
  ['--die-with-parent', '--new-session', '--clearenv'],
].flat();

const INSTALL = 'Install bubblewrap 0.8 or later, which runs on Linux and in WSL 2';

/** Programs and libraries, and nothing that holds settings or data. */
export const SYSTEM: readonly Mount[] = [
  ...['bin', 'sbin', 'lib', 'lib64'].flatMap((name) => [`/${name}`, `/usr/${name}`, `/usr/local/${name}`]),
  '/usr/libexec',
  '/usr/include',
  '/usr/share',
  '/etc/ld.so.cache',
  '/etc/alternatives',
  '/nix/store',
].map((folder) => ({ from: folder, to: folder }));

export class Bubblewrap {
  readonly #program: string;

  private constructor(program: string) {
    this.#program = program;
  }

  /** Rejects unless this machine can isolate a process. There is no running without. */
  static async find(): Promise<Bubblewrap> {
    const program = findOnPath('bwrap');
    if (program === undefined)
      throw new Error(`functions are only run in isolation, and there is no bwrap. ${INSTALL}`);
    const trial = { command: ['/usr/bin/env'], cwd: '/', env: {}, base: SYSTEM, mounts: [] };
    try {
      await promisify(execFile)(program, argumentsOf(trial, 1), { env: {}, timeout: 30_000 });
    } catch (error) {
      const said = (error as { stderr?: string }).stderr?.trim().split('\n')[0] || 'it fails';
      const advice = /Unknown option/.test(said) ? INSTALL : 'It needs user namespaces, which this machine must allow';
      throw new Error(`functions are only run in isolation, and bwrap does not work (${said}). ${advice}`, {
        cause: error,
      });
    }
    return new Bubblewrap(program);
  }

  /** `megabytes` is the size of its /tmp. */
  spawn(launch: Launch, megabytes: number): ChildProcessByStdio<null, Readable, Readable> {
    return spawn(this.#program, argumentsOf(launch, megabytes), {
      env: {},
      cwd: '/',
      // Out of the reach of Ctrl-C, after which the service still finishes its work.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', launch.hasChannel ? 'pipe' : 'ignore'],
    }) as ChildProcessByStdio<null, Readable, Readable>;
  }
}

function argumentsOf({ command, cwd, env, base, mounts, hasNetwork }: Launch, megabytes: number): string[] {
  return [
    ISOLATION,
    hasNetwork ? ['--share-net'] : [],
    base.flatMap(shownAsItIs),
    ['--proc', '/proc', '--dev', '/dev', '--size', String(megabytes * 2 ** 20), '--tmpfs', '/tmp'],
    mounts.flatMap(({ from, to, isWritable }) => [isWritable ? '--bind' : '--ro-bind', from, to]),
    ['--remount-ro', '/dev', '--remount-ro', '/'],
    Object.entries({ HOME: '/tmp', LANG: 'C.UTF-8', ...env }).flatMap(([name, value]) => ['--setenv', name, value]),
    ['--chdir', cwd, '--', ...command],
  ].flat();
}

function shownAsItIs({ from, to }: Mount): string[] {
  const found = lstatSync(from, { throwIfNoEntry: false });
  if (found === undefined) return [];
  return found.isSymbolicLink() ? ['--symlink', readlinkSync(from), to] : ['--ro-bind', from, to];
}

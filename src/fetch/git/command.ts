import { execFile } from 'node:child_process';
import { InputError } from '../../support/errors.ts';

const MAX_LISTING_BYTES = 256_000_000;

/** Git sets these for its hooks, and they would turn every command to the hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$/;

/** A file system monitor is the only program from a repository's settings that the commands used here would run. */
const GLOBAL_OPTIONS = ['--no-optional-locks', '--no-replace-objects', '-c', 'core.fsmonitor='];

export interface GitOptions {
  readonly input?: string;
  readonly maxBuffer?: number;
  readonly timeout?: number;
}

/** The output of a command, or nothing if it answers no, which git does with exit code 1. */
export function git(dir: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer | undefined> {
  const { input = '', maxBuffer = MAX_LISTING_BYTES, timeout } = options;
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' };
  return new Promise((resolve, reject) => {
    const command = ['-C', dir, ...GLOBAL_OPTIONS, ...args];
    const child = execFile('git', command, { env, maxBuffer, timeout, encoding: 'buffer' }, (error, stdout, stderr) => {
      if (error === null) resolve(stdout);
      else if (error.code === 1) resolve(undefined);
      else reject(failureOf(dir, error.code, stderr.toString().trim() || error.message));
    });
    // If git stops reading, its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The output of a command that prints one line. */
export async function gitLine(dir: string, ...args: readonly string[]): Promise<string | undefined> {
  return (await git(dir, args))?.toString().replace(/\n$/, '');
}

/** The records of a command that was given `-z`, as Latin-1. */
export async function gitRecords(dir: string, ...args: readonly string[]): Promise<string[]> {
  const output = await git(dir, args);
  if (output === undefined) throw damaged(dir);
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function damaged(dir: string): InputError {
  return new InputError('git-failed', `the repository of "${dir}" lacks some of its objects. Fetch or clone it again.`);
}

function failureOf(dir: string, code: unknown, complaint: string): InputError {
  if (code === 'ENOENT')
    return new InputError('git-missing', `git is needed to read "${dir}". Install it, and put it on the PATH.`);
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
    const limit = `the list of files is longer than the limit of ${MAX_LISTING_BYTES / 1e6} MB`;
    return new InputError('bundle-too-large', `${limit}. Check a smaller folder.`);
  }
  return complaint.includes('not a git repository')
    ? new InputError('not-a-repository', `"${dir}" is not in a git repository. Give a folder as the base.`)
    : new InputError('git-failed', `git cannot read "${dir}": ${complaint.replace(/^fatal: /, '')}`);
}

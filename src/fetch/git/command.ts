import { execFile } from 'node:child_process';
import { InputError } from '../../support/errors.ts';

const MAX_LISTING_BYTES = 256_000_000;

/** Git sets these for its hooks, and they would turn every command to the hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$/;

/** A file system monitor is the only program from a repository's settings that the commands used here would run. */
const GLOBAL_OPTIONS = ['--no-optional-locks', '--no-replace-objects', '-c', 'core.fsmonitor='];

/** A folder in a repository, alone or with variables for the commands that run there. */
export type GitPlace = string | ConfiguredPlace;

interface ConfiguredPlace {
  readonly dir: string;
  readonly env: Readonly<NodeJS.ProcessEnv>;
  /** For a repository that fetches the objects that it lacks. Its commands inherit no variables. */
  readonly fetching?: {
    readonly timeout: number;
    /** The error to throw, if a command failed because of such a fetch. */
    failureOf(complaint: string, timedOut: boolean): Error | undefined;
  };
}

export interface GitOptions {
  readonly input?: string | Buffer;
  readonly maxBuffer?: number;
  readonly timeout?: number;
  /** Gives the output on exit code 1 too. */
  readonly allowsNo?: boolean;
}

/** The output of a command, or undefined on exit code 1, which is how git answers "no". */
export function git(place: GitPlace, args: readonly string[], options: GitOptions = {}): Promise<Buffer | undefined> {
  const { dir, env: own, fetching }: ConfiguredPlace = typeof place === 'string' ? { dir: place, env: {} } : place;
  const { input = '', maxBuffer = MAX_LISTING_BYTES, timeout = fetching?.timeout, allowsNo } = options;
  const inherited = fetching ? [] : Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', ...own };
  return new Promise((resolve, reject) => {
    const command = ['-C', dir, ...GLOBAL_OPTIONS, ...args];
    const child = execFile('git', command, { env, maxBuffer, timeout, encoding: 'buffer' }, (error, stdout, stderr) => {
      if (error === null) return resolve(stdout);
      const complaint = stderr.toString().trim() || error.message;
      const ofFetch = fetching?.failureOf(complaint, error.killed === true);
      if (error.code === 1 && !ofFetch) resolve(allowsNo ? stdout : undefined);
      else reject(ofFetch ?? failureOf(dir, error.code, complaint));
    });
    // If git stops reading, its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The output of a command that prints one line. */
export async function gitLine(place: GitPlace, ...args: readonly string[]): Promise<string | undefined> {
  return (await git(place, args))?.toString().replace(/\n$/, '');
}

/** The records of a command that was given `-z`, as Latin-1. */
export async function gitRecords(place: GitPlace, ...args: readonly string[]): Promise<string[]> {
  const output = await git(place, args);
  if (output === undefined) throw damaged(place);
  return output.toString('latin1').split('\0').slice(0, -1);
}

/** Settings as variables, which unlike arguments can have any name and are hidden from other users. */
export function settingsAsVariables(settings: Readonly<Record<string, string>>): Record<string, string> {
  const numbered = Object.entries(settings).flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(numbered.length / 2) };
}

export function damaged(place: GitPlace): InputError {
  const dir = typeof place === 'string' ? place : place.dir;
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

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { messageOf } from '../../support/errors.ts';
import { type GitPlace, settingsAsVariables } from '../git/command.ts';

const MAX_OUTPUT_LENGTH = 1_000_000;
const MAX_COMPLAINT_LENGTH = 600;

/** What git needs to find its programs, the operator's proxy and the certificates to trust. */
const INHERITED = /^(?:PATH|SYSTEMROOT|TMPDIR|(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|GIT_SSL_CA(?:INFO|PATH))$/i;

const SETTINGS = {
  'core.hooksPath': devNull,
  'fetch.recurseSubmodules': 'false',
  // The repository lasts for one check.
  'core.fsync': 'none',
  'maintenance.auto': 'false',
  // Commits and folders are fetched whole, and a file only when it is read.
  'remote.origin.promisor': 'true',
  'remote.origin.partialCloneFilter': 'blob:none',
  // Git would send the token along to wherever a redirect leads.
  'http.followRedirects': 'false',
  // Ends a stalled transfer even if this process has died meanwhile.
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

/** A repository on this machine is served by a git of ours, which unlike a forge's would leave no files out. */
const LOCAL_SERVER = { 'remote.origin.uploadpack': 'git -c uploadpack.allowFilter=true upload-pack' };

const FETCH_FAILED = /promisor remote|unable to access|Could not read from remote|^remote:/m;

const FAILURES: readonly (readonly [RegExp, MirrorError['code']])[] = [
  [/not our ref|unadvertised object|find remote ref|no such remote ref|Unable to find [\da-f]{40}/, 'commit-gone'],
  [/could not read Username|Authentication failed|returned error: (?:30\d|40[0-5])/, 'refused'],
  [/repository '.*' not found|does not appear to be a git repo|dubious ownership|is this a git repo/, 'refused'],
];

export class MirrorError extends Error {
  override readonly name: string = 'MirrorError';
  /** `refused` is a wrong address or token. `unavailable` is any failure that a later attempt may not have. */
  readonly code: 'commit-gone' | 'branch-gone' | 'refused' | 'unavailable';
  readonly retryable: boolean;

  constructor(code: MirrorError['code'], message: string) {
    super(message);
    this.code = code;
    this.retryable = code === 'unavailable';
  }
}

export interface Access {
  readonly url: URL;
  readonly token: string;
  readonly timeoutMs: number;
}

interface Output {
  stdout: string;
  stderr: string;
}

/** Runs git for a mirror: with the token, within a deadline, and with none of the settings of the user or the host. */
export async function isolatedGit(
  gitDir: string,
  access: Access,
  args: readonly string[],
  input = '',
): Promise<Output> {
  // A process group of its own has no terminal to prompt on, and ends together with git's transport helpers.
  const child = spawn('git', args, { env: environmentWith(access, gitDir), detached: true });
  // If git stops reading, its exit code says why.
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      if (output[stream].length < MAX_OUTPUT_LENGTH) output[stream] += text;
    });
  }

  const signal = AbortSignal.timeout(access.timeoutMs);
  try {
    await once(child, 'close', { signal });
  } catch (error) {
    if (child.pid !== undefined) endGroup(child.pid);
    throw signal.aborted ? tooSlow(access) : failure(access, messageOf(error));
  }
  if (child.exitCode === 0) return output;
  throw failure(access, output.stderr);
}

/** For commands that read a mirror. Git fetches by itself the few files that a merge or a rename has to look into. */
export function fetchingPlace(gitDir: string, access: Access): GitPlace {
  const failureOf = (complaint: string, timedOut: boolean): MirrorError | undefined => {
    if (timedOut) return tooSlow(access);
    return FETCH_FAILED.test(complaint) ? failure(access, complaint) : undefined;
  };
  return { dir: gitDir, env: environmentWith(access, gitDir), fetching: { timeout: access.timeoutMs, failureOf } };
}

function tooSlow(access: Access): MirrorError {
  return failure(access, `git took more than ${access.timeoutMs / 1000} s`);
}

function failure({ url, token }: Access, complaint: string): MirrorError {
  const code = FAILURES.find(([pattern]) => pattern.test(complaint))?.[1] ?? 'unavailable';
  const masked = token ? complaint.replaceAll(credentialsOf(token), '[token]').replaceAll(token, '[token]') : complaint;
  const reason = masked
    .replaceAll(/[\s\p{Control}]+/gu, ' ')
    .trim()
    .slice(0, MAX_COMPLAINT_LENGTH);
  const advice = code === 'refused' ? " Check the project's token, and that its cloneUrl needs no redirect." : '';
  return new MirrorError(code, `Cannot fetch from ${url.href} (${reason}).${advice}`);
}

function credentialsOf(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString('base64');
}

/** The settings hold the token, so they go in no file and no argument. */
function environmentWith({ url, token }: Access, gitDir: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...settingsAsVariables({
      ...SETTINGS,
      'remote.origin.url': url.href,
      ...(url.protocol === 'file:' && LOCAL_SERVER),
      ...(token !== '' && { 'http.extraHeader': `Authorization: Basic ${credentialsOf(token)}` }),
    }),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    // A home with no .gitconfig or .netrc in it.
    HOME: gitDir,
    GIT_DIR: gitDir,
    GIT_ALLOW_PROTOCOL: url.protocol.slice(0, -1),
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

function endGroup(leader: number): void {
  try {
    process.kill(process.platform === 'win32' ? leader : -leader);
  } catch {
    // It ended by itself just now.
  }
}

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type { DownloadOptions } from '../../fetch/downloads/downloader.ts';
import type { Keyed } from '../../functions/protocol.ts';
import { remembered } from '../../support/remembered.ts';
import { lastLines } from '../crashes.ts';
import { type Bubblewrap, type Launch, type Mount, SYSTEM } from '../isolation/bubblewrap.ts';
import { findOnPath, searchPath } from '../isolation/find-on-path.ts';
import { IsolatedProcess } from '../isolation/isolated-process.ts';
import { Shelf } from '../shelf.ts';
import type { Tracing } from '../tracing/tracer.ts';
import { Turns } from '../turns.ts';

export interface WorkshopOptions extends DownloadOptions {
  /** Told of work that takes a while, such as "Installing the dependencies of functions/db". */
  readonly onWork?: ((work: string) => void) | undefined;
}

/** A function that is ready to be started. */
export interface Runnable {
  /** Stands for its code, its dependencies and its toolchain. */
  readonly id: string;
  /** Whose flags it is likely to have. */
  readonly sdk: 'Go' | 'other';
  /** Set if what it launches tells which of its code has run. */
  readonly tracing?: Tracing | undefined;
  launch(): Promise<Launch>;
  /** Why a failure may be due to the toolchain of this machine, if that is so. */
  doubtAbout?(failure: string): string | undefined;
}

export type Job = Omit<Launch, 'base'>;

export const SOCKET_FOLDER = '/crosscheck';
export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';
const LIMITS = { seconds: 900, megabytes: 4096 };
const NETWORK_FILES = [
  '/etc/resolv.conf',
  '/etc/hosts',
  '/etc/nsswitch.conf',
  '/etc/ssl/certs',
  '/etc/pki/tls/certs',
  '/etc/pki/ca-trust',
];
const ADDRESS_VARIABLES = [
  'PIP_INDEX_URL',
  'PIP_EXTRA_INDEX_URL',
  'NPM_CONFIG_REGISTRY',
  'GOSUMDB',
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'NO_PROXY',
].flatMap((name) => [name, name.toLowerCase()]);
const CERTIFICATE_VARIABLES = ['SSL_CERT_FILE', 'PIP_CERT', 'REQUESTS_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS'];

/** A package manager or a compiler failed. */
export class JobError extends Error {
  readonly output: string;

  constructor(what: string, output: string) {
    const errors = output
      .split('\n')
      .filter((line) => /^(ERROR|npm error(?! A complete log)|go:(?! downloading))/.test(line));
    super(`${what}: ${errors.length > 0 ? lastLines(errors.slice(0, 4).join('\n'), 4) : lastLines(output, 3)}`);
    this.output = output;
  }
}

/** Where functions are installed and built. Only a toolchain's own report of where it is runs outside isolation. */
export class Workshop {
  readonly options: WorkshopOptions;
  readonly shelf: Shelf;
  readonly #isolator: Bubblewrap;
  readonly #turns = new Turns(availableParallelism());
  readonly #running = new Set<IsolatedProcess>();
  readonly #answers = new Map<string, Promise<string | undefined>>();
  #isClosed = false;

  constructor(isolator: Bubblewrap, options: WorkshopOptions) {
    this.#isolator = isolator;
    this.options = options;
    this.shelf = new Shelf(path.resolve(options.cacheFolder, 'functions-v1'));
  }

  /** What a program on the PATH prints, or nothing if it is missing or fails. It is run away from the repository. */
  ask(name: string, ...args: readonly string[]): Promise<string | undefined> {
    return remembered(this.#answers, JSON.stringify([name, args]), async () => {
      const program = findOnPath(name);
      if (program === undefined) return undefined;
      const env = { ...process.env, PATH: searchPath().join(path.delimiter) };
      return promisify(execFile)(program, args, { cwd: '/', env, timeout: 30_000 }).then(
        ({ stdout }) => stdout.trim(),
        () => undefined,
      );
    });
  }

  /** With no network. `failure` says what went wrong if it fails, as a `JobError`. */
  run(failure: string, job: Job): Promise<void> {
    return this.#turns.take(async () => {
      if (this.#isClosed) throw new Error('was not built, because Crosscheck is shutting down');
      const running = new IsolatedProcess(this.#isolator, { ...job, base: SYSTEM }, LIMITS.megabytes);
      this.#running.add(running);
      const { code, stoppedFor } = await running.within(LIMITS.seconds, 'did not finish', running.ended);
      this.#running.delete(running);
      if (stoppedFor !== undefined) throw new Error(`${failure}: that ${stoppedFor}`);
      if (code !== 0) throw new JobError(failure, running.takeOutput());
    });
  }

  /** With the network, so the job must run none of the repository's code, nor any that it names. */
  download(failure: string, job: Job): Promise<void> {
    if (this.options.offline)
      return Promise.reject(new Error(`${failure}: --offline uses only the cache, which does not have them`));
    const certificates = Object.entries(variables(CERTIFICATE_VARIABLES)).filter(([, file]) => existsSync(file));
    const mounts: Mount[] = [
      ...NETWORK_FILES.filter((file) => existsSync(file)).map((file) => ({ from: file, to: file })),
      ...certificates.map(([name, file]) => ({ from: path.resolve(file), to: `/certificates/${name}` })),
    ];
    const env = {
      ...variables(ADDRESS_VARIABLES),
      ...Object.fromEntries(certificates.map(([name]) => [name, `/certificates/${name}`])),
      ...job.env,
    };
    return this.run(failure, { ...job, env, mounts: [...mounts, ...job.mounts], hasNetwork: true });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const running of this.#running) running.stop('was ended, because Crosscheck is shutting down');
    await Promise.all([...this.#running].map(({ ended }) => ended));
  }
}

function variables(names: readonly string[]): Keyed<string> {
  const set = names.filter((name) => process.env[name]);
  return Object.fromEntries(set.map((name) => [name, withoutLogins(process.env[name] ?? '')]));
}

export function withoutLogins(addresses: string): string {
  return addresses.replaceAll(/(?<=^|:\/\/|[\s,|])[^\s/,|]*@/g, '');
}

/** The parts of a toolchain, where they are on this machine. Never its whole prefix, which may be a home folder. */
export function toolchainMounts(...locations: readonly string[]): Mount[] {
  const isShown = (location: string): boolean => SYSTEM.some(({ to }) => `${location}/`.startsWith(`${to}/`));
  return locations.filter((location) => !isShown(location) && existsSync(location)).map((from) => ({ from, to: from }));
}

export function missingToolchain(name: string): Error {
  return new Error(`needs ${name}, which is not on the PATH`);
}

import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ServiceError, status } from '@grpc/grpc-js';
import type { Reply } from '../engine/pipeline/function-settings.ts';
import type { Program } from '../engine/pipeline/program.ts';
import { type Script, scriptsIn } from '../engine/pipeline/step-scripts.ts';
import type { Origin } from '../functions/origin.ts';
import type { RunFunctionRequest } from '../functions/protocol.ts';
import { Connection } from '../remote/connection.ts';
import { EndpointError } from '../remote/endpoint-error.ts';
import { MAX_RESPONSE_BYTES } from '../remote/settings.ts';
import { type Runnable, SOCKET_FOLDER } from './builds/workshop.ts';
import { CrashError, causeIn, earlyFailureOf, failureIn, failureOf, locateInScript, oneLine } from './crashes.ts';
import type { Bubblewrap, Launch } from './isolation/bubblewrap.ts';
import { type Ending, IsolatedProcess, KILLED } from './isolation/isolated-process.ts';
import { Tracer } from './tracing/tracer.ts';

export interface Limits {
  /** For each call. */
  readonly seconds: number;
  readonly megabytes: number;
}

const SOCKET = `${SOCKET_FOLDER}/socket`;
/** A function has no network, so it is asked to listen on a file. The SDKs differ in how. */
const FLAGS = {
  Go: ['--insecure', '--network=unix', `--address=${SOCKET}`],
  other: ['--insecure', `--address=unix://${SOCKET}`],
};
const WRONG_FLAGS = /listen tcp|(no such|unknown) (option|flag)|unrecognized arguments/i;
const START_SECONDS = 60;
const POLL_MS = 10;
/** How long the log of a call may take to follow its reply. */
const LOG_DELAY_MS = 50;
/** What an SDK answers with when its function throws. */
const THROWN = new Set([status.UNKNOWN, status.INTERNAL]);

/** One running function. It takes one call at a time, so that a crash and its log belong to that call. */
export class Server {
  readonly #code: Program['code'];
  readonly #process: IsolatedProcess;
  readonly #connection: Connection;
  readonly #seconds: number;
  readonly #tracer: Tracer | undefined;
  /** What has been read of the current call's output. */
  #log = '';
  /** Settles once its files are gone too. */
  readonly ended: Promise<Ending>;

  private constructor(
    { code }: Program,
    { tracing }: Runnable,
    running: IsolatedProcess,
    folder: string,
    seconds: number,
  ) {
    this.#code = code;
    this.#process = running;
    this.#seconds = seconds;
    this.#tracer = tracing && new Tracer(running.channel, tracing);
    const endpoint = `unix:${path.join(folder, 'socket')}`;
    const timeoutMs = 2 * seconds * 1000;
    this.#connection = new Connection({ endpoint, timeoutMs, maxResponseBytes: MAX_RESPONSE_BYTES, tls: undefined });
    this.ended = running.ended.finally(() => {
      this.#connection.close();
      return rm(folder, { recursive: true, force: true }).catch(() => {});
    });
  }

  static async start(program: Program, runnable: Runnable, isolator: Bubblewrap, limits: Limits): Promise<Server> {
    const launch = await runnable.launch();
    const attempt = async (flags: readonly string[]): Promise<Server | Error> => {
      const folder = await mkdtemp(path.join(tmpdir(), 'crosscheck-'));
      const shared = path.join(folder, 'shared');
      await mkdir(shared);
      const own: Launch = {
        ...launch,
        command: [...launch.command, ...program.args, ...flags],
        env: { ...launch.env, ...program.env },
        mounts: [...launch.mounts, { from: shared, to: SOCKET_FOLDER, isWritable: true }],
        hasChannel: runnable.tracing !== undefined,
      };
      const running = new IsolatedProcess(isolator, own, limits.megabytes);
      const server = new Server(program, runnable, running, folder, limits.seconds);
      if (await running.within(START_SECONDS, 'did not listen', takeSocket(running, shared, folder))) return server;
      const { stoppedFor } = await server.ended;
      return stoppedFor ? new Error(stoppedFor) : earlyFailureOf(program.code, 'fails to start', running.takeOutput());
    };
    let started = await attempt(FLAGS[runnable.sdk]);
    if (started instanceof Error && WRONG_FLAGS.test(started.message))
      started = await attempt(FLAGS[runnable.sdk === 'Go' ? 'other' : 'Go']);
    if (started instanceof Error) throw started;
    return started;
  }

  get isRunning(): boolean {
    return this.#process.isRunning;
  }

  /** Rejects unless the function answers, or is itself at fault. */
  async call(request: RunFunctionRequest): Promise<Reply> {
    await this.#inTime(this.#tracer?.begin());
    this.#process.takeOutput();
    this.#log = '';
    const reply = await this.#inTime<Reply>(this.#connection.call(request)).catch(async (error: unknown) => {
      const failure = error instanceof EndpointError ? await this.#explain(error) : error;
      if (failure instanceof CrashError) return { crash: failure.crash };
      throw failure;
    });
    const scripts = scriptsIn(request.input);
    const missed = await this.#inTime(this.#tracer?.missed(scripts));
    const failedAt = await this.#locateFailure(reply, scripts);
    return { ...reply, ...(missed && { missed }), ...(failedAt && { failedAt }) };
  }

  /** function-python puts the traceback in its result, and function-pythonic in its log. */
  async #locateFailure(reply: Reply, scripts: readonly Script[]): Promise<Origin | undefined> {
    const failure = scripts.length > 0 ? failureIn(reply) : undefined;
    if (failure === undefined) return undefined;
    await sleep(LOG_DELAY_MS);
    return locateInScript(scripts, this.#readLog() + failure);
  }

  stop(reason: string): Promise<unknown> {
    this.#process.stop(reason);
    return this.ended;
  }

  #readLog(): string {
    this.#log += this.#process.takeOutput();
    return this.#log;
  }

  #inTime<Result>(work: Promise<Result> | Result): Promise<Result> {
    return this.#process.within(this.#seconds, 'did not answer', Promise.resolve(work));
  }

  async #explain({ cause, predicate }: EndpointError): Promise<Error> {
    const { code, details = '' } = (cause ?? {}) as Partial<ServiceError>;
    if (code !== undefined && THROWN.has(code) && !details.startsWith('Received RST_STREAM')) {
      await sleep(LOG_DELAY_MS);
      const said = oneLine(details.replace(/^Unexpected <class '(?:[\w.]*\.)?(\w+)'>/, '$1'));
      return failureOf(this.#code, 'raised an error', this.#readLog(), said);
    }
    const ending = await Promise.race([this.ended, sleep(1000, undefined, { ref: false })]);
    if (ending === undefined) return new Error(predicate);
    if (ending.stoppedFor !== undefined) return new Error(ending.stoppedFor);
    if (ending.code === KILLED) return new Error('was killed from outside');
    const output = this.#readLog();
    return failureOf(this.#code, 'crashed', output, causeIn(output) || `it ended with code ${ending.code}`);
  }
}

/**
 * Moves the socket out of the function's reach once it is there, so that it cannot be swapped for a link to some other.
 * The folder is then removed, which leaves the function nowhere to write on this machine.
 */
async function takeSocket(running: IsolatedProcess, shared: string, folder: string): Promise<boolean> {
  const [offered, taken] = [path.join(shared, 'socket'), path.join(folder, 'socket')];
  while (running.isRunning && !existsSync(offered)) await sleep(POLL_MS);
  try {
    await rename(offered, taken);
    await rm(shared, { recursive: true });
    if ((await lstat(taken)).isSocket()) return true;
  } catch {
    // It has ended, or is about to be.
  }
  running.stop('made no socket to listen on');
  return false;
}

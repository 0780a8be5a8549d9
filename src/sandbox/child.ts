import { type ChildProcess, fork } from 'node:child_process';
import type { EndpointCaller } from '../engine/pipeline/function-settings.ts';
import type { RunFunctionResponse } from '../functions/protocol.ts';
import { type Downloader, noDownloads } from '../repository/downloads.ts';
import type { PartReader } from '../snapshots/open.ts';
import type { Bundle } from '../support/bundle.ts';
import { messageOf } from '../support/errors.ts';
import { TaskError } from './errors.ts';
import type { FunctionTime, ToChild, ToParent, WatchdogOrders } from './protocol.ts';
import { SentCode } from './sent-code.ts';
import { TimeLimit } from './time-limit.ts';

export interface ChildOptions {
  /** A built module that calls `serveTasks`. */
  readonly entry: string;
  /** For each task. A progress message starts the time anew, so it is also the limit for each part of a long task. */
  readonly seconds: number;
  /** For the heap. The whole process may take twice as much, and what Node itself needs. */
  readonly megabytes: number;
  /** Serves the children's calls, and must refuse any endpoint that is not allowed. */
  readonly callEndpoint: EndpointCaller;
  /** Serves their downloads, and must refuse any host that is not allowed. */
  readonly download?: Downloader;
  /** Hears where each task that returned spent its time. */
  readonly onTimes?: (times: readonly FunctionTime[]) => void;
}

export interface RunOptions {
  /** The part of the time limit that the task gets. */
  readonly timeShare?: number | undefined;
  /** Serves the task's reads from snapshots. It is the task's own, so that no task can read another project's. */
  readonly readParts?: PartReader;
}

interface Running {
  readonly readParts: PartReader | undefined;
  readonly timer: TimeLimit;
  readonly onProgress: ((progress: never) => void) | undefined;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

const V8_TUNING = [
  '--min-semi-space-size=16',
  '--max-semi-space-size=16',
  // A check lasts only seconds, and V8's compiler competes with it for the cores. Less inlining saves about 7% of its time.
  '--max-inlined-bytecode-size-cumulative=300',
  // What a plan makes lives long, so V8 would expect the same of all that a case makes with the same code.
  '--no-allocation-site-pretenuring',
];
const NODE_MEGABYTES = 128;
const OUT_OF_MEMORY = /out of memory|invalid (size|array length|table size)/i;

/** The parent's side of one child process, which runs one task at a time. */
export class Child {
  readonly exited: Promise<void>;
  readonly #options: ChildOptions;
  readonly #process: ChildProcess;
  readonly #sent = new SentCode();
  #running: Running | undefined;
  #isUsable = true;

  constructor(options: ChildOptions) {
    this.#options = options;
    const orders: WatchdogOrders = {
      parentPid: process.pid,
      maxResidentBytes: (2 * options.megabytes + NODE_MEGABYTES) * 2 ** 20,
    };
    this.#process = fork(options.entry, [JSON.stringify(orders)], {
      env: {},
      execArgv: [`--max-old-space-size=${options.megabytes}`, ...V8_TUNING],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#process.on('message', (message: ToParent) => {
      try {
        this.#receive(message);
      } catch (error) {
        // Throwing is how a listener to progress calls the task off.
        this.stop(error);
      }
    });
    this.#process.on('error', (error) => this.stop(error));
    this.#process.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (!OUT_OF_MEMORY.test(text)) return;
      this.stop(new TaskError('memory-limit', `Stopped at the memory limit of ${options.megabytes} MB.`));
    });
    this.exited = new Promise((resolve) => {
      this.#process.on('close', (code, signal) => {
        this.stop(new Error(`The sandbox process ended with ${signal ?? `code ${code}`}.`));
        resolve();
      });
    });
  }

  get isUsable(): boolean {
    return this.#isUsable;
  }

  run(
    task: string,
    input: unknown,
    onProgress?: (progress: never) => void,
    { timeShare = 1, readParts }: RunOptions = {},
  ): Promise<unknown> {
    const seconds = this.#options.seconds * timeShare;
    const timer = new TimeLimit(seconds * 1000, () => {
      this.stop(new TaskError('time-limit', `Stopped at the time limit of ${seconds} s.`));
    });
    return new Promise((resolve, reject) => {
      this.#running = { timer, onProgress, readParts, resolve, reject };
      this.#send({ kind: 'run', task, input });
    }).finally(() => {
      timer.cancel();
      this.#sent.clear();
      this.#running = undefined;
    });
  }

  /** Ends the process. A task that it is running rejects with the reason. */
  stop(reason: unknown): void {
    this.#isUsable = false;
    this.#process.kill('SIGKILL');
    this.#running?.reject(reason);
  }

  #receive(message: ToParent): void {
    switch (message.kind) {
      case 'returned':
        this.#options.onTimes?.(message.times);
        this.#running?.resolve(message.output);
        break;
      case 'exceeded':
        this.stop(new TaskError(message.code, message.message));
        break;
      case 'threw': {
        // What the task left behind in the process cannot be trusted.
        const cause = Object.assign(new Error(message.name), { stack: `${message.name}\n${message.frames}` });
        this.stop(new TaskError('internal-error', `Crosscheck itself failed (${message.name}).`, { cause }));
        break;
      }
      case 'progress':
        this.#running?.timer.restart();
        this.#running?.onProgress?.(message.progress as never);
        break;
      case 'call': {
        const { endpoint, request } = message;
        // Installing and starting a function have limits of their own, as each call of it has.
        const resume = typeof endpoint === 'string' ? undefined : this.#running?.timer.pause();
        const target = typeof endpoint === 'string' ? endpoint : this.#sent.restore(endpoint);
        void this.#answer(message.call, this.#options.callEndpoint(target, request)).finally(resume);
        break;
      }
      case 'download': {
        // A slow registry is not the task's fault, and downloads have limits of their own.
        const resume = this.#running?.timer.pause();
        const { download = noDownloads } = this.#options;
        void this.#answer(message.call, download(message.request)).finally(resume);
        break;
      }
      case 'read': {
        const resume = this.#running?.timer.pause();
        // A store that fails is not the task's fault either, so the task ends with that error and not one of its own.
        void (this.#running?.readParts?.(message.parts) ?? Promise.reject(new Error('This task has no snapshot.')))
          .then(
            (response) => this.#send({ kind: 'answered', call: message.call, response }),
            (error: unknown) => this.stop(error),
          )
          .finally(resume);
        break;
      }
    }
  }

  #answer(call: number, answer: Promise<RunFunctionResponse | Bundle>): Promise<void> {
    return answer.then(
      (response) => this.#send({ kind: 'answered', call, response }),
      (error: unknown) => this.#send({ kind: 'refused', call, message: messageOf(error) }),
    );
  }

  #send(message: ToChild): void {
    // Sending fails only when the process is ending, and its last output says better why.
    this.#process.send(message, () => {});
  }
}

import type { ChildProcess } from 'node:child_process';
import type { Duplex } from 'node:stream';
import type { Bubblewrap, Launch } from './bubblewrap.ts';
import { watchUsage } from './usage.ts';

export interface Ending {
  /** 128 more than the number of a signal, if one ended it. */
  readonly code: number;
  /** Why Crosscheck ended it, to follow its name. */
  readonly stoppedFor: string | undefined;
}

const KEPT_CHARACTERS = 65_536;
const MAX_PROCESSES = 256;
export const KILLED = 137;

/** A command in isolation, with all that it starts. */
export class IsolatedProcess {
  readonly ended: Promise<Ending>;
  readonly #process: ChildProcess;
  #output = '';
  #stoppedFor: string | undefined;
  #hasEnded = false;

  constructor(isolator: Bubblewrap, launch: Launch, megabytes: number) {
    const child = isolator.spawn(launch, megabytes);
    this.#process = child;
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.#output = (this.#output + text).slice(-KEPT_CHARACTERS);
      });
    const unwatch =
      child.pid === undefined
        ? undefined
        : watchUsage(child.pid, (usage) => {
            if (usage.megabytes > megabytes) this.stop(`passed the memory limit of ${megabytes} MB`);
            if (usage.processes > MAX_PROCESSES) this.stop(`started more than ${MAX_PROCESSES} processes`);
          });
    child.on('error', (error) => this.stop(`could not be started (${error.message})`));
    this.ended = new Promise((resolve) => {
      child.on('close', (code) => {
        unwatch?.();
        this.#hasEnded = true;
        resolve({ code: code ?? KILLED, stoppedFor: this.#stoppedFor });
      });
    });
  }

  /** See `hasChannel`. */
  get channel(): Duplex {
    return this.#process.stdio[3] as Duplex;
  }

  get isRunning(): boolean {
    return !this.#hasEnded && this.#stoppedFor === undefined;
  }

  /** The end of what it has printed since this was last called. */
  takeOutput(): string {
    const output = this.#output;
    this.#output = '';
    return output;
  }

  stop(reason: string): void {
    if (!this.#hasEnded) this.#stoppedFor ??= reason;
    this.#process.kill('SIGKILL');
  }

  async within<Result>(seconds: number, reason: string, work: Promise<Result>): Promise<Result> {
    const timer = setTimeout(() => this.stop(`${reason} within ${seconds} s`), seconds * 1000);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }
}

import { hash } from 'node:crypto';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Reply } from '../engine/pipeline/function-settings.ts';
import { nameOfCode, type Program } from '../engine/pipeline/program.ts';
import { FORGET_MS } from '../fetch/downloads/network.ts';
import type { RunFunctionRequest } from '../functions/protocol.ts';
import { messageOf } from '../support/errors.ts';
import { remembered } from '../support/remembered.ts';
import { prepare } from './builds/prepare.ts';
import { type Runnable, Workshop, type WorkshopOptions } from './builds/workshop.ts';
import { doubtAbout, failureIn } from './crashes.ts';
import { Bubblewrap } from './isolation/bubblewrap.ts';
import { DAY_MS, prune } from './prune.ts';
import { ReplyCache } from './reply-cache.ts';
import type { Limits } from './server.ts';
import { Servers } from './servers.ts';

export interface RunnerOptions extends WorkshopOptions {
  readonly limits: Limits;
  /** Keep replies on disk, so that a later run need not start the function at all. */
  readonly keepsReplies: boolean;
}

const MAX_PREPARED = 64;

/** Builds, starts and calls real functions, in isolation. */
export class ProgramRunner {
  readonly #workshop: Workshop;
  readonly #servers: Servers;
  readonly #replies: ReplyCache;
  /** Failures too, so that many cases cause one attempt. */
  readonly #prepared = new LRUCache<string, Promise<Runnable>>({ max: MAX_PREPARED, ttl: 5 * FORGET_MS });
  /** For the service, which may never close. */
  readonly #pruning = setInterval(() => void prune(this.#workshop.shelf.root), DAY_MS / 24).unref();

  private constructor(isolator: Bubblewrap, options: RunnerOptions) {
    this.#workshop = new Workshop(isolator, options);
    this.#servers = new Servers(isolator, options.limits);
    this.#replies = new ReplyCache(options.keepsReplies ? path.join(this.#workshop.shelf.root, 'replies') : undefined);
  }

  /** Rejects if there is no isolator, and says what to install. */
  static async open(options: RunnerOptions): Promise<ProgramRunner> {
    return new ProgramRunner(await Bubblewrap.find(), options);
  }

  /** Rejects, with words fit for users, when there is no telling what the function would do in a cluster. */
  async call(program: Program, request: RunFunctionRequest): Promise<Reply> {
    try {
      const { code } = program;
      const name = 'image' in code ? `image ${code.image}` : code.digest;
      const runnable = await remembered<string, Promise<Runnable>>(this.#prepared, name, () =>
        prepare(code, this.#workshop),
      );
      return unlessDoubtful(await this.#call(program, runnable, request), runnable);
    } catch (error) {
      throw new Error(`the function in ${nameOfCode(program.code)} ${messageOf(error)}`, { cause: error });
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#pruning);
    await Promise.all([this.#workshop.close(), this.#servers.close()]);
    await prune(this.#workshop.shelf.root);
  }

  async #call(program: Program, runnable: Runnable, request: RunFunctionRequest): Promise<Reply> {
    const id = JSON.stringify([runnable.id, program.env, program.args]);
    // The tag is a digest of the rest of the request.
    const digest = hash('sha256', JSON.stringify([id, request.meta?.tag ?? request]));
    const known = this.#replies.read(digest);
    if (known) return known;
    const reply = await this.#servers.call(id, program, runnable, request);
    // A failure may be this machine's, which can be mended.
    if (doubtAbout(failureIn(reply) ?? '') === undefined) this.#replies.write(digest, reply);
    return reply;
  }
}

function unlessDoubtful(reply: Reply, runnable: Runnable): Reply {
  const failure = failureIn(reply);
  const doubt = failure && (doubtAbout(failure) ?? runnable.doubtAbout?.(failure));
  if (doubt) throw new Error(`${failure}. ${doubt}`);
  return reply;
}

import type { Reply } from '../engine/pipeline/function-settings.ts';
import type { Program } from '../engine/pipeline/program.ts';
import type { RunFunctionRequest } from '../functions/protocol.ts';
import type { Runnable } from './builds/workshop.ts';
import { CrashError } from './crashes.ts';
import type { Bubblewrap } from './isolation/bubblewrap.ts';
import { type Limits, Server } from './server.ts';
import { Turns } from './turns.ts';

interface Slot {
  readonly turns: Turns;
  readonly idle: NodeJS.Timeout;
  calls: number;
  /** Stays if it failed, so that many cases cause one attempt. */
  starting?: Promise<Server>;
  server?: Server;
  /** The calls in a row that ended at a limit, and how the last did. */
  runaways: { readonly count: number; readonly error?: unknown };
}

const MAX_SERVERS = 32;
const IDLE_MS = 120_000;
/** After so many, a function is not called again, or each of a thousand cases would wait out the time limit. */
const MAX_RUNAWAYS = 3;
const SHUTTING_DOWN = 'was ended, because Crosscheck is shutting down';

/** Keeps functions running between calls, and starts one again after it has crashed. */
export class Servers {
  readonly #isolator: Bubblewrap;
  readonly #limits: Limits;
  /** The one that was used last is at the end. */
  readonly #slots = new Map<string, Slot>();
  #isClosed = false;

  constructor(isolator: Bubblewrap, limits: Limits) {
    this.#isolator = isolator;
    this.#limits = limits;
  }

  async call(id: string, program: Program, runnable: Runnable, request: RunFunctionRequest): Promise<Reply> {
    const slot = this.#slotFor(id);
    slot.calls++;
    try {
      return await slot.turns.take(async () => {
        if (slot.runaways.count >= MAX_RUNAWAYS) throw slot.runaways.error;
        return this.#callIn(slot, await this.#serverIn(slot, program, runnable), request);
      });
    } catch (error) {
      if (error instanceof CrashError) return { crash: error.crash };
      throw error;
    } finally {
      slot.calls--;
      slot.idle.refresh();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#slots.keys()].map((id) => this.#drop(id)));
  }

  async #serverIn(slot: Slot, program: Program, runnable: Runnable): Promise<Server> {
    if (this.#isClosed) throw new Error(SHUTTING_DOWN);
    if (slot.server?.isRunning === false) [slot.starting, slot.server] = [undefined, undefined];
    slot.starting ??= Server.start(program, runnable, this.#isolator, this.#limits);
    slot.server = await slot.starting;
    if (this.#isClosed) await slot.server.stop(SHUTTING_DOWN);
    return slot.server;
  }

  async #callIn(slot: Slot, server: Server, request: RunFunctionRequest): Promise<Reply> {
    const earlier = slot.runaways.count;
    slot.runaways = { count: 0 };
    try {
      return await server.call(request);
    } catch (error) {
      if (!server.isRunning) slot.runaways = { count: earlier + 1, error };
      throw error;
    }
  }

  #slotFor(id: string): Slot {
    const slot = this.#slots.get(id) ?? {
      turns: new Turns(1),
      idle: setTimeout(() => this.#slots.get(id)?.calls === 0 && void this.#drop(id), IDLE_MS).unref(),
      calls: 0,
      runaways: { count: 0 },
    };
    this.#slots.delete(id);
    const [unused] = [...this.#slots].find(([, { calls }]) => calls === 0) ?? [];
    if (unused !== undefined && this.#slots.size >= MAX_SERVERS) void this.#drop(unused);
    this.#slots.set(id, slot);
    return slot;
  }

  async #drop(id: string): Promise<void> {
    const slot = this.#slots.get(id);
    this.#slots.delete(id);
    clearTimeout(slot?.idle);
    await slot?.server?.stop(SHUTTING_DOWN);
  }
}

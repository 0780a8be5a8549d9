import { subscribe } from 'node:diagnostics_channel';
import { builtinCalls } from '../engine/pipeline/builtin-calls.ts';
import type { FunctionTime } from './protocol.ts';

/** Adds up the time spent in each built-in, and in all endpoints together, so that no name is a user's. */
export class FunctionTimes {
  #totals = new Map<string, FunctionTime>();

  constructor() {
    // A process runs one step at a time, so no two calls overlap.
    let startedAt = 0;
    subscribe(builtinCalls.start.name, () => (startedAt = performance.now()));
    subscribe(builtinCalls.asyncEnd.name, (call) => this.#add((call as { name: string }).name, startedAt));
  }

  ofEndpoint<Response>(call: Promise<Response>): Promise<Response> {
    const startedAt = performance.now();
    return call.finally(() => this.#add('endpoint', startedAt));
  }

  /** Gives the totals, and starts anew. */
  take(): FunctionTime[] {
    const totals = [...this.#totals.values()];
    this.#totals = new Map();
    return totals;
  }

  #add(name: string, startedAt: number): void {
    const { calls = 0, seconds = 0 } = this.#totals.get(name) ?? {};
    this.#totals.set(name, { name, calls: calls + 1, seconds: seconds + (performance.now() - startedAt) / 1000 });
  }
}

import type { CheckInput } from '../../check/plan.ts';
import { TaskError } from '../../sandbox/errors.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { PartReader } from '../../snapshots/open.ts';
import type { Tasks } from '../tasks.ts';
import { type Answer, asSent, type CheckRef, valueOf } from './plans.ts';

/** What it takes to put a question about one check to any process of a sandbox. */
export class CheckLink {
  readonly sandbox: Sandbox<Tasks>;
  readonly input: CheckInput;
  readonly readParts: PartReader;
  readonly #id: string;

  constructor(sandbox: Sandbox<Tasks>, input: CheckInput, readParts: PartReader, id: string) {
    this.sandbox = sandbox;
    this.input = input;
    this.readParts = readParts;
    this.#id = id;
  }

  /** Runs a task, and again with the files if its process lacks the plan. */
  async ask<Value>(task: (check: CheckRef) => Promise<Answer<Value>>): Promise<Value> {
    const answer = await task({ id: this.#id });
    const lacksPlan = answer.value === undefined && answer.failure === undefined;
    return valueOf(lacksPlan ? await task({ id: this.#id, input: asSent(this.input) }) : answer);
  }
}

/** Why the sandbox stopped a task, if it did. */
export async function stopOf(task: Promise<unknown>): Promise<TaskError | undefined> {
  try {
    await task;
    return undefined;
  } catch (error) {
    if (error instanceof TaskError) return error;
    throw error;
  }
}

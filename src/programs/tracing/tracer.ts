import { hash } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Script } from '../../engine/pipeline/step-scripts.ts';
import type { Keyed } from '../../functions/protocol.ts';
import type { Missed } from '../../languages/outline/missed.ts';
import type { Bundle } from '../../support/bundle.ts';

/** The descriptor on which a traced function answers each byte with one line: what has run since the byte before. */
export const TRACE_DESCRIPTOR = 3;

/** In an answer, a script of a step's input is a file in this folder, named by the SHA-256 of its text. */
export const SCRIPT_ROOT = '/crosscheck-scripts';

/** A piece of code. Lines count from 1, and columns from 0. */
export type Span = readonly [line: number, column: number, lastLine: number, endColumn: number, hasRun: boolean];

/** How to read the answers of one function. */
export interface Tracing {
  readonly files: Bundle;
  readonly columns: 'bytes' | 'characters';
  /** By the paths of the repository. A file has the same spans each time, in the same order. */
  spansIn(answer: string): Keyed<readonly Span[]>;
  /** The function is asked nothing unless it has sent an empty line, which shows that it has a tracer. */
  readonly mayBeAbsent?: boolean;
}

const MAX_ANSWER_BYTES = 64 * 2 ** 20;

/** Asks one running function which of its code a request has not run. */
export class Tracer {
  readonly #channel: Duplex;
  readonly #answers: AsyncIterator<string>;
  readonly #tracing: Tracing;
  #atStart: Keyed<readonly Span[]> | undefined;
  #unreadBytes = 0;
  #isPresent: boolean;

  constructor(channel: Duplex, tracing: Tracing) {
    this.#channel = channel;
    this.#tracing = tracing;
    this.#isPresent = !tracing.mayBeAbsent;
    const lines = createInterface({ input: channel, crlfDelay: Number.POSITIVE_INFINITY });
    this.#answers = lines[Symbol.asyncIterator]();
    channel.on('data', ({ length }: Buffer) => {
      this.#unreadBytes += length;
      if (this.#unreadBytes > MAX_ANSWER_BYTES) channel.destroy();
    });
    channel.on('close', () => lines.close());
    for (const emitter of [channel, lines]) emitter.on('error', () => {});
  }

  /** Call it before each request. What ran before the first counts for all of them. */
  async begin(): Promise<void> {
    this.#atStart ??= (await this.#ask()) ?? {};
  }

  /** Nothing if the function gives no answer that can be read. */
  async missed(scripts: readonly Script[]): Promise<Missed | undefined> {
    const byDigest = new Map(scripts.map((script) => [`${SCRIPT_ROOT}/${hash('sha256', script.text)}`, script]));
    const entries = Object.entries((await this.#ask()) ?? {}).flatMap(([file, spans]) => {
      const { name = file, text = this.#tracing.files.get(file) } = byDigest.get(file) ?? {};
      if (text === undefined) return [];
      const missed = spans.filter(([, , , , hasRun], index) => !hasRun && !this.#atStart?.[file]?.[index]?.[4]);
      return [[name, boundariesOf(missed, text, this.#tracing.columns)] as const];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  async #ask(): Promise<Keyed<readonly Span[]> | undefined> {
    try {
      if (!this.#isPresent && !(await this.#hasGreeted())) return undefined;
      this.#channel.write('?');
      const answer = await this.#answers.next();
      this.#unreadBytes = 0;
      return answer.done ? undefined : this.#tracing.spansIn(answer.value);
    } catch {
      return undefined;
    }
  }

  /** A greeting is sent before the reply, so it has been read once the event loop has made a whole turn since. */
  async #hasGreeted(): Promise<boolean> {
    await nextTurn();
    await nextTurn();
    this.#isPresent = this.#unreadBytes > 0;
    if (this.#isPresent) await this.#answers.next();
    return this.#isPresent;
  }
}

/** For a function that answers with spans by the paths that it sees, below `root`. */
export function spansInJson(root: string): Tracing['spansIn'] {
  return (answer) =>
    Object.fromEntries(
      Object.entries(JSON.parse(answer) as Keyed<readonly Span[]>)
        .filter(([file]) => file.startsWith(`${root}/`) || file.startsWith(`${SCRIPT_ROOT}/`))
        .map(([file, spans]) => [
          file.startsWith(`${root}/`) ? file.slice(root.length + 1) : file,
          spans.map((span): Span => [...span]),
        ]),
    );
}

function boundariesOf(spans: readonly Span[], text: string, columns: Tracing['columns']): number[] {
  const lines = text.split('\n');
  const starts = [0];
  for (const { length } of lines) starts.push((starts.at(-1) ?? 0) + length + 1);
  const offsetOf = (line: number, column: number): number => {
    const own = lines[line - 1] ?? '';
    const before = columns === 'bytes' ? Buffer.from(own).toString('utf8', 0, column) : own.slice(0, column);
    return (starts[line - 1] ?? text.length) + before.length;
  };
  const ranges = spans
    .map(([line, column, lastLine, endColumn]) => [offsetOf(line, column), offsetOf(lastLine, endColumn)] as const)
    .sort(([left], [right]) => left - right);
  const boundaries: number[] = [];
  for (const [start, end] of ranges) {
    const last = boundaries.at(-1) ?? -1;
    if (start > last) boundaries.push(start, Math.max(start, end));
    else if (end > last) boundaries[boundaries.length - 1] = end;
  }
  return boundaries;
}

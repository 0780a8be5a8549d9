import type { Heading } from '../../check/case/heading.ts';
import type { CaseOutcome } from '../../check/outcome.ts';
import type { TaskError } from '../../sandbox/errors.ts';
import { limitReport } from '../output-limits.ts';
import { type CheckLink, stopOf } from './check-link.ts';
import type { CaseOrders, SentOutcome } from './check-tasks.ts';
import { BRIEF_SHARE, NOT_RUN, obstaclesOf, type Runaway, Runaways, stoppedCase } from './runaways.ts';

/** A case, by its place in the plan. */
export type NumberedCase = readonly [index: number, heading: Heading];

export type Progress = (done: number, total: number) => void;

/** Small enough to share work evenly, and large enough that asking for it costs nothing. */
const CASES_PER_TASK = 20;
/** Reading the files of this many cases takes about as long as running one, and each process must read them all. */
const CASES_READ_PER_RUN = 25;

/** Runs the cases of one check in a sandbox, so that one which hits a limit fails alone. */
export class CaseRunner {
  /** If set, it is given each outcome that has a stamp. */
  keep: ((sent: SentOutcome) => void) | undefined;
  readonly #link: CheckLink;
  readonly #runaways = new Runaways();
  /** The length of each outcome as JSON, by the index of its case. */
  readonly #sizes: number[] = [];
  #characters = 0;

  constructor(link: CheckLink) {
    this.#link = link;
  }

  /** All the cases of the plan, but for those whose outcome is `known`. */
  async runAll(
    all: readonly Heading[],
    known: readonly (SentOutcome | undefined)[],
    processes: number,
    onProgress: Progress | undefined,
  ): Promise<CaseOutcome[]> {
    const outcomes: CaseOutcome[] = [];
    for (const [index, sent] of known.entries()) if (sent) outcomes[index] = this.#receive(index, sent);
    const cases = [...all.entries()].filter(([index]) => !known[index]);
    let [next, done] = [0, 0];
    const work = async (): Promise<void> => {
      while (next < cases.length) {
        const slice = cases.slice(next, (next += CASES_PER_TASK));
        const ran = await this.run(slice, () => onProgress?.(++done, cases.length));
        for (const [offset, [index]] of slice.entries()) outcomes[index] = ran[offset] as CaseOutcome;
      }
    };
    const first = work();
    // A process takes no cases until it has read the files, so that the first never waits for that.
    const join = async (): Promise<void> => {
      await Promise.race([first, stopOf(this.#prepare())]);
      await work();
    };
    const useful = Math.ceil(cases.length / Math.max(CASES_PER_TASK, all.length / CASES_READ_PER_RUN));
    await Promise.all([first, ...Array.from({ length: Math.min(processes, useful) - 1 }, join)]);
    return outcomes;
  }

  /** Gives the outcomes of all these cases, and runs those that are not `known`. */
  async runUnknown(
    cases: readonly NumberedCase[],
    known: readonly (SentOutcome | undefined)[],
  ): Promise<CaseOutcome[]> {
    const ran = (await this.run(cases.filter(([index]) => !known[index]))).values();
    return cases.map(([index]) =>
      known[index] ? this.#receive(index, known[index]) : (ran.next().value as CaseOutcome),
    );
  }

  async run(cases: readonly NumberedCase[], onCase?: () => void): Promise<CaseOutcome[]> {
    const outcomes: CaseOutcome[] = [];
    const add = (outcome: CaseOutcome): void => {
      outcomes.push(outcome);
      onCase?.();
    };
    for (let next = cases[0]; next; next = cases[outcomes.length]) {
      const expected = this.#runaways.expectedOf(next[1]);
      if (expected) {
        add(await this.#runSuspect(next, expected));
        continue;
      }
      const waiting = cases.slice(outcomes.length);
      const end = waiting.findIndex(([, other]) => this.#runaways.expectedOf(other));
      const indexes = waiting.slice(0, end < 0 ? undefined : end).map(([index]) => index);
      const error = await stopOf(this.#run({ indexes }, add));
      const culprit = cases[outcomes.length];
      if (error && culprit) add(await this.#afterStop(culprit, error));
    }
    return outcomes;
  }

  /** Has a process read the files. */
  async #prepare(): Promise<void> {
    await this.#run({ indexes: [] }, () => {});
  }

  /** Counts an outcome towards the limit of the report. */
  #receive(index: number, { json }: SentOutcome): CaseOutcome {
    // A slice that is run again must not count twice.
    this.#characters += json.length - (this.#sizes[index] ?? 0);
    this.#sizes[index] = json.length;
    limitReport(this.#characters);
    return JSON.parse(json) as CaseOutcome;
  }

  /** Other cases of its Composition ran away, but it may be sound, and then it deserves its own outcome. */
  async #runSuspect(suspect: NumberedCase, expected: Runaway): Promise<CaseOutcome> {
    const [index, heading] = suspect;
    if (this.#runaways.isWorthTrying(heading)) {
      const outcomes: CaseOutcome[] = [];
      // A new process reads the files first, which must not use up the brief try.
      await this.#prepare();
      await stopOf(this.#run({ indexes: [index] }, (ran) => outcomes.push(ran), BRIEF_SHARE));
      if (outcomes[0]) return outcomes[0];
      this.#runaways.add(heading, expected);
    }
    return (await this.#runAround(suspect, expected, NOT_RUN)).outcome;
  }

  /**
   * Runs the base alone to find out which side was stopped, since a change is not to blame if its base is stopped too.
   */
  async #afterStop(culprit: NumberedCase, error: TaskError): Promise<CaseOutcome> {
    const [index, heading] = culprit;
    const { sandbox, readParts } = this.#link;
    const base = await stopOf(
      this.#link.ask((check) => sandbox.run('tryBase', { ...check, index }, undefined, { readParts })),
    );
    const { outcome, runaway } = await this.#runAround(culprit, base ? { base } : { head: error }, '');
    this.#runaways.add(heading, runaway);
    return outcome;
  }

  /** Runs a case with a failure in place of each side that is known to be stopped. */
  async #runAround(
    found: NumberedCase,
    runaway: Runaway,
    preamble: string,
  ): Promise<{ outcome: CaseOutcome; runaway: Runaway }> {
    const [index, heading] = found;
    const { base, head } = runaway;
    if (head && !base) return { outcome: stoppedCase(heading, head, preamble), runaway };
    const outcomes: CaseOutcome[] = [];
    const known = obstaclesOf(heading, runaway, preamble);
    const error = await stopOf(this.#run({ indexes: [index], known }, (ran) => outcomes.push(ran)));
    const [outcome] = outcomes;
    if (outcome) return { outcome, runaway };
    if (error === undefined) throw new Error(`case ${index} is not in the plan`);
    return this.#runAround(found, head ? { head } : { base, head: error }, preamble);
  }

  #run(orders: CaseOrders, onOutcome: (outcome: CaseOutcome) => void, timeShare?: number): Promise<true> {
    const { sandbox, readParts } = this.#link;
    const left = [...orders.indexes];
    const onProgress = (sent: SentOutcome): void => {
      onOutcome(this.#receive(left.shift() ?? 0, sent));
      if (sent.stamp) this.keep?.(sent);
    };
    const wantsStamps = this.keep !== undefined;
    return this.#link.ask((check) =>
      sandbox.run('runCases', { ...check, ...orders, wantsStamps }, onProgress, { timeShare, readParts }),
    );
  }
}

import { randomUUID } from 'node:crypto';
import type { Heading } from '../check/case/heading.ts';
import type { KnownObstacles } from '../check/case/run-case.ts';
import { casesToTrace, type Trace } from '../check/causes/situations.ts';
import { type Evidence, joinEvidence } from '../check/evidence.ts';
import type { ListedDocument } from '../check/listing.ts';
import type { CaseOutcome, SearchResult } from '../check/outcome.ts';
import type { CheckInput } from '../check/plan.ts';
import type { CheckReport } from '../check/report.ts';
import type { Survey } from '../check/survey/report.ts';
import { conclude } from '../check/verdict/conclude.ts';
import { CONFIG_FILE } from '../config/config.ts';
import { isProjectFile } from '../repository/code/projects.ts';
import { isSuiteFile } from '../repository/documents/xprin-suites.ts';
import { TaskError } from '../sandbox/errors.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { PartReader } from '../snapshots/open.ts';
import { NO_SUITES, type SuiteResults } from '../suites/results.ts';
import type { MeasuredOutcome } from './check-tasks.ts';
import { limitReport } from './output-limits.ts';
import type { PackedReport } from './packed-report.ts';
import { type Answer, asSent, type CheckRef, valueOf } from './plans.ts';
import {
  BRIEF_SHARE,
  NOT_RUN,
  obstaclesOf,
  type Runaway,
  Runaways,
  stoppedCase,
  stoppedSearch,
  stoppedSurvey,
} from './runaways.ts';
import { type OpenSnapshot, partReaderOf } from './snapshots/open-snapshot.ts';
import type { Tasks } from './tasks.ts';

/** Small enough to share work evenly, and large enough that asking for it costs nothing. */
const CASES_PER_TASK = 20;
const SEARCHES_AT_ONCE = 2;

export type SandboxedInput = Omit<CheckInput, 'snapshots'> & { readonly snapshots?: readonly OpenSnapshot[] };

/** A check whose files are parsed and run only in a sandbox. Its methods throw an `InputError` if it cannot run. */
export class SandboxedCheck {
  readonly #sandbox: Sandbox<Tasks>;
  readonly #input: CheckInput;
  readonly #readParts: PartReader;
  readonly #id: string;
  readonly #runaways = new Runaways();
  /** The length of each outcome as JSON, by the index of its case. */
  readonly #sizes: number[] = [];
  #characters = 0;

  /** One `id` must always stand for the same input. */
  constructor(sandbox: Sandbox<Tasks>, { snapshots = [], ...input }: SandboxedInput, id: string = randomUUID()) {
    this.#sandbox = sandbox;
    this.#input = { ...input, snapshots: snapshots.map(({ cluster, files }) => ({ cluster, files })) };
    this.#readParts = partReaderOf(snapshots);
    this.#id = id;
  }

  documents(): Promise<ListedDocument[]> {
    return this.#ask((check) => this.#sandbox.run('listDocuments', check));
  }

  cases(): Promise<Heading[]> {
    return this.#ask((check) => this.#sandbox.run('findCases', check));
  }

  /** Runs every case, on up to `processes` at once. */
  async runAll(processes: number, onProgress?: (done: number, total: number) => void): Promise<CaseOutcome[]> {
    const cases = await this.cases();
    const outcomes: CaseOutcome[] = [];
    let [next, done] = [0, 0];
    const work = async (): Promise<void> => {
      while (next < cases.length) {
        const first = next;
        next += CASES_PER_TASK;
        const slice = await this.runCases(first, cases.slice(first, next), () => onProgress?.(++done, cases.length));
        for (const [offset, outcome] of slice.entries()) outcomes[first + offset] = outcome;
      }
    };
    await Promise.all(Array.from({ length: processes }, work));
    return outcomes;
  }

  /** Runs consecutive cases, of which the first has the given index. One that hits a limit fails alone. */
  async runCases(first: number, cases: readonly Heading[], onCase?: () => void): Promise<CaseOutcome[]> {
    const outcomes: CaseOutcome[] = [];
    const add = (outcome: CaseOutcome): void => {
      outcomes.push(outcome);
      onCase?.();
    };
    for (let heading = cases[0]; heading; heading = cases[outcomes.length]) {
      const next = first + outcomes.length;
      const expected = this.#runaways.expectedOf(heading);
      if (expected) {
        add(await this.#runSuspect(next, heading, expected));
        continue;
      }
      const waiting = cases.slice(outcomes.length);
      const end = waiting.findIndex((other) => this.#runaways.expectedOf(other));
      const indexes = waiting.slice(0, end < 0 ? undefined : end).map((_, offset) => next + offset);
      const error = await stopOf(this.#run(indexes, add));
      const culprit = cases[outcomes.length];
      if (error && culprit) add(await this.#afterStop(first + outcomes.length, culprit, error));
    }
    return outcomes;
  }

  /** Other cases of its Composition ran away, but it may be sound, and then it deserves its own outcome. */
  async #runSuspect(index: number, heading: Heading, expected: Runaway): Promise<CaseOutcome> {
    if (this.#runaways.isWorthTrying(heading)) {
      const outcomes: CaseOutcome[] = [];
      // A new process reads the files first, which must not use up the brief try.
      await this.#run([], () => {});
      await stopOf(this.#run([index], (ran) => outcomes.push(ran), { timeShare: BRIEF_SHARE }));
      if (outcomes[0]) return outcomes[0];
      this.#runaways.add(heading, expected);
    }
    return (await this.#runAround(index, heading, expected, NOT_RUN)).outcome;
  }

  /**
   * Runs the base alone to find out which side was stopped, since a change is not to blame if its base is stopped too.
   */
  async #afterStop(index: number, heading: Heading, error: TaskError): Promise<CaseOutcome> {
    const base = await stopOf(
      this.#ask((check) =>
        this.#sandbox.run('tryBase', { ...check, index }, undefined, { readParts: this.#readParts }),
      ),
    );
    const { outcome, runaway } = await this.#runAround(index, heading, base ? { base } : { head: error }, '');
    this.#runaways.add(heading, runaway);
    return outcome;
  }

  /** Runs a case with a failure in place of each side that is known to be stopped. */
  async #runAround(
    index: number,
    heading: Heading,
    runaway: Runaway,
    preamble: string,
  ): Promise<{ outcome: CaseOutcome; runaway: Runaway }> {
    const { base, head } = runaway;
    if (head && !base) return { outcome: stoppedCase(heading, head, preamble), runaway };
    const outcomes: CaseOutcome[] = [];
    const error = await stopOf(
      this.#run([index], (ran) => outcomes.push(ran), { known: obstaclesOf(heading, runaway, preamble) }),
    );
    const [outcome] = outcomes;
    if (outcome) return { outcome, runaway };
    if (error === undefined) throw new Error(`case ${index} is not in the plan`);
    return this.#runAround(index, heading, head ? { head } : { base, head: error }, preamble);
  }

  #run(
    indexes: readonly number[],
    onOutcome: (outcome: CaseOutcome) => void,
    { known, timeShare }: { known?: KnownObstacles; timeShare?: number } = {},
  ): Promise<true> {
    const left = [...indexes];
    const onProgress = ({ outcome, characters }: MeasuredOutcome): void => {
      // A slice that is run again must not count twice.
      const index = left.shift() ?? 0;
      this.#characters += characters - (this.#sizes[index] ?? 0);
      this.#sizes[index] = characters;
      limitReport(this.#characters);
      onOutcome(outcome);
    };
    return this.#ask((check) =>
      this.#sandbox.run('runCases', { ...check, indexes, known }, onProgress, {
        timeShare,
        readParts: this.#readParts,
      }),
    );
  }

  /** Runs the test suites too, unless it is given their results. */
  async conclude(outcomes: readonly CaseOutcome[], given?: SuiteResults): Promise<CheckReport> {
    const suites = given ?? (await this.#runSuites());
    return conclude(
      outcomes,
      (evidence) => this.#ask((check) => this.#sandbox.run('findings', { ...check, evidence, suites })),
      await this.#searchAll({ evidence: joinEvidence(outcomes.map(({ evidence }) => evidence)) }),
      await this.#traceAll(casesToTrace(outcomes)),
    );
  }

  /** Generates XRs for each Composition whose inputs changed. */
  async #searchAll(ofCases: { evidence: Evidence } | { slices: readonly string[] }): Promise<SearchResult[]> {
    const targets = await this.#ask((check) => this.#sandbox.run('findTargets', { ...check, ...ofCases }));
    const searchOf = ({ index }: { index: number }): Promise<SearchResult> =>
      this.#ask((check) => this.#sandbox.run('search', { ...check, index }));
    return eachOrStopped(targets, searchOf, stoppedSearch);
  }

  /** Finds the edits behind the changes of some cases. One that is stopped only leaves its causes unsure. */
  async #traceAll(indexes: readonly number[]): Promise<Trace[]> {
    const traceOf = async (index: number): Promise<Trace[]> => [
      await this.#ask((check) =>
        this.#sandbox.run('trace', { ...check, index }, undefined, { readParts: this.#readParts }),
      ),
    ];
    return (await eachOrStopped(indexes, traceOf, () => [])).flat();
  }

  /** Runs examples and generated XRs through every Composition. */
  async survey(wantsExamples: boolean): Promise<Survey[]> {
    const compositions = await this.#ask((check) => this.#sandbox.run('findSurveys', check));
    const surveyOf = (_: unknown, index: number): Promise<Survey> =>
      this.#ask((check) => this.#sandbox.run('survey', { ...check, index, wantsExamples }));
    return eachOrStopped(compositions, surveyOf, stoppedSurvey);
  }

  async #runSuites(): Promise<SuiteResults> {
    const { head } = this.#input;
    const hasTests = (name: string): boolean => name === CONFIG_FILE && (head.get(name) ?? '').includes('tests');
    const file = [...head.keys()].find((name) => isSuiteFile(name) || isProjectFile(name) || hasTests(name));
    if (file === undefined) return NO_SUITES;
    try {
      return await this.#ask((check) =>
        this.#sandbox.run('runSuites', check, undefined, { readParts: this.#readParts }),
      );
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      const at = { file, line: 1 };
      return {
        head: [
          {
            tool: isSuiteFile(file) ? 'xprin' : 'crosscheck',
            name: 'all',
            ...at,
            problems: [{ ...at, message: error.message }],
          },
        ],
        base: [],
      };
    }
  }

  /** Concludes it in the sandbox, from lists of outcomes as JSON text. */
  async pack(slices: readonly string[]): Promise<PackedReport> {
    const suites = await this.#runSuites();
    const searches = await this.#searchAll({ slices });
    const traces = await this.#traceAll(await this.#sandbox.run('findTraces', { slices }));
    return this.#ask((check) => this.#sandbox.run('packReport', { ...check, slices, suites, searches, traces }));
  }

  async #ask<Value>(task: (check: CheckRef) => Promise<Answer<Value>>): Promise<Value> {
    const answer = await task({ id: this.#id });
    const lacksPlan = answer.value === undefined && answer.failure === undefined;
    return valueOf(lacksPlan ? await task({ id: this.#id, input: asSent(this.#input) }) : answer);
  }
}

/** Runs a task for each item, a few at once. One that the sandbox stops does not stop the others. */
async function eachOrStopped<Item, Result>(
  items: readonly Item[],
  task: (item: Item, index: number) => Promise<Result>,
  stopped: (item: Item, error: TaskError) => Result,
): Promise<Result[]> {
  const waiting = items.entries();
  const results: Result[] = [];
  const work = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      const error = await stopOf(task(item, index).then((result) => (results[index] = result)));
      if (error) results[index] = stopped(item, error);
    }
  };
  await Promise.all(Array.from({ length: SEARCHES_AT_ONCE }, work));
  return results;
}

/** Why the sandbox stopped a task, if it did. */
async function stopOf(task: Promise<unknown>): Promise<TaskError | undefined> {
  try {
    await task;
    return undefined;
  } catch (error) {
    if (error instanceof TaskError) return error;
    throw error;
  }
}

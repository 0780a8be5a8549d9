import { randomUUID } from 'node:crypto';
import type { Heading } from '../../check/case/heading.ts';
import { casesToTrace, type Trace } from '../../check/causes/situations.ts';
import { type Evidence, joinEvidence } from '../../check/evidence.ts';
import type { ListedDocument } from '../../check/listing.ts';
import type { CaseOutcome, SearchResult } from '../../check/outcome.ts';
import type { CheckInput } from '../../check/plan.ts';
import type { CheckReport } from '../../check/report.ts';
import type { Survey } from '../../check/survey/report.ts';
import { conclude } from '../../check/verdict/conclude.ts';
import { CONFIG_FILE } from '../../config/config.ts';
import { isProjectFile } from '../../repository/code/projects.ts';
import { isSuiteFile } from '../../repository/documents/xprin-suites.ts';
import { TaskError } from '../../sandbox/errors.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { PartReader } from '../../snapshots/open.ts';
import { NO_SUITES, type SuiteResults } from '../../suites/results.ts';
import { type OpenSnapshot, partReaderOf } from '../snapshots/open-snapshot.ts';
import type { Tasks } from '../tasks.ts';
import { CaseRunner, type Progress } from './case-runner.ts';
import { CheckLink, stopOf } from './check-link.ts';
import type { SentOutcome } from './check-tasks.ts';
import type { PackedReport } from './packed-report.ts';
import { stoppedSearch, stoppedSurvey } from './runaways.ts';

/** Fewer take no longer than the command takes to start. */
const FEWEST_CASES_KEPT = 50;
const SEARCHES_AT_ONCE = 2;

export type SandboxedInput = Omit<CheckInput, 'snapshots'> & { readonly snapshots?: readonly OpenSnapshot[] };

/** Where outcomes are kept from one check to the next, under the name of their stamps. */
export interface OutcomeCache {
  read(name: string): Promise<readonly SentOutcome[]>;
  write(name: string, outcomes: readonly SentOutcome[]): Promise<void>;
}

/** The same for a check that runs in slices, which adds each outcome as it comes. */
export interface OutcomeMemory {
  read(name: string): readonly SentOutcome[];
  add(name: string, outcome: SentOutcome): void;
}

/** A check whose files are parsed and run only in a sandbox. Its methods throw an `InputError` if it cannot run. */
export class SandboxedCheck {
  readonly #link: CheckLink;
  readonly #sandbox: Sandbox<Tasks>;
  readonly #readParts: PartReader;
  readonly #runner: CaseRunner;
  /** By the index of the case. */
  #recalled: readonly (SentOutcome | undefined)[] = [];

  /** One `id` must always stand for the same input. */
  constructor(sandbox: Sandbox<Tasks>, { snapshots = [], ...given }: SandboxedInput, id: string = randomUUID()) {
    const input = { ...given, snapshots: snapshots.map(({ cluster, files }) => ({ cluster, files })) };
    this.#sandbox = sandbox;
    this.#readParts = partReaderOf(snapshots);
    this.#link = new CheckLink(sandbox, input, this.#readParts, id);
    this.#runner = new CaseRunner(this.#link);
  }

  documents(): Promise<ListedDocument[]> {
    return this.#link.ask((check) => this.#sandbox.run('listDocuments', check));
  }

  cases(): Promise<Heading[]> {
    return this.#link.ask((check) => this.#sandbox.run('findCases', check));
  }

  /** Runs every case that the cache has no outcome for, on up to `processes` at once. */
  async runAll(processes: number, onProgress?: Progress, cache?: OutcomeCache): Promise<CaseOutcome[]> {
    const cases = await this.cases();
    const name = cache ? await this.#nameStamps(cases) : null;
    if (!cache || name === null) return this.#runner.runAll(cases, [], processes, onProgress);

    const known = await this.#match(await cache.read(name));
    const fresh: SentOutcome[] = [];
    this.#runner.keep = (sent) => fresh.push(sent);
    const outcomes = await this.#runner.runAll(cases, known, processes, onProgress);
    if (fresh.length > 0) await cache.write(name, [...known.filter((sent) => sent !== undefined), ...fresh]);
    return outcomes;
  }

  /** Has `runCases` leave out those of all the `cases` that an earlier check has run, and remember the others. */
  async recall(cases: readonly Heading[], memory: OutcomeMemory): Promise<void> {
    const name = await this.#nameStamps(cases);
    if (name === null) return;
    this.#recalled = await this.#match(memory.read(name));
    this.#runner.keep = (sent) => memory.add(name, sent);
  }

  /** Null if outcomes cannot be kept, or are not worth it. */
  async #nameStamps(cases: readonly Heading[]): Promise<string | null> {
    return cases.length < FEWEST_CASES_KEPT ? null : this.#link.ask((check) => this.#sandbox.run('nameStamps', check));
  }

  /** For each case, the earlier outcome that holds for it. */
  async #match(earlier: readonly SentOutcome[]): Promise<(SentOutcome | undefined)[]> {
    const stamps = earlier.flatMap(({ stamp }) => stamp ?? []);
    if (stamps.length === 0) return [];
    const places = await this.#link.ask((check) => this.#sandbox.run('matchStamps', { ...check, stamps }));
    return places.map((place) => earlier[place]);
  }

  /** Runs consecutive cases, of which the first has the given index. One that hits a limit fails alone. */
  runCases(first: number, cases: readonly Heading[]): Promise<CaseOutcome[]> {
    return this.#runner.runUnknown(
      cases.map((heading, offset) => [first + offset, heading]),
      this.#recalled,
    );
  }

  /** Runs the test suites too, unless it is given their results. */
  async conclude(outcomes: readonly CaseOutcome[], given?: SuiteResults): Promise<CheckReport> {
    const suites = given ?? (await this.#runSuites());
    return conclude(
      outcomes,
      (evidence) => this.#link.ask((check) => this.#sandbox.run('findings', { ...check, evidence, suites })),
      await this.#searchAll({ evidence: joinEvidence(outcomes.map(({ evidence }) => evidence)) }),
      await this.#traceAll(casesToTrace(outcomes)),
    );
  }

  /** Generates XRs for each Composition whose inputs changed. */
  async #searchAll(ofCases: { evidence: Evidence } | { slices: readonly string[] }): Promise<SearchResult[]> {
    const targets = await this.#link.ask((check) => this.#sandbox.run('findTargets', { ...check, ...ofCases }));
    const searchOf = ({ index }: { index: number }): Promise<SearchResult> =>
      this.#link.ask((check) => this.#sandbox.run('search', { ...check, index }));
    return eachOrStopped(targets, searchOf, stoppedSearch);
  }

  /** Finds the edits behind the changes of some cases. One that is stopped only leaves its causes unsure. */
  async #traceAll(indexes: readonly number[]): Promise<Trace[]> {
    const traceOf = async (index: number): Promise<Trace[]> => [
      await this.#link.ask((check) =>
        this.#sandbox.run('trace', { ...check, index }, undefined, { readParts: this.#readParts }),
      ),
    ];
    return (await eachOrStopped(indexes, traceOf, () => [])).flat();
  }

  /** Runs examples and generated XRs through every Composition. */
  async survey(wantsExamples: boolean): Promise<Survey[]> {
    const compositions = await this.#link.ask((check) => this.#sandbox.run('findSurveys', check));
    const surveyOf = (_: unknown, index: number): Promise<Survey> =>
      this.#link.ask((check) => this.#sandbox.run('survey', { ...check, index, wantsExamples }));
    return eachOrStopped(compositions, surveyOf, stoppedSurvey);
  }

  async #runSuites(): Promise<SuiteResults> {
    const { head } = this.#link.input;
    const hasTests = (name: string): boolean => name === CONFIG_FILE && (head.get(name) ?? '').includes('tests');
    const file = [...head.keys()].find((name) => isSuiteFile(name) || isProjectFile(name) || hasTests(name));
    if (file === undefined) return NO_SUITES;
    try {
      return await this.#link.ask((check) =>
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
    return this.#link.ask((check) => this.#sandbox.run('packReport', { ...check, slices, suites, searches, traces }));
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

import { fieldAt } from '../../../functions/paths.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Covered } from '../../coverage/covered.ts';
import { idOf } from '../../coverage/points.ts';
import { FieldFinder } from '../code/field-finder.ts';
import { type Changed, marksOf, type Outcome, type Reach, reachOf, settledSides } from '../code/reach.ts';
import type { Trial, Trials } from '../trial.ts';
import { type Candidate, isReserved } from '../xrs/candidate.ts';
import { type Field, fieldsOfBoth } from '../xrs/fields.ts';
import type { Shape } from '../xrs/shape.ts';

/** The search ends at either limit, though never before `MIN_TRIALS`. See `Trials.work`. */
const MAX_WORK = 16_000;
const MAX_TRIALS = 400;
const MIN_TRIALS = 40;
/** A large Composition gets this much more while changed code is unreached, since a blind approval costs more than time. */
const STRETCH = 2;

/** A trial that rendered and reached new code, and so is worth varying. */
export interface Host extends Reach {
  readonly trial: Trial;
  /** The length of its XR as JSON. A fuller one gives the code more values to compare. */
  readonly size: number;
  /** The fields that it was the first to look for. */
  readonly found: readonly Field[];
}

/** What the trials of one search have reached and shown so far. */
export class Frontier {
  /** Every trial that showed an effect. */
  readonly telling: Trial[] = [];
  /** Trials with text that was picked to do harm. What they show is never held. */
  readonly contrived: Trial[] = [];
  /** Every trial that reached new code, whether or not it rendered. */
  readonly reaching: Trial[] = [];
  readonly hosts: Host[] = [];
  /** Those that the XRD declares, and those that the code has looked for. */
  readonly fields: Field[];
  /** The changed code, by `idOf` and side, and whether any host has reached it. */
  readonly changed = new Map<string, Changed>();
  /** The text of each line that some host has run. */
  readonly linesRun = new Set<string>();
  readonly #outcomes = new Map<string, Outcome>();
  readonly #trials: Trials;
  readonly #finder: FieldFinder;
  readonly #marks = new Map<string, Set<unknown>>();
  readonly #seen = new Set<Trial>();

  constructor(trials: Trials, shape: Shape) {
    this.#trials = trials;
    this.#finder = new FieldFinder(shape);
    const named = Object.keys(fieldAt(shape.smallest ?? shape.examples[0], ['metadata']) ?? {})
      .filter((field) => field === 'name' || field === 'namespace')
      .map((field) => ({ path: ['metadata', field], schema: undefined, isOptional: false }));
    this.fields = [
      ...fieldsOfBoth(shape.before, shape.after).filter(({ path }) => !isReserved(path[1] ?? '')),
      ...named,
    ];
  }

  /** Whether some XR renders that could exist today. */
  get hasStart(): boolean {
    return this.hosts.some(({ trial }) => trial.standing === 'old' || trial.base === undefined);
  }

  get hasUnreached(): boolean {
    return [...this.changed.values()].some(({ reached }) => !reached);
  }

  /** The conditions that most likely keep changed code unreached: the nearest that have gone only one way. */
  guards(): Outcome[] {
    const oneWay = [...this.#outcomes.values()].filter(({ reached }) => !reached);
    const guards = [...this.changed.values()]
      .filter(({ reached }) => !reached)
      .flatMap(({ side, file, line, branch = '' }) => {
        const near = oneWay
          .filter((other) => other.side === side && other.file === file)
          .sort((left, right) => Math.abs(left.line - line) - Math.abs(right.line - line));
        // A variable waits for the code that reads it, however far away that is.
        const variable = /^uses (.*)/.exec(branch)?.[1];
        const atReaders = variable ? near.filter(({ text }) => text.match(/[$\w]+/g)?.includes(variable)) : [];
        if (atReaders.length > 0) return atReaders;
        // KCL may have the condition after the code.
        return [near.find((other) => other.line <= line), near.find((other) => other.line > line)];
      });
    return [...new Set(guards)].filter((guard) => guard !== undefined);
  }

  /** One that could exist today is the better start, however little it reaches. */
  richest(hosts: readonly Host[] = this.hosts): Trial | undefined {
    const weightOf = ({ trial, lines }: Host): number => lines.size + (trial.standing === 'old' ? 1e6 : 0);
    return hosts.toSorted((left, right) => weightOf(right) - weightOf(left) || right.size - left.size)[0]?.trial;
  }

  hasBudget(share = 1): boolean {
    const { count, work } = this.#trials;
    const part = share * (share === 1 && this.hasUnreached ? STRETCH : 1);
    return count < MIN_TRIALS * part || (count < MAX_TRIALS * share && work < MAX_WORK * part);
  }

  /** One that `isKept` becomes a host even if it reaches nothing new. */
  async try(candidate: Candidate, { isKept = false } = {}): Promise<Trial> {
    const trial = await this.#trials.run(candidate);
    const isSeen = this.#seen.has(trial);
    if (isKept ? this.reaching.includes(trial) : isSeen) return trial;
    this.#seen.add(trial);
    if (!isSeen && trial.effects.length > 0) this.telling.push(trial);
    if (!this.#addMarksOf(trial) && !isKept && this.hosts.length > 0) return trial;

    this.reaching.push(trial);
    const found = this.#finder.newFieldsIn(trial);
    this.fields.push(...found);
    if (trial.standing === 'neither') return trial;

    const reach = reachOf(trial);
    this.hosts.push({ trial, found, size: JSON.stringify(candidate).length, ...reach });
    for (const line of reach.lines) this.linesRun.add(line);
    merge(this.changed, reach.changed);
    merge(this.#outcomes, reach.outcomes);
    return trial;
  }

  /** Tells whether any is new for a trial of its standing. */
  #addMarksOf(trial: Trial): boolean {
    return settledSides(trial)
      .map(({ name, side, settlement }) => {
        const known = remembered(this.#marks, `${trial.standing} ${name}`, () => new Set<unknown>());
        const before = known.size;
        for (const mark of [name, ...marksOf(side, settlement)]) known.add(mark);
        return known.size > before;
      })
      .includes(true);
  }
}

function merge<Item extends Covered>(known: Map<string, Item>, items: readonly Item[]): void {
  for (const item of items) {
    const id = `${item.side} ${idOf(item)}`;
    if (!known.get(id)?.reached) known.set(id, item);
  }
}

import { fieldAt } from '../../functions/paths.ts';
import { idOf } from '../coverage/points.ts';
import type { Covered } from '../evidence.ts';
import { FieldFinder } from './code/field-finder.ts';
import { type Reach, reachOf } from './code/reach.ts';
import type { Trial, Trials } from './trial.ts';
import { type Candidate, isReserved } from './xrs/candidate.ts';
import { type Field, fieldsOfBoth } from './xrs/fields.ts';
import type { Shape } from './xrs/shape.ts';

/** The search ends at either limit, though never before `MIN_TRIALS`. See `Trials.work`. */
const MAX_WORK = 16_000;
const MAX_TRIALS = 400;
const MIN_TRIALS = 40;

/** A trial that rendered and reached new code, and so is worth varying. */
export interface Host extends Reach {
  readonly trial: Trial;
  /** The length of its XR as JSON. A fuller one gives the code more values to compare. */
  readonly size: number;
}

/** What the trials of one search have reached and shown so far. */
export class Frontier {
  /** Every trial that showed an effect. */
  readonly telling: Trial[] = [];
  /** Every trial that reached new code, whether or not it rendered. */
  readonly reaching: Trial[] = [];
  readonly hosts: Host[] = [];
  /** Those that the XRD declares, and those that the code has looked for. */
  readonly fields: Field[];
  /** The changed code, by `idOf` and side, and whether any host has reached it. */
  readonly changed = new Map<string, Covered>();
  readonly #trials: Trials;
  readonly #finder: FieldFinder;
  readonly #marks = new Set<string>();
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

  /** One that could exist today is the better start, however little it reaches. */
  richest(hosts: readonly Host[] = this.hosts): Trial | undefined {
    const weightOf = ({ trial, lines }: Host): number => lines.size + (trial.standing === 'old' ? 1e6 : 0);
    return hosts.toSorted((left, right) => weightOf(right) - weightOf(left) || right.size - left.size)[0]?.trial;
  }

  hasBudget(share = 1): boolean {
    const { count, work } = this.#trials;
    return count < MIN_TRIALS * share || (count < MAX_TRIALS * share && work < MAX_WORK * share);
  }

  /** One that `isKept` becomes a host even if it reaches nothing new. */
  async try(candidate: Candidate, { isKept = false } = {}): Promise<Trial> {
    const trial = await this.#trials.run(candidate);
    const isSeen = this.#seen.has(trial);
    if (isKept ? this.reaching.includes(trial) : isSeen) return trial;
    this.#seen.add(trial);
    if (!isSeen && trial.effects.length > 0) this.telling.push(trial);
    const reach = reachOf(trial);
    const marks = [...reach.marks, ''].map((mark) => `${trial.standing} ${mark}`);
    if (!isKept && marks.every((mark) => this.#marks.has(mark)) && this.hosts.length > 0) return trial;

    for (const mark of marks) this.#marks.add(mark);
    this.reaching.push(trial);
    this.fields.push(...this.#finder.newFieldsIn(trial));
    if (trial.standing === 'neither') return trial;

    this.hosts.push({ trial, size: JSON.stringify(candidate).length, ...reach });
    for (const covered of reach.changed) {
      const id = `${covered.side} ${idOf(covered)}`;
      if (!this.changed.get(id)?.reached) this.changed.set(id, covered);
    }
    return trial;
  }
}

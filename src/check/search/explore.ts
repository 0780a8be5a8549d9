import { outputsNeededBy } from '../../diagnostics/rules/missing-mock.ts';
import { fieldAt } from '../../functions/paths.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Side } from '../case/run/side.ts';
import { FieldFinder, reachOf } from './code/reach.ts';
import { movesAcross, movesAt, type Site, sitesOf } from './code/sites.ts';
import { type Statement, statementsIn } from './code/statements.ts';
import type { Trial, Trials } from './trial.ts';
import { type Candidate, type Edit, edited, editsBetween, OUTPUTS } from './xrs/candidate.ts';
import { type Field, fieldsOfBoth, nameOfField } from './xrs/fields.ts';
import { FREE_TEXT, smallestOf, textFor } from './xrs/samples.ts';
import { filledIn, type Shape } from './xrs/shape.ts';
import { standInFieldsOf } from './xrs/stand-in-fields.ts';

/** The search ends at either limit, though never before `MIN_TRIALS`. See `Trials.work`. */
const MAX_WORK = 16_000;
const MAX_TRIALS = 400;
const MIN_TRIALS = 40;
/** The part of those limits that filling in an XR may use. */
const SHARE_OF_GROWING = 0.3;
/** The part after which it ends if the changed code has been reached, and all values that are named in it tried. */
const SHARE_ONCE_REACHED = 0.4;
const MAX_REPAIRS = 4;

/** A trial that rendered, with the text of each line that it ran. */
interface Host {
  readonly trial: Trial;
  readonly lines: ReadonlySet<string>;
}

/**
 * Looks for XRs on which the base and the head differ. It starts from the smallest XR, the real ones and the fullest.
 * Then it goes through the places where the code decides something, nearest to the change first, and tries the values
 * that are named there on an XR that gets that far. An XR that reaches new code is varied in its turn.
 */
export class Exploration {
  /** Every trial that showed an effect. */
  readonly telling: Trial[] = [];
  /** Every trial that reached new code. */
  readonly reaching: Trial[] = [];
  readonly #trials: Trials;
  readonly #shape: Shape;
  readonly #finder: FieldFinder;
  readonly #fields: Field[];
  readonly #hosts: Host[] = [];
  readonly #reached = new Set<string>();
  /** The changed lines that no trial has run, by place. */
  readonly #unreached = new Set<string>();
  readonly #seen = new Set<Trial>();

  constructor(trials: Trials, shape: Shape) {
    this.#trials = trials;
    this.#shape = shape;
    this.#finder = new FieldFinder(shape);
    const named = Object.keys(fieldAt(shape.smallest ?? shape.examples[0], ['metadata']) ?? {})
      .filter((field) => field === 'name' || field === 'namespace')
      .map((field) => ({ path: ['metadata', field], schema: undefined, isOptional: false }));
    this.#fields = [...fieldsOfBoth(shape.before, shape.after), ...named];
  }

  /** Gives the plainest XR that renders, against which findings are described. Nothing if none does. */
  async run(): Promise<Trial | undefined> {
    const { smallest, examples, before, after } = this.#shape;
    const seeds = [...(smallest ? [smallest] : []), ...examples];
    for (const seed of seeds) await this.#try(seed);
    if (!this.#hasOldHost) await this.#repair(smallest ?? examples[0] ?? {});
    const origin = (this.#hosts.find(({ trial }) => trial.standing === 'old') ?? this.#hosts[0])?.trial;
    if (origin === undefined) return undefined;

    for (const move of movesAcross(before, after)) await this.#tryMove(origin.candidate, move);
    const { candidate } = this.#richest(this.#hosts) ?? origin;
    const grown = await this.#grow(candidate, editsBetween(candidate, filledIn(candidate, this.#shape)));
    // The keys that code looks up in a map show only once the map is there.
    this.#fields.push(
      ...this.#finder.newFieldsIn(await this.#trials.run(grown)),
      ...standInFieldsOf(this.#trials.context.standIns),
    );
    await this.#visitSites(origin);
    return origin;
  }

  get #hasOldHost(): boolean {
    return this.#hosts.some(({ trial }) => trial.standing === 'old' || trial.base === undefined);
  }

  /** Code often needs fields that its XRD leaves optional or does not declare, or outputs of a certain form. */
  async #repair(smallest: Candidate): Promise<void> {
    const { before, examples } = this.#shape;
    const fullest = filledIn(smallest, this.#shape);
    const objects = this.#fields.filter(
      ({ schema, path }) => schema?.type === 'object' && !path.includes(0) && !path.includes(FREE_TEXT),
    );
    const withObjects = objects.reduce(
      (candidate, { path, schema }) =>
        fieldAt(candidate, path) ? candidate : edited(candidate, [{ path, value: smallestOf(schema, '') }], before),
      smallest,
    );
    const withSwitchesOff = edited(
      fullest,
      editsBetween(smallest, fullest)
        .filter(({ value }) => value === true)
        .map(({ path }) => ({ path, value: false })),
    );
    const starts = [smallest, ...examples.slice(0, 1), withObjects, withSwitchesOff, fullest];
    for (const start of starts) if (!this.#hasOldHost) await this.#try(start);
    for (const start of starts) {
      if (this.#hasOldHost) return;
      const { base, head } = await this.#try(start);
      const [failed] = (base ?? head).settlements;
      const outputs = failed ? await outputsNeededBy(failed) : [];
      await this.#try(
        edited(
          start,
          outputs.map(({ key, field, value }) => ({ path: [OUTPUTS, key, ...field], value })),
        ),
      );
    }
    for (let round = 0; round < MAX_REPAIRS && !this.#hasOldHost; round++) {
      const missed = this.#fields.filter(
        ({ schema, path }) => schema === undefined && path[0] !== OUTPUTS && fieldAt(fullest, path) === undefined,
      );
      await this.#try(
        edited(
          fullest,
          missed.map((field) => ({ path: field.path, value: textFor(nameOfField(field), undefined) })),
        ),
      );
    }
  }

  /** Adds as many of the edits as leave the XR valid and rendering. */
  async #grow(start: Candidate, edits: readonly Edit[]): Promise<Candidate> {
    if (edits.length === 0 || !this.#hasBudget(SHARE_OF_GROWING)) return start;
    const { candidate, standing } = await this.#try(edited(start, edits, this.#shape.before));
    if (standing !== 'neither') return candidate;
    const middle = edits.length >> 1;
    return middle === 0 ? start : this.#grow(await this.#grow(start, edits.slice(0, middle)), edits.slice(middle));
  }

  /** A site waits until some XR has reached it. Those that none seems to reach come last, as lines are not always known. */
  async #visitSites(origin: Trial): Promise<void> {
    const sites = sitesOf(this.#statementsOf('base'), this.#statementsOf('head'));
    const waiting = new Set(sites);
    while (waiting.size > 0 && this.#hasBudget()) {
      const next = [...waiting].find((site) => this.#hostsAt(site).length > 0);
      const [site] = next ? [next] : waiting;
      if (site === undefined) return;
      if (
        site.distance > 0 &&
        sites[0]?.distance === 0 &&
        this.#unreached.size === 0 &&
        !this.#hasBudget(SHARE_ONCE_REACHED)
      )
        return;
      waiting.delete(site);
      const hosts = next ? this.#hostsAt(site) : this.#hosts;
      const starts = new Set([this.#richest(hosts), site.distance === 0 ? hosts[0]?.trial : undefined]);
      for (const move of movesAt(site, this.#fields)) {
        for (const start of starts) if (start) await this.#tryMove(start.candidate, move, origin.candidate);
      }
    }
  }

  #hostsAt({ statement }: Site): readonly Host[] {
    return statement.isLine ? this.#hosts.filter(({ lines }) => lines.has(statement.text)) : this.#hosts;
  }

  #statementsOf(name: 'base' | 'head'): Statement[] {
    const sides = this.reaching.flatMap((trial): Side | [] => trial[name] ?? []);
    const [first] = sides;
    if (first === undefined) return [];
    const composition: JsonObject = first.inputs.choice.composition?.object ?? {};
    const xrd = name === 'base' ? this.#shape.xrds[0] : this.#shape.xrds.at(-1);
    const files = [...new Set(sides.flatMap(({ inputs }) => inputs.sourceFiles))].sort();
    return statementsIn(
      xrd ? [composition, xrd] : [composition],
      files.map((file) => first.inputs.revision.bundle.get(file) ?? ''),
    );
  }

  /** A full XR may not admit a move, as when two of its fields exclude each other. Then it is tried on the `fallback`. */
  async #tryMove(host: Candidate, move: readonly Edit[], fallback?: Candidate): Promise<void> {
    if (!this.#hasBudget()) return;
    const { standing } = await this.#try(edited(host, move, this.#shape.before));
    if (standing === 'neither' && fallback) await this.#tryMove(fallback, move);
  }

  async #try(candidate: Candidate): Promise<Trial> {
    const trial = await this.#trials.run(candidate);
    if (this.#seen.has(trial)) return trial;
    this.#seen.add(trial);
    if (trial.effects.length > 0) this.telling.push(trial);
    const { reached: reach, missed } = reachOf(trial);
    const marks = [...reach.keys(), ''].map((place) => `${trial.standing} ${place}`);
    if (marks.every((mark) => this.#reached.has(mark)) && this.#hosts.length > 0) return trial;

    for (const mark of marks) this.#reached.add(mark);
    this.reaching.push(trial);
    this.#fields.push(...this.#finder.newFieldsIn(trial));
    if (trial.standing === 'neither') return trial;

    this.#hosts.push({ trial, lines: new Set(reach.values()) });
    for (const place of missed) this.#unreached.add(place);
    for (const place of this.#unreached)
      if (this.#reached.has(`old ${place}`) || this.#reached.has(`new ${place}`)) this.#unreached.delete(place);
    return trial;
  }

  /** One that could exist today is the better start, however little it reaches. */
  #richest(hosts: readonly Host[]): Trial | undefined {
    const weightOf = ({ trial, lines }: Host): number => lines.size + (trial.standing === 'old' ? 1e6 : 0);
    return hosts.toSorted((left, right) => weightOf(right) - weightOf(left))[0]?.trial;
  }

  #hasBudget(share = 1): boolean {
    const { count, work } = this.#trials;
    return count < MIN_TRIALS * share || (count < MAX_TRIALS * share && work < MAX_WORK * share);
  }
}

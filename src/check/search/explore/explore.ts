import { schemaAt } from '../../../diagnostics/lists.ts';
import type { JsonObject } from '../../../manifests/json.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Side } from '../../case/run/side.ts';
import { fieldsWanted } from '../../case/stand-ins/reads.ts';
import { MAX_MATCHES } from '../../case/stand-ins/stand-ins.ts';
import { idOf } from '../../coverage/points.ts';
import { definitionsIn } from '../code/definitions.ts';
import { settledSides } from '../code/reach.ts';
import { movesAcross, reshapesText, type Site, sitesOf } from '../code/sites.ts';
import { definingLinesIn, numbersIn, type Statement, statementsIn } from '../code/statements.ts';
import { listOfSides, type Trial, type Trials } from '../trial.ts';
import { type Candidate, type Edit, edited, editsBetween, isReserved } from '../xrs/candidate.ts';
import { textsMissedBy, valuesOf } from '../xrs/fields.ts';
import { CONDITION_TYPES, withCondition, withConnectionDetails } from '../xrs/provider-states.ts';
import { filledIn, type Shape } from '../xrs/shape.ts';
import { matchCountsOf, standInFieldsOf } from '../xrs/stand-in-fields.ts';
import { Agenda } from './agenda.ts';
import { tryClashes } from './clashes.ts';
import { Frontier } from './frontier.ts';
import { openGates } from './gates.ts';
import { Leads } from './leads.ts';
import { tryLiterals } from './literals.ts';
import { tryOrdinaryText } from './ordinary-text.ts';
import { repair } from './repair.ts';
import { excuseRuledOut } from './ruled-out.ts';

/** The part of the budget that filling in an XR may use. */
const SHARE_OF_GROWING = 0.3;
const SHARE_WITH_NEW_FIELDS = 0.6;
/** The part after which the search ends if the changed code has been reached, and all values that are named in it tried. */
const SHARE_ONCE_REACHED = 0.4;
const MAX_READERS = 3;

/**
 * Looks for XRs on which the base and the head differ. It starts from the smallest XR, the real ones and the fullest.
 * Then it takes turns, nearest to the change first, between the values that the code names where it decides something
 * and those that runs were seen to look for. An XR that reaches new code is varied in its turn.
 */
export class Exploration {
  readonly frontier: Frontier;
  readonly #trials: Trials;
  readonly #shape: Shape;
  readonly #leads: Leads;

  constructor(trials: Trials, shape: Shape) {
    this.#trials = trials;
    this.#shape = shape;
    this.frontier = new Frontier(trials, shape);
    this.#leads = new Leads(this.frontier);
  }

  /** Gives the plainest XR that renders, against which findings are described. Nothing if none does. */
  async run(): Promise<Trial | undefined> {
    const { frontier } = this;
    const { smallest, examples, before, after } = this.#shape;
    for (const seed of [...(smallest ? [smallest] : []), ...examples]) await frontier.try(seed);
    if (!frontier.hasStart) await repair(frontier, smallest ?? examples[0] ?? {}, this.#shape);
    const origin = (frontier.hosts.find(({ trial }) => trial.standing === 'old') ?? frontier.hosts[0])?.trial;
    if (origin === undefined) return undefined;

    for (const move of movesAcross(before, after)) await this.#tryMove(origin.candidate, move);
    const { candidate } = frontier.richest() ?? origin;
    const grown = await this.#grow(candidate, editsBetween(candidate, filledIn(candidate, this.#shape)));
    // The keys that code looks up in a map show only once the map is there.
    await frontier.try(grown, { isKept: true });
    await frontier.try(await this.#grow(grown, textsMissedBy(grown, frontier.fields)), { isKept: true });
    await this.#tryNewFields(grown);
    frontier.fields.push(...standInFieldsOf(this.#trials.context.standIns));
    const statements = { base: this.#statementsOf('base'), head: this.#statementsOf('head') };
    const definitions = { base: definitionsIn(statements.base), head: definitionsIn(statements.head) };
    await this.#tryOtherForm(origin.candidate);
    await this.#tryConnectionDetails();
    await excuseRuledOut(frontier, origin.candidate, this.#shape, definitions);
    await tryLiterals(frontier, this.#trials.context.plan, this.#shape.before);
    const sites = sitesOf(statements.base, statements.head);
    await this.#tryMoreMatches(sites);
    await openGates(frontier, () => !this.#trials.hasBase || frontier.hasUnreached);
    const linesBehind = definingLinesIn([...statements.base, ...statements.head]);
    await this.#takeTurns(sites, origin.candidate, linesBehind);
    if (await this.#learnMoreOfStandIns(origin.candidate)) await this.#takeTurns(sites, origin.candidate, linesBehind);
    await this.#tryProviderFaults();
    await this.#varyEachField(origin.candidate);
    await excuseRuledOut(frontier, origin.candidate, this.#shape, definitions);
    await this.#tryAsNewXrs();
    await tryClashes(this.#trials, frontier);
    await tryOrdinaryText(this.#trials, frontier, sites);
    return origin;
  }

  /** Adds as many of the edits as leave the XR valid and rendering. */
  async #grow(start: Candidate, edits: readonly Edit[], share = SHARE_OF_GROWING): Promise<Candidate> {
    if (edits.length === 0 || !this.frontier.hasBudget(share)) return start;
    const { candidate, standing } = await this.frontier.try(edited(start, edits, this.#shape.before));
    if (standing !== 'neither') return candidate;
    const middle = edits.length >> 1;
    if (middle === 0) return start;
    return this.#grow(await this.#grow(start, edits.slice(0, middle), share), edits.slice(middle), share);
  }

  /**
   * A new feature mostly needs several of the fields that the change adds to the XRD. If it also removes some, no XR of
   * the base can take them, and the head's own smallest XR is filled in.
   */
  async #tryNewFields(fullest: Candidate): Promise<void> {
    const { before, after, smallestAfter } = this.#shape;
    const fillings = (start: Candidate): Edit[] =>
      editsBetween(start, filledIn(start, { ...this.#shape, before: after }));
    const added = fillings(fullest).filter(({ path }) => schemaAt(before, path) === undefined);
    if (added.length === 0) return;
    const { frontier } = this;
    const fitsHead = editsBetween({}, fullest, ['spec']).every(
      ({ path }) => isReserved(path[1] ?? '') || schemaAt(after, path),
    );
    if (!fitsHead) await this.#grow(smallestAfter, fillings(smallestAfter), SHARE_WITH_NEW_FIELDS);
    if (frontier.hasUnreached) await this.#grow(fullest, added, SHARE_WITH_NEW_FIELDS);
  }

  /** As a claim if the examples are XRs, and the other way round. */
  async #tryOtherForm(origin: Candidate): Promise<void> {
    const { otherForm } = this.#shape;
    const { hasUnreached } = this.frontier;
    if (otherForm && (hasUnreached || !this.#trials.hasBase))
      await this.#tryMove(this.frontier.richest()?.candidate ?? origin, otherForm, origin);
  }

  /** Code takes empty connection details for absent ones, and shows which keys it wants only once there is some key. */
  async #tryConnectionDetails(): Promise<void> {
    const { frontier } = this;
    const host = this.#trials.hasBase && !frontier.hasUnreached ? undefined : frontier.richest();
    if (host && [...frontier.linesRun].some((line) => /connectionDetails/i.test(line)))
      await frontier.try(edited(host.candidate, withConnectionDetails(host)), { isKept: true });
  }

  /** A selector's stand-in is one object, and a real one may find several: two, or more than a number in the change. */
  async #tryMoreMatches(sites: readonly Site[]): Promise<void> {
    const { frontier } = this;
    const limits = sites.flatMap(({ statement, distance }) => (distance === 0 ? numbersIn(statement) : []));
    const counts = new Set([
      2,
      Math.max(0, ...limits.filter((limit) => Number.isInteger(limit) && limit < MAX_MATCHES - 1)) + 2,
    ]);
    const host = frontier.richest();
    for (const path of host ? matchCountsOf(listOfSides(host)) : [])
      for (const value of counts) await this.#tryMove(host?.candidate ?? {}, [{ path, value }]);
  }

  /** Code that the first XRs did not reach may read further fields of a stand-in. Tells whether it did. */
  async #learnMoreOfStandIns(origin: Candidate): Promise<boolean> {
    const { frontier } = this;
    const { standIns, plan } = this.#trials.context;
    if (standIns === undefined || (this.#trials.hasBase && !frontier.hasUnreached)) return false;
    const wantsMore = (trial: Trial): boolean =>
      fieldsWanted(
        settledSides(trial).map(({ settlement }) => settlement),
        standIns,
        plan,
      ).length > 0;
    const readers = frontier.reaching
      .filter(wantsMore)
      .slice(-MAX_READERS)
      .map(({ candidate }) => candidate);
    if (readers.length === 0) return false;
    await this.#trials.learnStandIns([origin, ...readers]);
    const known = new Set(frontier.fields.map(({ path }) => path.join()));
    frontier.fields.push(
      ...standInFieldsOf(this.#trials.context.standIns).filter(({ path }) => !known.has(path.join())),
    );
    for (const reader of readers) await frontier.try(reader);
    return true;
  }

  /** Changed code may read a resource that a new XR has not composed yet. Each part is tried by the first XR to reach it. */
  async #tryAsNewXrs(): Promise<void> {
    const tried = new Set<string>();
    for (const { trial, changed } of this.frontier.hosts.filter((host) => host.trial.standing === 'old')) {
      const { size } = tried;
      for (const point of changed) if (point.reached) tried.add(`${point.side} ${idOf(point)}`);
      if (tried.size > size && (await this.#trials.failsAnew(trial))) await this.frontier.try(trial.candidate);
    }
  }

  /** The mock provider is always healthy, and code may wait for one that is not. */
  async #tryProviderFaults(): Promise<void> {
    const { frontier } = this;
    for (const type of CONDITION_TYPES) {
      const host = this.#trials.hasBase && !frontier.hasUnreached ? undefined : frontier.richest();
      if (host && [...frontier.linesRun].some((line) => line.includes(type)))
        await frontier.try(edited(host.candidate, withCondition(host, type)));
    }
  }

  async #takeTurns(sites: readonly Site[], origin: Candidate, linesBehind: (code: string) => string[]): Promise<void> {
    const { frontier } = this;
    this.#leads.triesCapitals = sites.some((site) => site.distance === 0 && reshapesText(site));
    const agenda = new Agenda(frontier, sites, this.#shape.before);
    const known = new Map<string, string[]>();
    while (frontier.hasBudget()) {
      const wantsFar = sites[0]?.distance !== 0 || frontier.hasUnreached || frontier.hasBudget(SHARE_ONCE_REACHED);
      const conditions = frontier.guards();
      const guards = new Set(conditions.map(({ text }) => text));
      const behind = conditions.flatMap(({ branch = '' }) => remembered(known, branch, linesBehind));
      const lead = await this.#leads.next(wantsFar, new Set([...guards, ...behind]));
      const errands = [...(lead ? [lead] : []), ...agenda.next(wantsFar, guards)];
      if (errands.length === 0) return;
      for (const { host, move } of errands) await this.#tryMove(host, move, origin);
    }
  }

  /** A field may decide something far from where it is named, as when it is passed to a helper. */
  async #varyEachField(origin: Candidate): Promise<void> {
    const { frontier } = this;
    for (const field of frontier.fields) {
      for (const value of valuesOf(field, { texts: [], numbers: [] })) {
        const start = this.#trials.hasBase && !frontier.hasUnreached ? undefined : frontier.richest();
        if (start === undefined || !frontier.hasBudget()) return;
        await this.#tryMove(start.candidate, [{ path: field.path, value }]);
        const lead = await this.#leads.next(true, new Set());
        if (lead) await this.#tryMove(lead.host, lead.move, origin);
      }
    }
  }

  #statementsOf(name: 'base' | 'head'): Statement[] {
    const sides = this.frontier.reaching.flatMap((trial): Side | [] => trial[name] ?? []);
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
    if (!this.frontier.hasBudget()) return;
    const { standing } = await this.frontier.try(edited(host, move, this.#shape.before));
    if (standing === 'neither' && fallback) await this.#tryMove(fallback, move);
  }
}

import type { Schema } from '../../../apiserver/schema.ts';
import { markingsFor } from '../code/rewrites.ts';
import { movesAt, reshapesText, type Site } from '../code/sites.ts';
import { readsName } from '../code/statements.ts';
import { markedNamesOf, markedTextsOf, rearrangementsOf, respellingsOf } from '../xrs/awkward.ts';
import type { Candidate, Edit } from '../xrs/candidate.ts';
import type { Frontier, Host } from './frontier.ts';

/** A move to try on an XR. */
export interface Errand {
  readonly host: Candidate;
  readonly move: readonly Edit[];
}

interface Visit {
  readonly site: Site;
  /** Those that are left, from its first turn on. */
  moves?: Edit[][];
  turns: number;
}

/** How many turns the sites of each kind let those before them have first. */
const WAIT = { guard: 0, changed: 2, other: 6, unreached: 1000 };

const ANYWHERE: Site = { statement: { text: '', isLine: false, expanded: [] }, distance: 0 };

/** Hands out the moves of all sites in turns, so that one with many cannot use up the search. */
export class Agenda {
  readonly #frontier: Frontier;
  readonly #visits: Visit[];

  constructor(frontier: Frontier, sites: readonly Site[], schema: Schema) {
    const changed = sites.filter(({ distance }) => distance === 0);
    const statements = changed.map(({ statement }) => statement);
    const fullest = frontier.richest()?.candidate ?? {};
    const awkward = [
      changed.some(reshapesText) ? respellingsOf(fullest, schema) : [],
      markedTextsOf(fullest, schema, markingsFor(statements)),
      // A failure on an odd name is held, so only code that reads the name may suggest one.
      markedNamesOf(fullest, markingsFor(statements.filter(readsName))),
      changed.length > 0 ? rearrangementsOf(fullest, schema) : [],
    ];
    this.#frontier = frontier;
    this.#visits = [
      ...sites.map((site) => ({ site, turns: 0 })),
      ...awkward.map((moves) => ({ site: ANYWHERE, moves, turns: 0 })),
    ];
  }

  /** One move of one site. A changed site is tried on the plainest XR too. Nothing once no site has a move left. */
  next(wantsFar: boolean, guards: ReadonlySet<string>): Errand[] {
    const open = this.#visits
      .filter(({ site, moves }) => moves?.length !== 0 && (wantsFar || site.distance === 0))
      .map((visit) => ({ visit, wait: visit.turns + this.#waitOf(visit.site, guards) }))
      .sort((left, right) => left.wait - right.wait);
    for (const { visit } of open) {
      const { site } = visit;
      const move = (visit.moves ??= movesAt(site, this.#frontier.fields)).shift();
      if (move === undefined) continue;
      visit.turns++;
      const there = this.#hostsAt(site);
      const hosts = there.length > 0 ? there : this.#frontier.hosts;
      const starts = new Set([
        this.#frontier.richest(hosts),
        site.distance === 0 && site !== ANYWHERE ? hosts[0]?.trial : undefined,
      ]);
      return [...starts].flatMap((start) => (start ? { host: start.candidate, move } : []));
    }
    return [];
  }

  /** A site that no XR seems to reach still comes last, as lines are not always known. */
  #waitOf(site: Site, guards: ReadonlySet<string>): number {
    const { statement, distance } = site;
    if (statement.isLine && !this.#frontier.linesRun.has(statement.text)) return WAIT.unreached;
    return guards.has(statement.text) ? WAIT.guard : distance === 0 ? WAIT.changed : WAIT.other;
  }

  #hostsAt({ statement }: Site): readonly Host[] {
    const { hosts } = this.#frontier;
    return statement.isLine ? hosts.filter(({ lines }) => lines.has(statement.text)) : hosts;
  }
}

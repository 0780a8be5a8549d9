import type { Clue } from '../code/clue.ts';
import { cluesIn } from '../code/clues.ts';
import type { Trial } from '../trial.ts';
import type { Edit } from '../xrs/candidate.ts';
import { textsMissedBy } from '../xrs/fields.ts';
import { FREE_TEXT } from '../xrs/samples.ts';
import { solutionsFor } from '../xrs/solve.ts';
import { sourcesOf, withDistinctTexts } from '../xrs/sources.ts';
import type { Errand } from './agenda.ts';
import type { Frontier, Host } from './frontier.ts';

/** A move that should give some comparison of a host's run what it looked for. */
interface Lead extends Errand {
  /** The text of the line that made the comparison. */
  readonly line?: string;
}

/** Turns the comparisons that hosts made into moves, each once, and those near the change first. */
export class Leads {
  readonly #frontier: Frontier;
  readonly #near: Lead[] = [];
  readonly #far: Lead[] = [];
  readonly #given = new Set<string>();
  readonly #solved = new Set<string>();
  #hostsRead = 0;

  /** Set if the change may have altered how text is treated, and not only what it is compared with. */
  triesCapitals = false;

  constructor(frontier: Frontier) {
    this.#frontier = frontier;
  }

  /** Those from the `wanted` lines come first. */
  async next(wantsFar: boolean, wanted: ReadonlySet<string>): Promise<Lead | undefined> {
    const { hosts } = this.#frontier;
    const isBusy = (): boolean => this.#near.length > 0 && wanted.size === 0;
    for (let host = hosts[this.#hostsRead]; host && !isBusy(); host = hosts[++this.#hostsRead])
      await this.#learnFrom(host);
    for (const leads of [this.#near, this.#far]) {
      const index = leads.findIndex(({ line }) => line === undefined || wanted.has(line));
      if (index >= 0) return leads.splice(index, 1)[0];
    }
    return this.#near.shift() ?? (wantsFar ? this.#far.shift() : undefined);
  }

  async #learnFrom({ trial: host, found }: Host): Promise<void> {
    const missed = textsMissedBy(host.candidate, found);
    if (missed.length > 0) this.#near.push({ host: host.candidate, move: missed });
    let solved = this.#solve(host);
    // Many fields have the same made-up text, and a run with distinct ones tells which of them the code compared.
    if (solved.some(([{ value }]) => typeof value === 'string' && value.includes(FREE_TEXT))) {
      const distinct = await this.#frontier.try(withDistinctTexts(host.candidate));
      if (distinct !== host && distinct.standing !== 'neither') solved = this.#solve(distinct);
    }
    for (const [{ line, isNearChange }, moves] of solved) {
      for (const move of moves) {
        const key = JSON.stringify([line, move]);
        if (!this.#given.has(key)) (isNearChange ? this.#near : this.#far).push({ host: host.candidate, move, line });
        this.#given.add(key);
      }
    }
  }

  /** The clues that lead somewhere, and that no earlier trial had. */
  #solve(trial: Trial): [Clue, Edit[][]][] {
    const changed = new Set([...this.#frontier.changed.values()].map(({ branch }) => branch));
    const clues = cluesIn(trial, changed)
      .flatMap((clue) => (this.triesCapitals ? withCapitals(clue) : clue))
      .filter((clue) => !this.#solved.has(JSON.stringify(clue)));
    const sources = clues.length > 0 ? sourcesOf(trial) : [];
    return clues.flatMap((clue): [Clue, Edit[][]][] => {
      const moves = solutionsFor(clue, sources);
      if (moves.length === 0) return [];
      this.#solved.add(JSON.stringify(clue));
      return [[clue, moves]];
    });
  }
}

function withCapitals(clue: Clue): Clue[] {
  const { value, wanted } = clue;
  return typeof value === 'string' && value === wanted
    ? [clue, { ...clue, wanted: value.toUpperCase(), isNearChange: true }]
    : [clue];
}

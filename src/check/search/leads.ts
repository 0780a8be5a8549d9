import type { Clue } from './code/clue.ts';
import { cluesIn } from './code/clues.ts';
import type { Frontier } from './frontier.ts';
import type { Trial } from './trial.ts';
import type { Candidate, Edit } from './xrs/candidate.ts';
import { FREE_TEXT } from './xrs/samples.ts';
import { solutionsFor } from './xrs/solve.ts';
import { sourcesOf, withDistinctTexts } from './xrs/sources.ts';

/** A move that should give some comparison of a host's run what it looked for. */
export interface Lead {
  readonly host: Candidate;
  readonly move: readonly Edit[];
}

/** Turns the comparisons that hosts made into moves, each once, and those near the change first. */
export class Leads {
  readonly #frontier: Frontier;
  readonly #near: Lead[] = [];
  readonly #far: Lead[] = [];
  readonly #given = new Set<string>();
  readonly #solved = new Set<string>();
  #hostsRead = 0;

  constructor(frontier: Frontier) {
    this.#frontier = frontier;
  }

  async next(wantsFar: boolean): Promise<Lead | undefined> {
    const { hosts } = this.#frontier;
    for (let host = hosts[this.#hostsRead]; host && this.#near.length === 0; host = hosts[++this.#hostsRead])
      await this.#learnFrom(host.trial);
    return this.#near.shift() ?? (wantsFar ? this.#far.shift() : undefined);
  }

  async #learnFrom(host: Trial): Promise<void> {
    let solved = this.#solve(host);
    // Many fields have the same made-up text, and a run with distinct ones tells which of them the code compared.
    if (solved.some(([{ value }]) => typeof value === 'string' && value.includes(FREE_TEXT))) {
      const distinct = await this.#frontier.try(withDistinctTexts(host.candidate));
      if (distinct !== host && distinct.standing !== 'neither') solved = this.#solve(distinct);
    }
    for (const [{ line, isNearChange }, moves] of solved) {
      for (const move of moves) {
        const key = JSON.stringify([line, move]);
        if (!this.#given.has(key)) (isNearChange ? this.#near : this.#far).push({ host: host.candidate, move });
        this.#given.add(key);
      }
    }
  }

  /** The clues that lead somewhere, and that no earlier trial had. */
  #solve(trial: Trial): [Clue, Edit[][]][] {
    const changed = new Set([...this.#frontier.changed.values()].map(({ branch }) => branch));
    const clues = cluesIn(trial, changed).filter((clue) => !this.#solved.has(JSON.stringify(clue)));
    const sources = clues.length > 0 ? sourcesOf(trial) : [];
    return clues.flatMap((clue): [Clue, Edit[][]][] => {
      const moves = solutionsFor(clue, sources);
      if (moves.length === 0) return [];
      this.#solved.add(JSON.stringify(clue));
      return [[clue, moves]];
    });
  }
}

/*
 * Learns what the objects that a case lacks must look like, by running it:
 *
 * 1. Each missing object starts out with only its name and labels.
 * 2. Every field that a step looks for in it, on either side, is added. That may lead to further reads and objects.
 * 3. While a step fails or a resource is refused, other values are tried, and one that gets further is kept.
 */

import { Recall } from '../../../engine/settle/recall.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { TooDeepError } from '../../../engine/settle/settler.ts';
import { InputError, UnsupportedError } from '../../../support/errors.ts';
import { lacksOf } from '../run/missing-inputs.ts';
import type { CaseContext, Side } from '../run/side.ts';
import { fieldsBySchema } from './by-schema.ts';
import { compareRuns, isSound, remediesFor } from './faults.ts';
import { fieldsWanted } from './reads.ts';
import { isHolder } from './shapes.ts';
import { idOf, StandIns, typeOf } from './stand-ins.ts';

export { assumptionsOf } from './assumptions.ts';

type SidesOf = (context: CaseContext) => readonly Side[];

const MAX_TRIALS = 100;
/** Counts each resource in each reconcile, so that a large Composition gets fewer trials. */
const MAX_RESOURCES_RENDERED = 20_000;

/** A run of each side with some stand-ins. A side that cannot start has none. */
interface Trial {
  readonly standIns: StandIns;
  readonly runs: readonly (Settlement | undefined)[];
}

/**
 * Gives a context with stand-ins for what the sides lack, or the same context if they lack nothing. The stand-ins are
 * the best that were found, and a side may still fail on them. `sidesOf` must make new sides each time.
 */
export async function learnStandIns(context: CaseContext, sidesOf: SidesOf): Promise<CaseContext> {
  const standIns = await new Learner(context, sidesOf).learn();
  return standIns.types.size === 0 ? context : usingStandIns(context, standIns);
}

export function usingStandIns(context: CaseContext, standIns: StandIns): CaseContext {
  return { ...context, standIns, recall: new Recall() };
}

/** `Side.probe`, with no result for a side that cannot start. */
export async function tryProbe(side: Side, earlier?: Settlement): Promise<Settlement | undefined> {
  try {
    return await side.probe(earlier);
  } catch (error) {
    if (error instanceof InputError || error instanceof TooDeepError || error instanceof UnsupportedError)
      return undefined;
    throw error;
  }
}

class Learner {
  readonly #context: CaseContext;
  readonly #sidesOf: SidesOf;
  #trials = 0;
  #resourcesRendered = 0;

  constructor(context: CaseContext, sidesOf: SidesOf) {
    this.#context = context;
    this.#sidesOf = sidesOf;
  }

  async learn(): Promise<StandIns> {
    const { standIns = new StandIns(this.#context.plan) } = this.#context;
    let best = await this.#filled(await this.#trial(standIns));
    for (let next = await this.#mended(best); next; next = await this.#mended(best)) best = await this.#filled(next);
    return best.standIns;
  }

  get #isSpent(): boolean {
    return this.#trials >= MAX_TRIALS || this.#resourcesRendered > MAX_RESOURCES_RENDERED;
  }

  /** Adds objects and fields until no step looks for more. */
  async #filled(trial: Trial): Promise<Trial> {
    const { plan } = this.#context;
    const { standIns } = trial;
    const runs = trial.runs.filter((run) => run !== undefined);
    const types = runs
      .flatMap((run) => lacksOf(run, plan).map(({ selector }) => typeOf(selector)))
      .filter((type) => !standIns.types.has(type));
    const known = new Set(standIns.fields.map(idOf));
    const required = runs.flatMap((run) => fieldsBySchema(run, plan)).filter((field) => !known.has(idOf(field)));
    const fields = [...required, ...fieldsWanted(runs, standIns, plan)];
    if (types.length + fields.length === 0) return trial;
    const more = standIns.with(fields, types);
    return this.#isSpent ? { ...trial, standIns: more } : this.#filled(await this.#trial(more));
  }

  /** A trial in which one side gets further, and none gets less far. */
  async #mended({ standIns, runs }: Trial): Promise<Trial | undefined> {
    const faulty = runs.find((run) => run && !isSound(run));
    for (const remedy of faulty ? remediesFor(faulty, standIns, this.#context.plan) : []) {
      if (this.#isSpent) break;
      const tried = await this.#trial(standIns.with([remedy]));
      const trial = isHolder(remedy.shape) ? await this.#filled(tried) : tried;
      const gains = runs.map((before, index) => {
        const after = trial.runs[index];
        return before && after ? compareRuns(after, before) : before ? -1 : 0;
      });
      if (Math.min(...gains) >= 0 && Math.max(...gains) > 0) return trial;
    }
    return undefined;
  }

  async #trial(standIns: StandIns): Promise<Trial> {
    this.#trials++;
    const runs: (Settlement | undefined)[] = [];
    for (const side of this.#sidesOf(usingStandIns(this.#context, standIns))) runs.push(await tryProbe(side));
    for (const { input } of runs.flatMap((run) => run?.passes ?? [])) this.#resourcesRendered += input.observed.length;
    return { standIns, runs };
  }
}

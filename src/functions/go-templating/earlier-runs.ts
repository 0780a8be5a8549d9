import type { Reads } from '../../languages/gotemplate/runtime/reads.ts';
import type { Template } from '../../languages/gotemplate/template.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import { sessionTable } from '../../support/session-table.ts';
import type { FunctionHost } from '../function.ts';
import type { Output } from './output.ts';

/** Enough for the passes of both sides, and few enough to try them all. */
const RUNS_KEPT = 8;

interface EarlierRun {
  readonly template: Template;
  readonly data: JsonObject;
  readonly reads: Reads;
  readonly output: Output;
}

const bySettings = sessionTable<string, EarlierRun[]>();

/** The last runs of one step for one XR. A template that would read the same values need not run again. */
export class EarlierRuns {
  readonly #runs: EarlierRun[];

  private constructor(runs: EarlierRun[]) {
    this.#runs = runs;
  }

  /** Nothing outside a session. */
  static of({ session, seed, now, rotatesMaps, pinned }: FunctionHost, missingKey: string): EarlierRuns | undefined {
    const table = bySettings(session);
    const settings = `${now} ${rotatesMaps} ${missingKey} ${pinned} ${seed}`;
    return table && new EarlierRuns(remembered(table, settings, () => []));
  }

  outputFor(template: Template, data: JsonObject): Output | undefined {
    return this.#runs.findLast((run) => run.template === template && run.reads.areAlike(run.data, data))?.output;
  }

  keep(run: EarlierRun): void {
    if (this.#runs.push(run) > RUNS_KEPT) this.#runs.shift();
  }
}

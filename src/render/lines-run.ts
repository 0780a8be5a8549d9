import { inspected } from '../diagnostics/inspect.ts';
import { locateOrigin } from '../engine/pipeline/pipeline.ts';
import { remembered } from '../support/remembered.ts';
import type { RenderReport } from './render.ts';

/** The lines of templates, KCL and patches in one file. Both lists ascend. */
export interface FileCoverage {
  readonly file: string;
  readonly ran: readonly number[];
  readonly missed: readonly number[];
}

/** A line ran if any of these renders reached any of its code. Only built-in functions can tell. */
export function linesRun(reports: readonly RenderReport[]): FileCoverage[] {
  const files = new Map<string, Map<number, boolean>>();
  for (const [{ step }, inspection] of reports.flatMap(({ trace }) => inspected(trace))) {
    for (const [{ kind, at }, isReached] of inspection.coverage().reached) {
      if (kind !== 'line' || isReached === undefined) continue;
      const { file, line } = locateOrigin(step, at);
      const lines = remembered(files, file, () => new Map<number, boolean>());
      if (!lines.get(line)) lines.set(line, isReached);
    }
  }
  return [...files].map(([file, lines]) => {
    const ascending = [...lines.keys()].sort((left, right) => left - right);
    return {
      file,
      ran: ascending.filter((line) => lines.get(line)),
      missed: ascending.filter((line) => !lines.get(line)),
    };
  });
}

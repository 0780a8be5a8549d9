import { locateOrigin } from '../engine/pipeline/pipeline.ts';
import { RUN, type StepRun } from '../engine/pipeline/trace.ts';
import { type JsonObject, jsonEqual } from '../manifests/json.ts';
import type { Location, Path } from '../support/location.ts';
import { asideOf, inspectionOf } from './inspect.ts';
import type { RenderEvidence } from './rule.ts';

/** A document of one of a function's own kinds, such as `ExtraResources`, that a step wrote. */
export interface WrittenInstruction {
  readonly run: StepRun;
  readonly object: JsonObject;
  /** Inspects the step, so it is costly. */
  locate(path: Path): Location;
}

export function instructionsOf({ reconciliation }: RenderEvidence): WrittenInstruction[] {
  return reconciliation.trace.flatMap(({ [RUN]: run }) =>
    (asideOf(run, 'summary')?.summary.instructions ?? []).map((object) => ({
      run,
      object,
      locate(path) {
        const seen = inspectionOf(run)?.instructions?.find((other) => jsonEqual(other.object, object));
        return seen ? locateOrigin(run.step, seen.originOf(path)) : run.step.locate();
      },
    })),
  );
}

import { locateOrigin } from '../engine/pipeline/pipeline.ts';
import { RUN, type StepRun, type StepTrace } from '../engine/pipeline/trace.ts';
import type { Aside } from '../functions/function.ts';
import type { Inspect, Inspection, Write } from '../functions/inspection.ts';
import type { Origin } from '../functions/origin.ts';
import { fieldAt } from '../functions/paths.ts';
import type { State } from '../functions/protocol.ts';
import type { Coverage } from '../languages/coverage.ts';
import { type JsonObject, jsonEqual, own } from '../manifests/json.ts';
import { Attachment } from '../support/attachment.ts';
import type { Location, Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';

const inspections = new Attachment<StepRun, Inspection>();

export function asideOf<Kind extends Aside['kind']>(
  { asides }: StepRun,
  kind: Kind,
): Extract<Aside, { kind: Kind }> | undefined {
  return asides.find((aside): aside is Extract<Aside, { kind: Kind }> => aside.kind === kind);
}

/** The name of the built-in that ran a step, if one did. */
export function builtinOf({ runner, status }: StepTrace): string | undefined {
  return status === 'ran' && runner?.kind === 'builtin' ? runner.name : undefined;
}

/** Only the built-ins that run users' code or patches can be inspected. */
export function inspectorOf(run: StepRun): Inspect | undefined {
  return asideOf(run, 'inspectable')?.inspect;
}

/** What a step read and wrote, line by line. The first call for a run repeats the step, so it is costly. */
export function inspectionOf(run: StepRun): Inspection | undefined {
  const inspect = inspectorOf(run);
  return inspect && remembered(inspections, run, ({ request }) => keepingCoverage(inspect(request)));
}

function keepingCoverage(inspection: Inspection): Inspection {
  let coverage: Coverage<Origin> | undefined;
  return { ...inspection, coverage: () => (coverage ??= inspection.coverage()) };
}

/** The steps that can be inspected, each with its inspection. */
export function inspected(trace: readonly StepTrace[]): (readonly [StepRun, Inspection])[] {
  return trace.flatMap(({ [RUN]: run }) => {
    const inspection = inspectionOf(run);
    return inspection ? [[run, inspection] as const] : [];
  });
}

/** The composed resource with a key, or the XR if `key` is undefined. */
export function objectIn(state: State | undefined, key: string | undefined): JsonObject | undefined {
  return (key === undefined ? state?.composite : own(state?.resources, key))?.resource;
}

/** The writes of one step that set a field, in order. */
function writesTo(run: StepRun, key: string | undefined, path: Path): Write[] {
  return (inspectionOf(run)?.writes ?? []).filter((write) => write.key === key && write.sets(path));
}

/** The line that gave a field its last value. If the field is absent, the line that wrote its nearest parent. */
export function locateField(trace: readonly StepTrace[], key: string | undefined, path: Path): Location | undefined {
  const changes = trace.filter(
    ({ response, [RUN]: { request } }) =>
      response &&
      !jsonEqual(fieldAt(objectIn(request.desired, key), path), fieldAt(objectIn(response.desired, key), path)),
  );
  const isPresent = changes.some(({ response }) => fieldAt(objectIn(response?.desired, key), path) !== undefined);
  if (!isPresent && path.length > 0) return locateHolder(trace, key, path.slice(0, -1));
  return placeOf(changes.at(-1), key, path, -1);
}

/** The line where a resource, or an object within it, is first written. */
export function locateHolder(
  trace: readonly StepTrace[],
  key: string | undefined,
  path: Path = [],
): Location | undefined {
  const first = trace.find(({ response }) => fieldAt(objectIn(response?.desired, key), path) !== undefined);
  return first || path.length === 0 ? placeOf(first, key, path, 0) : locateHolder(trace, key, path.slice(0, -1));
}

function placeOf(
  record: StepTrace | undefined,
  key: string | undefined,
  path: Path,
  which: 0 | -1,
): Location | undefined {
  if (record === undefined) return undefined;
  const run = record[RUN];
  const write = writesTo(run, key, path).at(which);
  return write ? locateOrigin(run.step, write.originOf(path)) : run.step.locate();
}

import { inspectionOf, objectIn } from '../../diagnostics/inspect.ts';
import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { Write } from '../../functions/inspection.ts';
import { fieldAt, startsWith } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type Json, type JsonObject, jsonEqual, overlay, own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { RenderReport } from '../render.ts';
import { formatAskedPath } from './asked-path.ts';
import type { FieldExplanation, FieldWrite } from './explanation.ts';
import type { Presenter } from './presenter.ts';

/** Follows one field through the pipeline. With no key, it is a field of the XR. */
export function explainField(
  { trace, result }: RenderReport,
  key: string | undefined,
  path: Path,
  shown: Presenter,
): FieldExplanation {
  const history = new FieldHistory(key, path, shown);
  for (const record of trace) history.addStep(record);
  const final = key === undefined ? result?.composite : own(result?.resources, key);
  if (final) history.addCrossplane(final, objectIn(trace[0]?.[RUN].request.observed, key) !== undefined);
  const value = final && fieldAt(shown.object(final), path);
  return { path: shown.name(formatAskedPath(path)), ...(value !== undefined && { value }), writes: history.writes };
}

class FieldHistory {
  readonly writes: FieldWrite[] = [];
  readonly #key: string | undefined;
  readonly #path: Path;
  readonly #shown: Presenter;
  /** The whole resource so far, because masking a field depends on what it is in. */
  #object: JsonObject = {};

  constructor(key: string | undefined, path: Path, shown: Presenter) {
    this.#key = key;
    this.#path = path;
    this.#shown = shown;
  }

  addStep({ status, response, [RUN]: run }: StepTrace): void {
    if (status === 'skipped') return;
    const step = this.#shown.text(run.step.name);
    for (const write of inspectionOf(run)?.writes ?? []) {
      if (write.key !== this.#key) continue;
      const after = write.replaces || write.patch ? write.object : overlay(this.#object, write.object);
      const skipped = this.#whySkipped(write);
      const place = (): Omit<FieldWrite, 'via'> =>
        this.#shown.placeWithExcerpt(locateOrigin(run.step, write.originOf(this.#path)));
      if (skipped) this.writes.push({ via: 'skipped-patch', step, reason: skipped, ...place() });
      if (write.sets(this.#path) || this.#changesIn(after)) this.#record(after, { via: write.via, step, ...place() });
      this.#object = after;
    }
    if (status !== 'ran') return;
    const left = objectIn(response?.desired, this.#key) ?? {};
    if (this.#changesIn(left))
      this.#record(left, { via: 'function', step, ...this.#shown.placeWithExcerpt(run.step.locate()) });
    this.#object = left;
  }

  addCrossplane(final: JsonObject, exists: boolean): void {
    if (!this.#changesIn(final)) return;
    this.#record(final, { via: 'crossplane', reason: whyCrossplaneSets(this.#path, this.#key === undefined, exists) });
  }

  #whySkipped({ patch }: Write): string | undefined {
    const missed = patch?.reads.find(({ value }) => value === undefined);
    if (!patch || !missed || !(startsWith(this.#path, patch.target) || startsWith(patch.target, this.#path)))
      return undefined;
    return this.#shown.text(`The ${patch.from} has no ${formatFieldPath(missed.path)}.`);
  }

  #changesIn(after: JsonObject): boolean {
    return !jsonEqual(fieldAt(this.#object, this.#path), fieldAt(after, this.#path));
  }

  #record(after: JsonObject, write: FieldWrite): void {
    const masked = (object: JsonObject): Json | undefined => fieldAt(this.#shown.object(object), this.#path);
    const [overwrote, value] = [masked(this.#object), masked(after)];
    this.writes.push({
      ...write,
      ...(value !== undefined && { value }),
      ...(overwrote !== undefined && { overwrote }),
    });
  }
}

function whyCrossplaneSets([section, field]: Path, isComposite: boolean, exists: boolean): string {
  if (isComposite) {
    return section === 'status'
      ? "Crossplane sets the XR's conditions, from the readiness of its resources and what steps report."
      : "Crossplane applies only the status that a pipeline gives the XR, and keeps the XR's references itself.";
  }
  if (field === 'name' || field === 'generateName' || field === 'namespace') {
    if (exists) return 'A resource that exists keeps its name and namespace.';
    return field === 'namespace'
      ? "A namespaced XR's resources go in its own namespace."
      : "Crossplane makes a name from the XR's name, its uid and the resource's key.";
  }
  return section === 'status'
    ? 'Conditions are given a fixed time, so that renders can be compared.'
    : 'Crossplane adds the labels, annotation and owner reference that tie a resource to its XR.';
}

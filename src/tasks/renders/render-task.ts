import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { FunctionSettings } from '../../engine/pipeline/function-settings.ts';
import type { Failure, StepTrace } from '../../engine/pipeline/trace.ts';
import type { RenderResult } from '../../engine/reconcile/reconcile.ts';
import { type Json, type JsonObject, jsonEqual, mapValues } from '../../manifests/json.ts';
import type { RenderReport } from '../../render/render.ts';
import { renderBundle } from '../../render/render-bundle.ts';
import { secretsOfRenders } from '../../render/secrets.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import { maskDiagnostics } from '../../secrets/diagnostics.ts';
import { withEdition } from '../../secrets/edition.ts';
import { MASK, Masker } from '../../secrets/masker.ts';
import type { Bundle } from '../../support/bundle.ts';
import { formatLocation } from '../../support/location.ts';
import { limitOutput } from '../output-limits.ts';
import type { FinishedRender, RenderOutput, UnmaskedOutput } from './finished-render.ts';

type Subject = NonNullable<RenderReport['subject']>;

export interface RenderInput {
  readonly bundle: Bundle;
  readonly options: { readonly xr?: string; readonly context?: JsonObject };
}

export async function renderTask(
  { bundle, options, settings }: RenderInput & { readonly settings: FunctionSettings },
  { callEndpoint, download }: TaskHost,
): Promise<FinishedRender> {
  const rendered = await renderBundle(bundle, { ...options, settings, callEndpoint, download });
  const { report } = rendered;
  const { subject, result, failure, trace } = report;
  const foreseen = await rendered.foresee();
  const diagnostics = errorsFirst([...report.diagnostics, ...foreseen.diagnostics]);
  const secrets = await secretsOfRenders(bundle, options.context, [report, ...foreseen.reports]);
  const masker = new Masker(secrets);

  const shown = result && maskResult(result, masker);
  const output: RenderOutput = { diagnostics: maskDiagnostics(diagnostics, bundle, masker), result: shown };
  const unmasked: UnmaskedOutput = { secrets, result };
  const finished = {
    subject: subject && maskSubject(subject, masker),
    error: failure && describe(failure, masker),
    output: withEdition(output),
    trace: JSON.stringify(trace.map((step) => maskStep(step, masker))),
    unmasked: secrets.length > 0 || !jsonEqual(shown, result) ? JSON.stringify(unmasked) : undefined,
  };
  limitOutput(finished.output.length + finished.trace.length);
  return finished;
}

function errorsFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((left, right) => Number(right.severity === 'error') - Number(left.severity === 'error'));
}

function describe({ location, message }: Failure, masker: Masker): string {
  return (location ? `${masker.name(formatLocation(location))}: ` : '') + masker.text(message);
}

function maskSubject({ apiVersion, kind, namespace, name, composition }: Subject, masker: Masker): Subject {
  return {
    apiVersion: masker.name(apiVersion),
    kind: masker.name(kind),
    namespace: namespace && masker.text(namespace),
    name: masker.text(name),
    composition: masker.text(composition),
  };
}

export function maskResult(result: RenderResult, masker: Masker): RenderResult {
  const { composite, resources, deleted, events, context, connectionDetails } = result;
  const maskObject = (object: JsonObject): JsonObject => masker.json(object) as JsonObject;
  return {
    composite: maskObject(composite),
    resources: masker.record(resources, maskObject),
    deleted: deleted.map((key) => masker.name(key)),
    events: events.map((event) => ({
      ...event,
      reason: masker.text(event.reason),
      message: masker.text(event.message),
    })),
    ...(context && { context: maskObject(context) }),
    ...(connectionDetails && { connectionDetails: masker.record(connectionDetails, () => MASK) }),
  };
}

/** Masks every field but the two that hold only our own words, so that a field added later is masked too. */
export function maskStep({ status, runner, ...rest }: StepTrace, masker: Masker): object {
  const masked = mapValues<unknown, Json>(rest, (part) => masker.json(part as Json));
  return { ...masked, status, runner };
}

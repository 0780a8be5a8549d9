import type { Json } from '../manifests/json.ts';
import { maskDiagnostics } from '../secrets/diagnostics.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import { Masker } from '../secrets/masker.ts';
import { maskStoredReport } from '../secrets/stored-report.ts';
import type { Bundle } from '../support/bundle.ts';
import type { RenderOutput, UnmaskedOutput } from './renders/finished-render.ts';
import { maskResult, maskStep, type RenderInput } from './renders/render-task.ts';

/* What an earlier release stored was masked by its rules. These tasks apply today's to it, each time that it is read. */

/** The large parts are JSON text, as in a `FinishedRender`. */
export interface ShownRender {
  readonly output: string;
  readonly trace: string;
  readonly error: string | undefined;
}

export function remaskRenderTask({
  bundle,
  options,
  unmasked,
  ...stored
}: RenderInput & ShownRender & { readonly unmasked: string | undefined }): ShownRender {
  const { diagnostics, result } = JSON.parse(stored.output) as RenderOutput;
  const trace = JSON.parse(stored.trace) as Parameters<typeof maskStep>[0][];
  const real = unmasked === undefined ? undefined : (JSON.parse(unmasked) as UnmaskedOutput);
  const seen: unknown = [options.context, real?.result ?? result, trace];
  const masker = new Masker([...secretsInBundle(bundle), ...secretsIn(seen as Json)]);
  const output: RenderOutput = {
    diagnostics: maskDiagnostics(diagnostics, bundle, masker),
    result: result && maskResult(result, masker),
  };
  return {
    output: JSON.stringify(output),
    trace: JSON.stringify(trace.map((step) => maskStep(step, masker))),
    error: stored.error && masker.text(stored.error),
  };
}

export function findSecretsTask(bundle: Bundle): string[] {
  return secretsInBundle(bundle);
}

/** `text` is the JSON of a comparison, or of a part of a report. */
export function remaskReportTask({
  text,
  secrets,
}: {
  readonly text: string;
  readonly secrets: readonly string[];
}): string {
  return JSON.stringify(maskStoredReport(JSON.parse(text) as Json, secrets));
}

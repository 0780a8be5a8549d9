import type { FunctionSettings } from '../engine/function-settings.ts';
import type { Json } from '../manifests/json.ts';
import { renderBundle } from '../render/render-bundle.ts';
import { renderNested } from '../render/render-nested.ts';
import type { TaskHost } from '../sandbox/protocol.ts';
import { maskDiagnostics } from '../secrets/diagnostics.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import { Masker } from '../secrets/masker.ts';
import type { RenderOutput } from './finished-render.ts';
import { withinOutputLimit } from './output-limits.ts';
import { maskResult, type RenderInput } from './render-task.ts';

/** The XRs below a render, each masked with the secrets of them all. */
export async function nestedTask(
  { bundle, options, settings }: RenderInput & { readonly settings: FunctionSettings },
  { callEndpoint, download }: TaskHost,
): Promise<(RenderOutput & { readonly resource: string })[]> {
  const renderOptions = { ...options, settings, callEndpoint, download };
  const root = await renderBundle(bundle, renderOptions);
  const nested = await renderNested(root, bundle, renderOptions);
  if (nested.length === 0) return [];
  const produced: unknown = [options.context, root, nested];
  const masker = new Masker([...secretsInBundle(bundle), ...secretsIn(produced as Json)]);
  const outputs = nested.map(({ resource, report: { result, diagnostics } }) => ({
    resource: masker.text(resource),
    diagnostics: maskDiagnostics(diagnostics, bundle, masker),
    result: result && maskResult(result, masker),
  }));
  return withinOutputLimit(outputs);
}

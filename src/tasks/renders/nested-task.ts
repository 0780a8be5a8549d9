import type { FunctionSettings } from '../../engine/pipeline/function-settings.ts';
import { renderBundle } from '../../render/render-bundle.ts';
import { secretsOfRenders } from '../../render/secrets.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import { maskDiagnostics } from '../../secrets/diagnostics.ts';
import { Masker } from '../../secrets/masker.ts';
import { withinOutputLimit } from '../output-limits.ts';
import type { RenderOutput } from './finished-render.ts';
import { maskResult, type RenderInput } from './render-task.ts';

/** The XRs below a render, each masked with the secrets of them all. */
export async function nestedTask(
  { bundle, options, settings }: RenderInput & { readonly settings: FunctionSettings },
  { callEndpoint, download }: TaskHost,
): Promise<(RenderOutput & { readonly resource: string })[]> {
  const root = await renderBundle(bundle, { ...options, settings, callEndpoint, download });
  const nested = await root.nested();
  if (nested.length === 0) return [];
  const reports = [root, ...nested].map(({ report }) => report);
  const masker = new Masker(await secretsOfRenders(bundle, options.context, reports));
  const outputs = nested.map(({ resource, report: { result, diagnostics } }) => ({
    resource: masker.name(resource),
    diagnostics: maskDiagnostics(diagnostics, bundle, masker),
    result: result && maskResult(result, masker),
  }));
  return withinOutputLimit(outputs);
}

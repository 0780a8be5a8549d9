import type { FunctionSettings } from '../../engine/pipeline/function-settings.ts';
import { type FileCoverage, linesRun } from '../../render/lines-run.ts';
import { renderBundle } from '../../render/render-bundle.ts';
import { secretsOfRenders } from '../../render/secrets.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import { Masker } from '../../secrets/masker.ts';
import { withinOutputLimit } from '../output-limits.ts';
import type { RenderInput } from './render-task.ts';

/** Of a render and the XRs below it. */
export async function linesRunTask(
  { bundle, options, settings }: RenderInput & { readonly settings: FunctionSettings },
  { callEndpoint, download }: TaskHost,
): Promise<FileCoverage[]> {
  const root = await renderBundle(bundle, { ...options, settings, callEndpoint, download });
  const reports = [root, ...(await root.nested())].map(({ report }) => report);
  const masker = new Masker(await secretsOfRenders(bundle, options.context, reports));
  return withinOutputLimit(linesRun(reports).map((lines) => ({ ...lines, file: masker.name(lines.file) })));
}

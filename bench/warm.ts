import path from 'node:path';
import { InputFiles } from '../src/cli/render/input-files.ts';
import { loadRequest } from '../src/cli/render/request.ts';
import { defaultFunctionSettings } from '../src/engine/function-settings.ts';
import type { Runtime } from '../src/engine/runtime.ts';
import { withValueAt } from '../src/manifests/json.ts';
import { nameOf } from '../src/manifests/kubernetes.ts';
import { render } from '../src/render/render.ts';
import { cpuPerCall } from './measure.ts';

export async function warmRender(dir: string, seconds: number): Promise<{ microseconds: number; resources: number }> {
  const renderOnce = loadWorkload(dir);
  return { resources: await renderOnce(), microseconds: await cpuPerCall(renderOnce, seconds) };
}

/** Gives a whole render, diagnostics included, that counts its resources. A new name each time rules out reuse. */
export function loadWorkload(dir: string): () => Promise<number> {
  const [xr, composition, observedResources] = ['xr', 'composition', 'observed'].map((name) =>
    path.join(dir, `${name}.yaml`),
  );
  const files = new InputFiles();
  const request = loadRequest({ xr, composition, observedResources, functions: undefined, timeout: '1m' }, files);
  const noFiles = new Map<string, string>();
  const runtime: Runtime = {
    settings: defaultFunctionSettings,
    callEndpoint: () => Promise.reject(new Error('a workload has no endpoints')),
    declarationOf: () => undefined,
    filesOf: () => noFiles,
  };
  let count = 0;
  return async () => {
    const composite = withValueAt(
      request.given.composite,
      ['metadata', 'name'],
      `${nameOf(request.given.composite)}-${count++}`,
    );
    const { result, failure } = await render(
      { ...request, given: { ...request.given, composite } },
      runtime,
      files.texts,
    );
    if (result === undefined) throw new Error(failure?.message);
    return Object.keys(result.resources).length;
  };
}

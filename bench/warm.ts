import path from 'node:path';
import { InputFiles } from '../src/cli/render/input-files.ts';
import { loadRequest } from '../src/cli/render/request.ts';
import { defaultFunctionSettings } from '../src/engine/pipeline/function-settings.ts';
import { withValueAt } from '../src/manifests/json.ts';
import { nameOf } from '../src/manifests/kubernetes.ts';
import { render } from '../src/render/render.ts';
import { Downloads } from '../src/repository/downloads.ts';
import { cpuPerCall } from './measure.ts';

export async function warmRender(dir: string, seconds: number): Promise<{ microseconds: number; resources: number }> {
  const renderOnce = loadWorkload(dir);
  return { resources: await renderOnce(), microseconds: await cpuPerCall(renderOnce, seconds) };
}

/**
 * Gives a whole render, diagnostics included, that counts its resources. Each has a new XR name. Only work that depends
 * on the Composition alone is kept from one to the next: its decoded inputs and compiled code.
 */
export function loadWorkload(dir: string): () => Promise<number> {
  const [xr, composition, observedResources] = ['xr', 'composition', 'observed'].map((name) =>
    path.join(dir, `${name}.yaml`),
  );
  const files = new InputFiles();
  const repository = { files: new Map(), config: {}, downloads: new Downloads() };
  const request = loadRequest({ xr, composition, observedResources, timeout: '1m' }, files, repository);
  const host = {
    settings: defaultFunctionSettings,
    callEndpoint: () => Promise.reject(new Error('a workload has no endpoints')),
  };
  let count = 0;
  return async () => {
    const composite = withValueAt(
      request.given.composite,
      ['metadata', 'name'],
      `${nameOf(request.given.composite)}-${count++}`,
    );
    const { result, failure } = await render({ ...request, given: { ...request.given, composite } }, host, files.texts);
    if (result === undefined) throw new Error(failure?.message);
    return Object.keys(result.resources).length;
  };
}

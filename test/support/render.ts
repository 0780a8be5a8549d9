import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { renderBundle } from '../../src/render/render-bundle.ts';
import { bundleOf } from './manifests.ts';

/** Renders files. `remote` plays each function that a step names `remote`, and sees every request. */
export async function renderFiles(files, { remote, settings = {}, ...options } = {}) {
  const { report } = await renderBundle(bundleOf(files), {
    settings: { ...defaultFunctionSettings, mappings: [{ package: 'remote', endpoint: 'stand-in' }], ...settings },
    callEndpoint: async (_, request) => remote(request),
    ...options,
  });
  return report;
}

export const remoteStep = (step = 'remote', more = {}) => ({ step, functionRef: { name: 'remote' }, ...more });

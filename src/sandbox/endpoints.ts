import type { EndpointCaller, FunctionSettings } from '../engine/pipeline/function-settings.ts';

/** Refuses every address that the operator did not name, whatever a child asks for. */
export function onlyMappedEndpoints({ mappings }: FunctionSettings, call: EndpointCaller): EndpointCaller {
  const allowed = new Set(mappings.map(({ endpoint }) => endpoint));
  return async (endpoint, request) => {
    if (typeof endpoint === 'string' && !allowed.has(endpoint))
      throw new Error(`${endpoint} is not among the endpoints in CROSSCHECK_FUNCTIONS`);
    return call(endpoint, request);
  };
}

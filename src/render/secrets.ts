import { RUN } from '../engine/pipeline/trace.ts';
import type { Json, JsonObject } from '../manifests/json.ts';
import { factsOf } from '../providers/kinds.ts';
import { inlineSecrets } from '../providers/sensitive.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import type { Bundle } from '../support/bundle.ts';
import type { RenderReport } from './render.ts';

/**
 * The secrets that are written in the files or the context of some renders, and those that their steps saw or made.
 * Give it the renders above a nested XR too: an outer XR can hand a secret down as a plain field.
 */
export async function secretsOfRenders(
  files: Bundle,
  context: JsonObject | undefined,
  reports: readonly RenderReport[],
): Promise<string[]> {
  const seen: unknown = reports.map(({ result, trace }) => [
    result,
    trace,
    // A step's input is left out, since it is in the files.
    trace.map(({ [RUN]: { request } }) => ({ ...request, input: null })),
  ]);
  const resources = reports.flatMap(({ trace }) => {
    const states = [trace[0]?.[RUN].request.observed, ...trace.map(({ response }) => response?.desired)];
    return states.flatMap((state) => Object.values(state?.resources ?? {}).map(({ resource = {} }) => resource));
  });
  const inline = await Promise.all(
    [...new Set(resources)].map(async (resource) => {
      const facts = await factsOf(resource, undefined);
      return facts ? inlineSecrets(resource, facts).map(([, text]) => text) : [];
    }),
  );
  return [...new Set([...secretsInBundle(files), ...secretsIn([context ?? null, seen as Json]), ...inline.flat()])];
}

import { RUN } from '../engine/trace.ts';
import type { Json, JsonObject } from '../manifests/json.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import type { Bundle } from '../support/bundle.ts';
import type { RenderReport } from './render.ts';

/**
 * The secrets that are written in the files or the context of some renders, and those that their steps saw or made.
 * Give it the renders above a nested XR too: an outer XR can hand a secret down as a plain field.
 */
export function secretsOfRenders(
  files: Bundle,
  context: JsonObject | undefined,
  reports: readonly RenderReport[],
): string[] {
  const seen: unknown = reports.map(({ result, trace }) => [
    result,
    trace,
    // A step's input is left out, since it is in the files.
    trace.map(({ [RUN]: { request } }) => ({ ...request, input: null })),
  ]);
  return [...new Set([...secretsInBundle(files), ...secretsIn([context ?? null, seen as Json])])];
}

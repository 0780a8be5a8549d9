import { MOCK_PREFIX } from '../engine/settle/mock-provider.ts';
import type { StepRun } from '../engine/trace.ts';
import { walk } from '../functions/paths.ts';
import { setField } from '../manifests/fieldpath.ts';
import type { Json, JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { inspectionOf, inspectorOf } from './inspect.ts';

/** Code takes real ids, ARNs and URLs apart at these separators. */
const MANY_PARTS = ['/', ':', '.', '-', '_', '@', ','].map((separator) => `part${separator}`.repeat(12)).join('');

const isMadeUp = (value: Json | undefined): boolean => typeof value === 'string' && value.includes(MOCK_PREFIX);

/** The paths of the request with text that Crosscheck made up, and whose form is why a step fails. */
export function madeUpCauses(run: StepRun): Path[] {
  const failure = inspectionOf(run)?.failure;
  if (failure === undefined) return [];
  if (failure.reads) return failure.reads.filter(({ value }) => isMadeUp(value)).map(({ path }) => path);

  const request = run.request as JsonObject;
  const matters = (paths: readonly Path[]): boolean => {
    const other = paths.reduce((changed, path) => setField(changed, path, MANY_PARTS), request);
    return inspectorOf(run)?.(other).failure?.message !== failure.message;
  };
  const narrowed = (paths: readonly Path[]): Path[] => {
    if (paths.length === 0 || !matters(paths)) return [];
    const middle = paths.length >> 1;
    const within = middle === 0 ? [] : [...narrowed(paths.slice(0, middle)), ...narrowed(paths.slice(middle))];
    return within.length > 0 ? within : [...paths];
  };
  const observed = [...walk(request.observed ?? null, ['observed'])];
  return narrowed(observed.filter(([path, value]) => path.includes('status') && isMadeUp(value)).map(([path]) => path));
}

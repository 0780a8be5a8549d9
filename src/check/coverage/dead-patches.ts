import { inspectionOf } from '../../diagnostics/inspect.ts';
import { declares } from '../../diagnostics/mocks/mocked-paths.ts';
import type { World } from '../../engine/settle/world.ts';
import type { StepRun } from '../../engine/trace.ts';
import { startsWith } from '../../functions/paths.ts';
import type { Reached } from './points.ts';

const OF_CLAIM = /^(claimRef|crossplane\.io\/claim-.*)$/;

/**
 * Leaves out the points of patches that no XR of itself can make apply. They read a field that their source's schema lacks,
 * or what only Crossplane or other code can fill in: the XR's status, and the name of a claim.
 */
export function withoutDeadPatches(points: Reached, run: StepRun, world: World): Reached {
  if (points.every(([, reached]) => reached !== false)) return points;
  const dead = (inspectionOf(run)?.writes ?? []).flatMap((write) => {
    const { patch } = write;
    const schema = patch && patch.from !== 'environment' ? world.typeOf(patch.source).schema : undefined;
    const isDead = patch?.reads.some(({ path }) =>
      patch.from === 'composite' && (path[0] === 'status' || path.some((key) => OF_CLAIM.test(String(key))))
        ? true
        : schema && path[0] !== 'metadata' && !declares(schema, path),
    );
    const origin = isDead && write.originOf([]);
    return origin && 'path' in origin ? [origin.path] : [];
  });
  return points.filter(([{ origin }]) => !('path' in origin && dead.some((path) => startsWith(origin.path, path))));
}

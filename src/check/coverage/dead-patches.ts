import type { Schema } from '../../apiserver/schema.ts';
import { inspectionOf } from '../../diagnostics/inspect.ts';
import { schemaAt } from '../../diagnostics/lists.ts';
import { declares } from '../../diagnostics/mocks/mocked-paths.ts';
import type { StepRun } from '../../engine/pipeline/trace.ts';
import type { World } from '../../engine/settle/world.ts';
import type { PatchRead, PatchRun } from '../../functions/inspection.ts';
import { fieldAt, startsWith } from '../../functions/paths.ts';
import { objectAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Reached } from './points.ts';

const OF_CLAIM = /^(claimRef|crossplane\.io\/claim-.*)$/;

/**
 * Leaves out the points of patches that no XR of itself can make apply. They read a field that their source's schema lacks,
 * or what only Crossplane or other code can fill in: the XR's status, and the name of a claim.
 */
export function withoutDeadPatches(points: Reached, run: StepRun, world: World): Reached {
  if (points.every(([, reached]) => reached !== false)) return points;
  const dead = (inspectionOf(run)?.writes ?? []).flatMap((write): Path[] => {
    const { patch } = write;
    const origin = patch && write.originOf([]);
    if (!patch || !origin || !('path' in origin)) return [];
    const schema = patch.from === 'environment' ? undefined : world.typeOf(patch.source).schema;
    const isDead = patch.reads.some(({ path }) =>
      patch.from === 'composite' && (path[0] === 'status' || path.some((key) => OF_CLAIM.test(String(key))))
        ? true
        : schema && path[0] !== 'metadata' && !declares(schema, path),
    );
    return isDead ? [origin.path] : entriesRuledOut(patch, schema, [...origin.path, 'transforms', 0, 'map'], run);
  });
  return points.filter(([{ origin }]) => !('path' in origin && dead.some((path) => startsWith(origin.path, path))));
}

/** The keys of a `map` that are not among the choices of the field which it is given. */
function entriesRuledOut({ reads }: PatchRun, schema: Schema | undefined, map: Path, { step }: StepRun): Path[] {
  const [read] = reads;
  // The variables of a combining patch are joined first.
  const choices = read && !isCombined(read) ? (schemaAt(schema, read.path)?.enum ?? []) : [];
  const keys = choices.length > 0 ? Object.keys(objectAt(fieldAt(step.input, map)) ?? {}) : [];
  return keys.filter((key) => !choices.map(String).includes(key)).map((key) => [...map, key]);
}

const isCombined = ({ origin }: PatchRead): boolean => 'path' in origin && origin.path.includes('combine');

import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { fieldAt, startsWith } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isList, isObject, type Json, jsonEqual } from '../../manifests/json.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { type AppliedPatch, describeTarget, patchesOf } from '../patches.ts';
import type { RenderEvidence } from '../rule.ts';

/** A patch replaces a whole map or list, and with it what the base or an earlier patch had put there. */
export function* patchDiscards(evidence: RenderEvidence): Iterable<Diagnostic> {
  const patches = patchesOf(evidence, ({ mayDiscard }) => mayDiscard);
  const final = new Map(patches.map(({ write }) => [write.key, write.object]));
  for (const applied of patches) {
    const { run, write, patch } = applied;
    const [before, after] = [patch.before, final.get(write.key)].map((object) => fieldAt(object, patch.target));
    if (lossOf(before, fieldAt(write.object, patch.target)) === undefined) continue;
    const lost = isList(before) && !wasBuiltUp(applied, patches) ? undefined : lossOf(before, after);
    if (lost === undefined) continue;
    const policy = isList(before) ? 'MergeObjectsAppendArrays' : 'ForceMergeObjects';
    yield {
      code: 'patch-discards',
      severity: 'warning',
      message: `A patch replaces all of ${formatFieldPath(patch.target)} of ${describeTarget(write.key)}, which loses ${lost}.`,
      fix: evidence.input.composition.legacy
        ? 'To keep both, give the patch policy.mergeOptions with keepMapValues or appendSlice.'
        : `To keep both, give the patch "policy: {toFieldPath: ${policy}}".`,
      ...locateOrigin(run.step, write.originOf([])),
    };
  }
}

function lossOf(before: Json | undefined, after: Json | undefined): string | undefined {
  if (isList(before) && isList(after)) {
    const lost = before.filter((item) => !after.some((kept) => jsonEqual(item, kept)));
    return lost.length > 0 ? 'items that an earlier patch added' : undefined;
  }
  const keys =
    isObject(before) && isObject(after)
      ? Object.keys(before).filter((key) => !Object.hasOwn(after, key) && !isBlank(before[key]))
      : [];
  return keys.length > 0 ? listed(keys.map((key) => `"${key}"`)) : undefined;
}

/** Generated bases have many empty values, and losing those does not matter. */
const isBlank = (value: Json | undefined): boolean => !value || jsonEqual(value, {}) || jsonEqual(value, []);

/** Whether earlier patches set single items of the list. Any other list is a default that is meant to be replaced. */
function wasBuiltUp(applied: AppliedPatch, patches: readonly AppliedPatch[]): boolean {
  const { target } = applied.patch;
  return patches
    .slice(0, patches.indexOf(applied))
    .some(
      ({ write, patch }) =>
        write.key === applied.write.key &&
        patch.target.length > target.length &&
        startsWith(patch.target, target) &&
        write.sets(patch.target),
    );
}

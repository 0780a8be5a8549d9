import { EXTERNAL_NAME_ANNOTATION } from '../../engine/crossplane.ts';
import { templatesOf } from '../../engine/legacy-composition.ts';
import { walk } from '../../functions/paths.ts';
import { type JsonObject, jsonEqual, without } from '../../manifests/json.ts';
import { annotationOf, groupKindOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { type Composed, composedIn, locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** Comparing every pair takes too long beyond this many changed resources in one series. */
const LONGEST_SERIES = 200;

/** One position in a series, with its spec on each side as a set of fields. */
interface Place {
  readonly before?: Composed | undefined;
  readonly after?: Composed | undefined;
  readonly was: ReadonlySet<string> | undefined;
  readonly now: ReadonlySet<string> | undefined;
}

/** Resources go by their position, and an insertion or a removal hands one that exists the spec of its neighbour. */
export function* resourceShifted(evidence: ChangeEvidence): Iterable<Diagnostic> {
  const kept = survivors(evidence);
  const changed = kept.filter(
    ({ before, after }) => isPositional(before) && !jsonEqual(contentOf(before), contentOf(after)),
  );
  if (changed.length === 0) return;
  const staying = new Set(kept.map(({ before }) => before.resource.incarnation));
  const others = (all: readonly Composed[]): Composed[] =>
    all.filter(({ resource }) => !staying.has(resource.incarnation));
  const places = [
    ...changed.map(({ before, after }) => placeOf(before, after)),
    ...others(composedIn(evidence.base.live)).map((before) => placeOf(before, undefined)),
    ...others(composedIn(evidence.head.live)).map((after) => placeOf(undefined, after)),
  ];
  for (const series of groupBy(places, seriesOf).values()) {
    const found = series.length > LONGEST_SERIES ? undefined : shiftIn(series);
    if (found) yield warning(found);
  }
}

const isUnnamed = ({ pass: { input } }: Composed): boolean =>
  input.composition.legacy && templatesOf(input.composition.manifest.object).isUnnamed;

const isPositional = (composed: Composed): boolean => /\d/.test(composed.key) || isUnnamed(composed);

function seriesOf({ before, after }: Place): string {
  const composed = before ?? after;
  if (composed === undefined) return '';
  const stem = isUnnamed(composed) ? '' : composed.key.replaceAll(/\d+/g, '0');
  return JSON.stringify([composed.pass.prefix, groupKindOf(composed.resource.desired), stem]);
}

function contentOf({ resource: { desired } }: Composed): JsonObject {
  return { ...without(desired, 'metadata', 'status'), externalName: annotationOf(desired, EXTERNAL_NAME_ANNOTATION) };
}

function placeOf(before: Composed | undefined, after: Composed | undefined): Place {
  // A value that is made from the key stays with the position, and says nothing of which item it is.
  const fieldsOf = (composed: Composed): Set<string> =>
    new Set(
      [...walk(contentOf(composed))].flatMap(([path, value]) =>
        typeof value === 'object' ? [] : `${path.join('.')}=${String(value).replaceAll(composed.key, '')}`,
      ),
    );
  return { before, after, was: before && fieldsOf(before), now: after && fieldsOf(after) };
}

function distance(left: ReadonlySet<string> | undefined, right: ReadonlySet<string> | undefined): number {
  if (left === undefined || right === undefined) return Infinity;
  let shared = 0;
  for (const field of left) if (right.has(field)) shared++;
  return left.size + right.size - 2 * shared;
}

interface Shift {
  readonly from: Composed;
  readonly to: Composed;
  /** The one of the two that exists on both sides, as the head has it. */
  readonly live: Composed;
}

/** An old spec that is more like the new one at another position than either is like its own counterpart. */
function shiftIn(series: readonly Place[]): Shift | undefined {
  for (const from of series) {
    for (const to of series) {
      const live = to.before ? to.after : from.after;
      if (from === to || !from.before || !to.after || !live) continue;
      if (distance(from.was, to.now) < Math.min(distance(from.was, from.now), distance(to.was, to.now)))
        return { from: from.before, to: to.after, live };
    }
  }
  return undefined;
}

function warning({ from, to, live }: Shift): Diagnostic {
  const hasNoNames = isUnnamed(from) || isUnnamed(to);
  return {
    code: 'resource-shifted',
    severity: 'warning',
    message: `${hasNoNames ? 'Unnamed templates' : 'These keys'} go by position, and the spec of "${from.path}" moves to "${to.path}". The live "${live.path}" does not move with it, and is rewritten as another resource.`,
    fix: hasNoNames
      ? 'First name every template, in its present order and in a change of its own. Until then, add only at the end.'
      : "Keep each item at its position. In a new Composition, make the key from the item's name and not from its index.",
    ...locateResource(live.pass, live.key),
  };
}

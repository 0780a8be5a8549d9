import { conditionsOf } from '../engine/conditions.ts';
import { type JsonObject, objectAt, without } from '../manifests/json.ts';
import type { FieldChange } from './change.ts';
import { diffFields } from './fields.ts';
import { SERVER_FIELDS } from './resources.ts';

/** Changes to the XR itself. Its references to resources and to a revision follow from other changes, so they are left out. */
export function diffComposites(before: JsonObject, after: JsonObject): FieldChange[] {
  return diffFields(comparable(before), comparable(after));
}

function comparable(composite: JsonObject): JsonObject {
  const spec = objectAt(composite, 'spec') ?? {};
  const conditions = conditionsOf(composite).map((condition) =>
    without(condition, 'lastTransitionTime', 'observedGeneration'),
  );
  return {
    ...composite,
    metadata: without(objectAt(composite, 'metadata') ?? {}, ...SERVER_FIELDS),
    spec: { ...withoutReferences(spec), crossplane: withoutReferences(objectAt(spec, 'crossplane') ?? {}) },
    // Conditions are a map by type, so their order means nothing.
    status: { ...objectAt(composite, 'status'), conditions: conditions.toSorted(byType) },
  };
}

/** An XR with the policy `Manual` names its revision itself. */
function withoutReferences(machinery: JsonObject): JsonObject {
  const others = without(machinery, 'resourceRefs');
  return others.compositionUpdatePolicy === 'Manual' ? others : without(others, 'compositionRevisionRef');
}

const byType = (left: JsonObject, right: JsonObject): number =>
  JSON.stringify(left.type) < JSON.stringify(right.type) ? -1 : 1;

import { type Schema } from '../../apiserver/schema.ts';
import type { StepTrace } from '../../engine/pipeline/trace.ts';
import type { LiveComposite, LiveResource } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  jsonEqual,
  listAt,
  stringAt,
  valueAt,
} from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';
import { isMerged, listsIn, schemaAt } from '../lists.ts';
import { type Composed, composedIn, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

export const LIST_REPLACED = 'list-replaced-on-apply';

const KEY_FIELDS = ['key', 'name', 'id', 'type'];
const ITEMS_SHOWN = 5;

/** An observed list has items from another writer, and Crossplane's apply replaces the whole of it. */
export function* listReplacedOnApply({ live }: Settlement): Iterable<Diagnostic> {
  if (!hasSeeds(live)) return;
  for (const composed of composedIn(live)) yield* lostBySeed(composed, undefined);
}

/** The same after a change. Items that the base wrote are not reported, since the change removes them on purpose. */
export function* listReplacedByChange(evidence: ChangeEvidence): Iterable<Diagnostic> {
  if (!hasSeeds(evidence.head.live)) return;
  for (const { before, after } of survivors(evidence)) yield* lostBySeed(after, before.resource);
}

function hasSeeds({ resources }: LiveComposite): boolean {
  return [...resources.values()].some(({ seed }) => seed);
}

function lostBySeed(
  { path: name, key, resource, pass }: Composed,
  earlier: LiveResource | undefined,
): Iterable<Diagnostic> {
  const { seed, desired, stored, schema } = resource;
  const { trace } = pass.reconciliation;
  return seed
    ? lostItems({ name, key, trace, observed: seed.object, desired, stored: stored.object, schema }, earlier?.desired)
    : [];
}

/** A composed resource that was applied over an observed one. */
interface Applied {
  readonly name: string;
  readonly key: string;
  readonly trace: readonly StepTrace[];
  readonly observed: JsonObject;
  readonly desired: JsonObject;
  readonly stored: JsonObject;
  readonly schema: Schema | undefined;
}

export function* lostItems(
  { name, key, trace, observed, desired, stored, schema }: Applied,
  desiredEarlier?: JsonObject,
): Iterable<Diagnostic> {
  for (const [path, wanted] of listsIn(desired)) {
    const [seen, kept, former] = [observed, stored, desiredEarlier].map((object) => fieldAt(object, path));
    if (!isList(seen) || !isList(kept) || isMerged(schemaAt(schema, path))) continue;
    const known = [...kept, ...(isList(former) ? former : [])];
    const keyField = keyFieldOf(seen);
    const lost = seen.filter((item) => !known.some((other) => isSameItem(item, other, keyField)));
    // If every observed item differs, the observed object is probably out of date, and no other writer is involved.
    const wasAddedTo = hasOtherOwner(observed, path) ?? (lost.length < seen.length || wanted.length < seen.length);
    if (lost.length === 0 || !wasAddedTo) continue;
    const items = listed(
      lost.map((item) => JSON.stringify(item)),
      ITEMS_SHOWN,
    );
    yield {
      code: LIST_REPLACED,
      severity: 'warning',
      message: `Every apply replaces the list ${formatFieldPath(path)} of "${name}", which loses ${items}.`,
      fix: fixFor(schema, path, seen),
      ...locateField(trace, key, path),
    };
  }
}

/** Whether a writer other than Crossplane owns a list. Undefined if `managedFields` does not say. */
function hasOtherOwner(observed: JsonObject, path: Path): boolean | undefined {
  const managers = listAt(observed, 'metadata', 'managedFields')
    .filter((entry) => valueAt(entry, 'fieldsV1', ...path.map((field) => `f:${field}`)) !== undefined)
    .map((entry) => stringAt(entry, 'manager'));
  return managers.length === 0
    ? undefined
    : managers.some((name) => !name.startsWith('apiextensions.crossplane.io/composed'));
}

function keyFieldOf(items: JsonList): string | undefined {
  return KEY_FIELDS.find(
    (field) => new Set(items.map((item) => stringAt(item, field) || undefined)).add(undefined).size > items.length,
  );
}

/** Extra fields of the observed item are ignored, because they may be defaults. */
function isSameItem(observed: Json, wanted: Json, keyField: string | undefined): boolean {
  if (keyField !== undefined) return stringAt(observed, keyField) === stringAt(wanted, keyField);
  if (!isObject(observed) || !isObject(wanted)) return jsonEqual(observed, wanted);
  return [...walk(wanted)].every(([path, value]) => typeof value === 'object' || fieldAt(observed, path) === value);
}

function fixFor(schema: Schema | undefined, path: Path, items: JsonList): string {
  const markers = items.some(isObject)
    ? `"x-kubernetes-list-type: map" and "x-kubernetes-list-map-keys: [${keyFieldOf(items) ?? 'FIELD'}]"`
    : '"x-kubernetes-list-type: set"';
  const advice = 'Write the whole list in the Composition, those items included.';
  if (schema === undefined)
    return `${advice} If the CRD gives it ${markers}, it is merged: add the CRD to the repository.`;
  return schemaAt(schema, path)
    ? `${advice} It would be merged if the CRD gave it ${markers}.`
    : `${advice} The field is free-form, so it cannot have the markers that would merge it: ${markers}.`;
}

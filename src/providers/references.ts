import { isList, type Json, type JsonObject, jsonEqual, objectAt, own, stringAt, valueAt } from '../manifests/json.ts';
import { hasLabels, kindOf, nameOf } from '../manifests/kubernetes.ts';
import type { FieldFacts } from './facts.ts';
import { isEmpty, isMadeUp, itemsOf, MOCK_PREFIX } from './values.ts';

/** One block of parameters, and the resources that the same XR composes, as they are observed. */
export interface Referrer {
  readonly block: Json | undefined;
  readonly siblings: readonly JsonObject[];
}

/** How the resources that a field names differ between two sides. */
export type Retargeting = 'same' | 'other' | 'unknown';

/** For a field that both sides give, by a value, a reference or a selector, and at least one not by a value. */
export function retargetingOf(
  name: string,
  from: NonNullable<FieldFacts['from']>,
  was: Referrer,
  now: Referrer,
): Retargeting {
  const [, reference, selector] = from;
  const sides = [was, now];
  // A provider writes the reference that a selector found beside it, and the value beside both.
  const source = [reference, selector].find(
    (field) =>
      sides.every(({ block }) => valueAt(block, field)) &&
      !jsonEqual(valueAt(was.block, field), valueAt(now.block, field)),
  );
  const [before, after] = sides.map((side) =>
    targetsOf(
      side,
      from,
      source ?? [name, reference, selector].find((field) => !isEmpty(valueAt(side.block, field))) ?? name,
    ),
  );
  if (before === undefined || after === undefined) {
    const [old = {}, wanted = {}] = sides.map(({ block }) => objectAt(block, selector, 'matchLabels'));
    return Object.keys(old).some((label) => (own(wanted, label) ?? old[label]) !== old[label]) ? 'other' : 'unknown';
  }
  const kept = before.filter((target) => after.includes(target));
  const takesAll = reference.endsWith('Refs');
  return (takesAll ? kept.length === before.length && kept.length === after.length : kept.length > 0)
    ? 'same'
    : 'other';
}

/** The names of the objects that a field stands for, if they can be told. */
function targetsOf(
  { block, siblings }: Referrer,
  [kind, reference, selector]: NonNullable<FieldFacts['from']>,
  field: string,
): string[] | undefined {
  const value = valueAt(block, field);
  if (field === reference) return itemsOf(value).map((each) => stringAt(each, 'name'));
  const candidates = siblings.filter((sibling) => kindOf(sibling) === kind);
  const found =
    field === selector
      ? candidates.filter((sibling) => hasLabels(sibling, objectAt(value, 'matchLabels')))
      : candidates.filter((sibling) => itemsOf(value).some((item) => identifies(item, sibling)));
  const isComplete = found.length >= (field !== selector && isList(value) ? value.length : 1);
  return isComplete ? found.map(nameOf) : undefined;
}

function identifies(value: Json, resource: JsonObject): boolean {
  const [id = '', arn] = ['id', 'arn'].map((field) => stringAt(resource, 'status', 'atProvider', field));
  return value !== '' && (value === id || value === arn || (isMadeUp(id) && value === id.slice(MOCK_PREFIX.length)));
}

/** Without this policy, a provider resolves a reference only while the field that it fills in is empty. */
export function isAlwaysResolved(block: Json | undefined, [, ...fields]: NonNullable<FieldFacts['from']>): boolean {
  return fields.some((field) =>
    itemsOf(valueAt(block, field)).some((each) => stringAt(each, 'policy', 'resolve') === 'Always'),
  );
}

import { isList, type Json, type JsonObject, jsonEqual, objectAt, own, stringAt, valueAt } from '../manifests/json.ts';
import { hasLabels, kindOf, nameOf } from '../manifests/kubernetes.ts';
import type { FieldFacts } from './facts.ts';
import { consequenceOfValue, type FieldConsequence, fieldOf, found, type Site } from './site.ts';
import { forcesOn, isMadeUp, isSameValue, itemsOf, MOCK_PREFIX } from './values.ts';

/** The resources that the same XR composes, as they are observed. */
export type Siblings = () => readonly [before: readonly JsonObject[], after: readonly JsonObject[]];

/** The three fields that can say which resource is meant. A provider takes the first that is set. */
const WAYS = ['value', 'reference', 'selector'] as const;
type Way = (typeof WAYS)[number];
type Ways = Readonly<Record<Way, Site>>;

const isChanged = ({ was, now }: Site): boolean => !jsonEqual(was, now);

/** For a field that a reference or a selector can fill in. Gives nothing where its values alone decide. */
export function consequenceOfReference(
  name: string,
  facts: FieldFacts,
  block: Site,
  siblings: Siblings,
): FieldConsequence[] | undefined {
  if (facts.from === undefined) return undefined;
  const [kind, reference, selector] = facts.from;
  const ways: Ways = {
    value: fieldOf(block, name),
    reference: fieldOf(block, reference),
    selector: fieldOf(block, selector),
  };
  // An observed resource also has what its provider resolved, so what changed counts before what is set.
  const edited = WAYS.find((way) => isChanged(ways[way]));
  if (edited === undefined) return [];
  const isEditedInPlace = ways[edited].was !== undefined && ways[edited].now !== undefined;
  const [before, after] = (['was', 'now'] as const).map((side) =>
    isEditedInPlace ? edited : WAYS.find((way) => ways[way][side] !== undefined),
  );
  if ((before ?? 'value') === 'value' && (after ?? 'value') === 'value') return undefined;

  const { value } = ways;
  const { path } = ways[after ?? edited];
  if (after === undefined) return found(path, 'kept');
  if (before === undefined)
    return found(path, consequenceOfValue(facts, { ...value, now: `the ${kind} that it names` }, block.now));
  if (after === 'value' && isSameValue(facts, value.observed, value.now)) return [];
  if (facts.forces === 'untried') return found(path, 'untried');
  if (!forcesOn(facts, 'raise') && !forcesOn(facts, 'lower') && facts.forces !== 'sometimes') return [];

  const [earlier = [], later = []] = siblings().map((all) => all.filter((sibling) => kindOf(sibling) === kind));
  const [was, now] = [targetsOf(before, ways[before].was, earlier), targetsOf(after, ways[after].now, later)];
  if (was && now && areSame(was, now, reference.endsWith('Refs'))) return [];
  // A selector that no sibling matches cannot mean the one that was meant before, if that is still there.
  const passesOver = after === 'selector' && was?.some((name) => later.some((sibling) => nameOf(sibling) === name));
  const isElsewhere = (was !== undefined && now !== undefined) || passesOver || excludeEachOther(ways.selector);
  const isApplied = isChanged(value) || [ways.reference, ways.selector].some(isAlwaysResolved);
  if (isElsewhere && facts.forces === 'always') return found(path, isApplied ? 'replaces' : 'retargets');
  return found(path, isApplied ? 'may-replace' : undefined);
}

/** The names of the objects that are meant, if they can be told. */
function targetsOf(way: Way, given: Json | undefined, candidates: readonly JsonObject[]): string[] | undefined {
  if (way === 'reference') return itemsOf(given).map((each) => stringAt(each, 'name'));
  const matches = candidates.filter((candidate) =>
    way === 'selector'
      ? hasLabels(candidate, objectAt(given, 'matchLabels'))
      : itemsOf(given).some((item) => identifies(item, candidate)),
  );
  return matches.length >= (isList(given) ? given.length : 1) ? matches.map(nameOf) : undefined;
}

function identifies(value: Json, resource: JsonObject): boolean {
  const [id = '', arn] = ['id', 'arn'].map((field) => stringAt(resource, 'status', 'atProvider', field));
  return value !== '' && (value === id || value === arn || (isMadeUp(id) && value === id.slice(MOCK_PREFIX.length)));
}

/** A field that holds one value takes any one of a selector's matches. */
function areSame(was: readonly string[], now: readonly string[], takesAll: boolean): boolean {
  const kept = was.filter((target) => now.includes(target)).length;
  return takesAll ? kept === was.length && kept === now.length : kept > 0;
}

function excludeEachOther({ was, now }: Site): boolean {
  const [old = {}, wanted] = [was, now].map((selector) => objectAt(selector, 'matchLabels'));
  return Object.entries(old).some(([label, value]) => (own(wanted, label) ?? value) !== value);
}

/** Without this policy, a provider resolves a reference only while the field that it fills in is empty. */
function isAlwaysResolved({ now }: Site): boolean {
  return itemsOf(now).some((each) => valueAt(each, 'policy', 'resolve') === 'Always');
}

import { type JsonObject, listAt, objectAt } from '../../manifests/json.ts';
import { didYouMean } from '../../support/near-miss.ts';
import { type Flaw, flaw, repeatsIn } from './flaw.ts';

const LIST_TYPE = 'x-kubernetes-list-type';
const MAP_TYPE = 'x-kubernetes-map-type';
const KEYS = 'x-kubernetes-list-map-keys';

/** What is wrong with how one node of a decoded schema says that its list or map is merged. */
export function* listTypeFlaws(node: JsonObject): Iterable<Flaw> {
  yield* choiceFlaws(node, MAP_TYPE, 'object', ['atomic', 'granular']);
  yield* choiceFlaws(node, LIST_TYPE, 'array', ['atomic', 'set', 'map']);
  const [listType, items] = [node[LIST_TYPE], objectAt(node, 'items')];
  if (listType !== 'map' && listAt(node, KEYS).length > 0)
    yield flaw([KEYS], 'only a list of the type "map" has keys', `Set "${LIST_TYPE}: map".`);
  if (items === undefined || (listType !== 'set' && listType !== 'map')) return;
  if (items.nullable === true) yield flaw(['items', 'nullable'], `a ${listType} list cannot hold null`, 'Remove it.');
  yield* listType === 'set' ? setFlaws(items) : keyFlaws(node, items);
}

function* choiceFlaws(node: JsonObject, keyword: string, type: string, choices: readonly string[]): Iterable<Flaw> {
  const value = node[keyword];
  if (typeof value !== 'string') return;
  if (node.type !== type) yield flaw([keyword], `it is only for an ${type}`, `Remove it, or set "type: ${type}".`);
  else if (!choices.includes(value))
    yield flaw([keyword], `"${value}" is unknown`, `Use one of ${choices.join(', ')}.`);
}

function* setFlaws(items: JsonObject): Iterable<Flaw> {
  const problem = 'the items of a set must be scalars, or atomic';
  if (items.type === 'object' && items[MAP_TYPE] !== 'atomic')
    yield flaw(['items'], problem, `Give them "${MAP_TYPE}: atomic", or make the list a map with keys.`);
  if (items.type === 'array' && (items[LIST_TYPE] ?? 'atomic') !== 'atomic')
    yield flaw(['items'], problem, `Give them "${LIST_TYPE}: atomic".`);
}

function* keyFlaws(list: JsonObject, items: JsonObject): Iterable<Flaw> {
  if (items.type !== 'object') {
    yield flaw([LIST_TYPE], 'the items of a map list must be objects', 'For scalars, use "set".');
    return;
  }
  const keys = listAt(list, KEYS).map((key) => (typeof key === 'string' ? key : ''));
  if (keys.length === 0) yield flaw([LIST_TYPE], 'a map list needs keys', `Name them under "${KEYS}".`);
  for (const index of repeatsIn(keys)) yield flaw([KEYS, index], 'the key is there twice', 'Remove one.');
  for (const [index, key] of keys.entries()) {
    const [path, property] = [[KEYS, index], objectAt(items, 'properties', key)];
    if (property === undefined) {
      const meant = didYouMean(key, Object.keys(objectAt(items, 'properties') ?? {}));
      yield flaw(path, `the items have no property "${key}"`, `Name one that they have.${meant}`);
    } else if (property.type === 'object' || property.type === 'array' || property.nullable === true) {
      yield flaw(path, `the key "${key}" must be a scalar, and not nullable`, 'Choose another key.');
    } else if (property.default === undefined && !listAt(items, 'required').includes(key)) {
      yield flaw(path, `the key "${key}" may be absent`, 'Make it required, or give it a default.');
    }
  }
}

import type { Path } from '../../../support/location.ts';
import type { EntryOperator } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { Dict, type Supplier } from './dict.ts';
import type { Value } from './values.ts';

/*
 * Which line supplied each field, kept only for a recorder. A field that came inside a copied or assigned object has no
 * line of its own, and takes that object's. So an entry keeps its supplier when a later line merges more into it.
 */

type Entry = readonly [key: string, value: Value, operator: EntryOperator, index: number | undefined];

const isPerItem = (supplier: Supplier): supplier is readonly (Place | undefined)[] => Array.isArray(supplier);

export const supplierOfItem = (supplier: Supplier, position: number): Place | undefined =>
  isPerItem(supplier) ? supplier[position] : supplier;

/** The supplier that an entry has once `key[index] operator value` from another line is merged into it. */
export function supplierAfter(target: Dict, [key, value, operator, index]: Entry, from: Supplier): Supplier {
  if (index === undefined && (operator === '=' || !target.has(key))) return from;
  const [existing, former] = [target.get(key), target.supplierOf(key)];
  if (!Array.isArray(existing) || (value == null && index === undefined)) return stays(existing, value) ? former : from;

  const items = existing.map((_, position) => supplierOfItem(former, position));
  if (index !== undefined && operator !== '+=') {
    if (operator !== '=' && stays(existing.at(index), value)) return former;
    return value === undefined ? items.toSpliced(index, 1) : items.toSpliced(index, 1, supplierOfItem(from, 0));
  }
  const incoming = Array.isArray(value) ? value : [];
  const added = incoming.map((_, position) => supplierOfItem(from, position));
  if (operator === '+=') return items.slice(0, index).concat(added, items.slice(index ?? items.length));
  return added
    .map((supplier, position) => (stays(existing[position], incoming[position]) ? items[position] : supplier))
    .concat(items.slice(added.length));
}

const stays = (existing: Value, incoming: Value): boolean =>
  incoming == null ? existing != null : existing instanceof Dict && incoming instanceof Dict;

/** `left | right` supplies whatever it copied from the input. What a schema's instance lacks a line for is a default. */
export function supplyCopied(result: Value, at: Place): void {
  if (!(result instanceof Dict) || result.instance) return;
  for (const key of result.keys) if (result.supplierOf(key) === undefined) result.supply(key, at);
}

/**
 * The line that supplied the field at a path, or else the nearest object above it. The dict's first line stands for the
 * dict itself, for what it lacks and for its defaults, but not for what it has from the input.
 */
export function supplierIn(dict: Dict, path: Path): Place | undefined {
  const isOwnField = path.length > 0 && dict.has(String(path[0])) && !dict.instance;
  let place = isOwnField ? undefined : dict.keys.map((key) => supplierOfItem(dict.supplierOf(key), 0)).find(Boolean);
  let value: Value = dict;
  for (const [depth, segment] of path.entries()) {
    if (value instanceof Dict) {
      place = supplierOfItem(value.supplierOf(String(segment)), Number(path[depth + 1]) || 0) ?? place;
      value = value.get(String(segment));
    } else {
      value = Array.isArray(value) ? value[Number(segment)] : undefined;
    }
  }
  return place;
}

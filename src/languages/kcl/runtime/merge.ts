import { checkListSize } from '../../limits.ts';
import { fail } from '../errors.ts';
import type { EntryOperator } from '../syntax/ast.ts';
import { equals } from './comparison.ts';
import { Dict, type Supplier } from './dict.ts';
import { spend } from './limits.ts';
import type { Run } from './run.ts';
import { supplierAfter, supplierOfItem } from './suppliers.ts';
import { display } from './text.ts';
import { typeName, type Value } from './values.ts';

interface MergeRules {
  /** Whether `:` refuses a value that differs from the one already there, or replaces it. */
  readonly refusesConflicts: boolean;
  /** Whether a schema instance that was merged into is worked out again. */
  readonly rebuildsInstances: boolean;
}

/** For `|` and `**`. */
const UNION: MergeRules = { refusesConflicts: true, rebuildsInstances: true };
/** For the entries of one literal. */
export const LITERAL: MergeRules = { refusesConflicts: true, rebuildsInstances: false };
/** For a schema's config, over its defaults. */
export const OVER_DEFAULTS: MergeRules = { refusesConflicts: false, rebuildsInstances: true };

/** `left | right`, which changes `left`. */
export function union(left: Value, right: Value, run: Run): Value {
  if (left != null && right != null && !(isCollection(left) && isCollection(right))) {
    fail(`unsupported operand type(s) for |: '${typeName(left)}' and '${typeName(right)}'`);
  }
  return merge(left, right, UNION, run, run.at);
}

/** `**source` inside a dict. */
export function spreadInto(target: Dict, source: Value, run: Run): void {
  if (source instanceof Dict) mergeEntries(target, source.deepCopy(), UNION, run, run.at);
  else if (source != null) refuseSpread(source);
}

export function refuseSpread(value: Value): never {
  return fail(`only list, dict and schema object can be used with unpack operators * and **, got ${display(value)}`);
}

function isCollection(value: Value): value is Dict | Value[] {
  return value instanceof Dict || Array.isArray(value);
}

function merge(existing: Value, incoming: Value, rules: MergeRules, run: Run, from: Supplier): Value {
  if (incoming == null) return existing ?? incoming;
  if (existing === incoming || !isCollection(existing) || !isCollection(incoming)) return incoming;
  if (existing instanceof Dict && incoming instanceof Dict) return mergeDicts(existing, incoming, rules, run, from);
  if (existing instanceof Dict || incoming instanceof Dict) {
    return fail(`union failure, expect "${typeName(existing)}", got "${typeName(incoming)}"`);
  }
  spend(incoming.length);
  for (const [position, item] of incoming.entries())
    existing[position] = merge(existing[position], item, rules, run, supplierOfItem(from, position));
  return existing;
}

/** If either side is a schema instance, so is the result, and what was configured on both sides stays configured. */
function mergeDicts(existing: Dict, incoming: Dict, rules: MergeRules, run: Run, from: Supplier): Dict {
  mergeEntries(existing, incoming, rules, run, from);
  const first = existing.instance ?? incoming.instance;
  if (!first) return existing;
  const configured = [existing, incoming].flatMap((side) => side.instance?.configured ?? side.keys);
  const merged = existing.map((value) => value);
  merged.instance = { ...(incoming.instance ?? first), schema: first.schema, configured: [...new Set(configured)] };
  return rules.rebuildsInstances ? first.schema.rebuild(merged, merged.instance, run) : merged;
}

function mergeEntries(target: Dict, source: Dict, rules: MergeRules, run: Run, from: Supplier): void {
  const { keys, values } = source;
  spend(keys.length);
  for (let position = 0; position < keys.length; position++) {
    const key = keys[position] as string;
    const supplier = source.supplierOf(key) ?? supplierOfItem(from, 0);
    mergeEntry(target, key, values[position], source.operatorAt(position), source.indexOf(key), rules, run, supplier);
    if (run.recorder) target.place(key, source.placeOf(key));
  }
}

/** Applies `key[index] operator value` to a dict. `from` supplied the value. */
export function mergeEntry(
  target: Dict,
  key: string,
  value: Value,
  operator: EntryOperator,
  index: number | undefined,
  rules: MergeRules,
  run: Run,
  from?: Supplier,
): void {
  if (run.recorder) target.supply(key, supplierAfter(target, [key, value, operator, index], from));
  if (index === undefined && (operator === '=' || !target.has(key))) {
    target.set(key, value, operator);
    return;
  }
  const existing = target.get(key);
  const mergeWith = (current: Value): Value => {
    if (rules.refusesConflicts && !agrees(current, value)) refuseConflict(key, current, value);
    return merge(current, value, rules, run, from);
  };
  if (operator === '+=') {
    target.set(key, inserted(existing ?? [], value, index), operator, index);
  } else if (index === undefined) {
    target.set(key, mergeWith(existing), operator);
  } else {
    if (!Array.isArray(existing)) fail(`only list attribute can be override value with the index ${index}`);
    const position = positionIn(existing, index, existing.length - 1);
    if (operator === '=' && value === undefined) existing.splice(position, 1);
    else existing[position] = operator === '=' ? value : mergeWith(existing[position]);
    target.set(key, existing, operator, index);
  }
}

function inserted(list: Value, items: Value, index: number | undefined): Value {
  if (!Array.isArray(list) || !Array.isArray(items)) {
    const types = `the origin value type is ${typeName(list)} and got value type is ${typeName(items)}`;
    return fail(`only list attribute can be inserted value, ${types}`);
  }
  if (list === items) return list;
  checkListSize(list.length + items.length);
  spend(items.length);
  const after = list.splice(index === undefined ? list.length : positionIn(list, index, list.length));
  for (const item of items.concat(after)) list.push(item);
  return list;
}

export function positionIn(list: readonly Value[], index: number, last: number): number {
  const position = index < 0 ? index + list.length : index;
  if (position < 0 || position > last) fail(`index out of bounds: the len is ${list.length} but the index is ${index}`);
  return position;
}

/** Dicts always agree here, because their entries are compared as they merge. */
function agrees(left: Value, right: Value): boolean {
  if (left == null || right == null || (left instanceof Dict && right instanceof Dict)) return true;
  if (!Array.isArray(left) || !Array.isArray(right)) return equals(left, right);
  return left.length === right.length && left.every((item, position) => agrees(item, right[position]));
}

function refuseConflict(key: string, existing: Value, incoming: Value): never {
  const between = `between ${sketch(existing)} and ${sketch(incoming)}`;
  if (key === '') fail(`conflicting values ${between}`);
  return fail(`conflicting values on the attribute '${key}' ${between}: try operator '=' to override the attribute`);
}

function sketch(value: Value): string {
  if (isCollection(value)) return value instanceof Dict ? '{...}' : '[...]';
  return typeof value === 'string' ? JSON.stringify(value) : display(value);
}

import { canonicalJson } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import { checkListSize } from '../../limits.ts';
import { fail } from '../errors.ts';
import { Dict } from '../runtime/dict.ts';
import type { Evaluate, Frame } from '../runtime/frame.ts';
import { spend } from '../runtime/limits.ts';
import { LITERAL, mergeEntry } from '../runtime/merge.ts';
import { NO_OMISSIONS, toJson } from '../runtime/output.ts';
import { asText, deepCopy, elementsOf, isTruthy, typeName, type Value } from '../runtime/values.ts';
import type { DictComprehension, ListComprehension, Loop, Quantifier } from '../syntax/ast.ts';
import { compileExpression, compileTest } from './expressions.ts';
import type { Scope } from './scope.ts';

interface CompiledLoop {
  readonly over: Evaluate;
  /** Binds the variables to each element in turn, and visits those that meet the condition, until `visit` says true. */
  readonly some: (frame: Frame, collection: Value, visit: (position: number) => boolean) => boolean;
}

function compileLoop(loop: Loop, scope: Scope, scopeOfCollection = scope): CompiledLoop {
  const over = compileExpression(loop.over, scopeOfCollection);
  const [first = 0, second] = loop.variables.map((name) => scope.declare(name, 'loop').use());
  const condition = loop.condition && compileTest(loop.condition, scope);
  const some: CompiledLoop['some'] = (frame, collection, visit) => {
    frame.run.at = loop.over.at;
    const elements = elementsOf(collection);
    const { slots } = frame;
    // A loop over the keys alone reads no entry.
    if (second !== undefined) frame.run.recorder?.decisions.readAllOf(collection);
    const isDict = collection instanceof Dict;
    for (let position = 0, { length } = elements; position < length; position++) {
      spend(1);
      slots[first] = isDict || second === undefined ? elements[position] : position;
      if (second !== undefined) slots[second] = (isDict ? collection.values : elements)[position];
      if ((!condition || isTruthy(condition(frame))) && visit(position)) return true;
    }
    return false;
  };
  return { over, some };
}

/** Calls `visit` for every combination of the loops' elements. */
function compileLoops(loops: readonly Loop[], scope: Scope): (frame: Frame, visit: () => void) => void {
  const compiled = loops.map((loop) => compileLoop(loop, scope));
  const descend = (frame: Frame, visit: () => void, level: number): boolean => {
    const loop = compiled[level];
    if (loop) return loop.some(frame, loop.over(frame), () => descend(frame, visit, level + 1));
    visit();
    return false;
  };
  return (frame, visit) => descend(frame, visit, 0);
}

export function compileListComprehension(node: ListComprehension, outer: Scope): Evaluate {
  const scope = outer.inner();
  const forEach = compileLoops(node.loops, scope);
  const item = compileExpression(node.item, scope);
  return (frame) => {
    const list: Value[] = [];
    forEach(frame, () => checkListSize(list.push(item(frame))));
    return list;
  };
}

export function compileDictComprehension(node: DictComprehension, outer: Scope): Evaluate {
  const scope = outer.inner();
  const forEach = compileLoops(node.loops, scope);
  const evaluateValue = compileExpression(node.value, scope);
  const evaluateKey = compileExpression(node.key, scope);
  return (frame) => {
    const dict = new Dict();
    forEach(frame, () => {
      const value = deepCopy(evaluateValue(frame));
      const key = asText(evaluateKey(frame));
      frame.run.at = node.key.at;
      mergeEntry(dict, key, value, node.operator, undefined, LITERAL, frame.run, node.key.at);
      if (frame.run.recorder) dict.place(key, node.key.at);
    });
    return dict;
  };
}

export function compileQuantifier(node: Quantifier, outer: Scope): Evaluate {
  const scope = outer.inner();
  const { over, some } = compileLoop(node.loop, scope, outer);
  const body = compileExpression(node.body, scope);
  outer.stopSupplyingKeys();
  switch (node.operator) {
    case 'any':
      return (frame) => some(frame, over(frame), () => isTruthy(body(frame)));
    case 'all':
      return (frame) => !some(frame, over(frame), () => !isTruthy(body(frame)));
    case 'map':
      return (frame) => {
        const list: Value[] = [];
        some(frame, over(frame), () => {
          list.push(body(frame));
          return false;
        });
        return list;
      };
    case 'filter':
      return (frame) => {
        const collection = over(frame);
        const rejected = new Set<number>();
        some(frame, collection, (position) => {
          if (!isTruthy(body(frame))) rejected.add(position);
          return false;
        });
        frame.run.at = node.at;
        const readsIndex = Array.isArray(collection) && node.loop.variables.length > 1;
        return without(collection, readsIndex ? lastOfEqualItems(collection, rejected) : rejected);
      };
  }
}

/** KCL removes a rejected item by its value, and takes the last that is equal. Only a test on the index can tell. */
function lastOfEqualItems(list: readonly Value[], rejected: ReadonlySet<number>): Set<number> {
  const identityAt = (position: number): string =>
    `${typeName(list[position])} ${canonicalJson(toJson(list[position], NO_OMISSIONS))}`;
  const equalPositions = groupBy(list.keys(), identityAt);
  return new Set([...rejected].map((position) => equalPositions.get(identityAt(position))?.pop() ?? position));
}

function without(collection: Value, positions: ReadonlySet<number>): Value {
  const kept = deepCopy(collection);
  if (positions.size === 0) return kept;
  if (Array.isArray(kept)) return kept.filter((_, position) => !positions.has(position));
  if (!(kept instanceof Dict) || kept.instance) return fail('filter can remove items only from a list or a dict');
  for (const key of kept.keys.filter((_, position) => positions.has(position))) kept.remove(key);
  return kept;
}

import { checkListSize } from '../../limits.ts';
import { Dict, Layout } from '../runtime/dict.ts';
import { type Evaluate, type Frame, UNSET } from '../runtime/frame.ts';
import { spend, spendInBulk } from '../runtime/limits.ts';
import { LITERAL, mergeEntry, refuseSpread, spreadInto } from '../runtime/merge.ts';
import { asText, isTruthy, type Value } from '../runtime/values.ts';
import type { Branch, ComputedEntry, Config, Entry, Item, NamedEntry } from '../syntax/ast.ts';
import { compileExpression, compileTest } from './expressions.ts';
import { compileName } from './names.ts';
import type { Binding, Scope } from './scope.ts';

/** Adds what one item or entry yields to the collection being built. */
type Add<Collection> = (frame: Frame, collection: Collection) => void;

export function compileList(items: readonly Item[], scope: Scope): Evaluate {
  const adds = items.map((item) => compileItem(item, scope));
  return (frame) => {
    const list: Value[] = [];
    spend(adds.length);
    for (const add of adds) add(frame, list);
    return list;
  };
}

function compileItem(item: Item, scope: Scope): Add<Value[]> {
  if (item.kind === 'if') return compileBranch(item, scope, compileItem);
  const evaluate = compileExpression(item.kind === 'spread' ? item.value : item, scope);
  if (item.kind !== 'spread') return (frame, list) => list.push(evaluate(frame));
  return (frame, list) => {
    const source = evaluate(frame) ?? [];
    frame.run.at = item.at;
    if (!Array.isArray(source) && !(source instanceof Dict)) refuseSpread(source);
    const values = source instanceof Dict ? source.keys : source;
    checkListSize(list.length + values.length);
    spendInBulk(values.length);
    for (const value of values) list.push(value);
  };
}

function compileBranch<Child, Collection>(
  branch: Branch<Child>,
  scope: Scope,
  compileChild: (child: Child, scope: Scope) => Add<Collection>,
): Add<Collection> {
  const test = compileTest(branch.test, scope);
  const whenTrue = branch.whenTrue.map((child) => compileChild(child, scope));
  const whenFalse = branch.whenFalse.map((child) => compileChild(child, scope));
  return (frame, collection) => {
    for (const add of isTruthy(test(frame)) ? whenTrue : whenFalse) add(frame, collection);
  };
}

export function compileConfig({ entries }: Config, outer: Scope): Evaluate<Dict> {
  const scope = outer.inner();
  if (!scope.linker.watched && isRecord(entries, scope)) return compileRecord(entries, scope);
  const adds = entries.map((entry) => compileEntry(entry, scope));
  const usedSlots = scope.ownSlots();
  return (frame) => {
    const dict = new Dict();
    spend(adds.length);
    for (const slot of usedSlots) frame.slots[slot] = UNSET;
    for (const add of adds) add(frame, dict);
    return dict;
  };
}

/** Whether every key is known now and written once, so that nothing needs merging. Most dicts are so. */
function isRecord(entries: readonly Entry[], scope: Scope): entries is readonly NamedEntry[] {
  const names = entries.flatMap((entry) =>
    entry.kind === 'named' && entry.index === undefined && !takesKeyFromLoop(entry, scope) ? [entry.name] : [],
  );
  return new Set(names).size === entries.length;
}

function takesKeyFromLoop({ name, bare }: NamedEntry, scope: Scope): boolean {
  return bare && scope.suppliesKey(name);
}

function compileRecord(entries: readonly NamedEntry[], scope: Scope): Evaluate<Dict> {
  const layout = new Layout(
    entries.map((entry) => entry.name),
    entries.map((entry) => entry.operator),
  );
  const fields = entries.map(({ name, value }) => ({
    evaluate: compileExpression(value, scope),
    binding: scope.declare(name, 'entry'),
  }));
  return (frame) => {
    spend(fields.length);
    const values = fields.map(({ evaluate, binding }) => {
      const value = evaluate(frame);
      if (binding.slot >= 0) frame.slots[binding.slot] = value;
      return value;
    });
    return new Dict(layout, values);
  };
}

function compileEntry(entry: Entry, scope: Scope): Add<Dict> {
  if (entry.kind === 'named' || entry.kind === 'computed') return compileKeyed(entry, scope);
  const evaluate =
    entry.kind === 'spread' ? compileExpression(entry.value, scope) : asDict(compileBranch(entry, scope, compileEntry));
  return (frame, dict) => {
    const source = evaluate(frame);
    frame.run.at = entry.at;
    spreadInto(dict, source, frame.run);
  };
}

/** The entries under an `if` make a dict of their own, which is then spread. */
function asDict(add: Add<Dict>): Evaluate<Dict> {
  return (frame) => {
    const dict = new Dict();
    add(frame, dict);
    return dict;
  };
}

function compileKeyed(entry: NamedEntry | ComputedEntry, scope: Scope): Add<Dict> {
  const { operator, at } = entry;
  const evaluateValue = compileExpression(entry.value, scope);
  const evaluateKey = compileKey(entry, scope);
  const index = entry.kind === 'named' ? entry.index : undefined;
  const binding: Binding | undefined = entry.kind === 'named' ? scope.declare(entry.name, 'entry') : undefined;
  return (frame, dict) => {
    const value = evaluateValue(frame);
    const key = asText(evaluateKey(frame));
    frame.run.at = at;
    mergeEntry(dict, key, value, operator, index, LITERAL, frame.run, at);
    if (frame.run.recorder) dict.place(key, at);
    if (binding && binding.slot >= 0) frame.slots[binding.slot] = dict.get(binding.name);
  };
}

function compileKey(entry: NamedEntry | ComputedEntry, scope: Scope): Evaluate {
  if (entry.kind === 'computed') return compileExpression(entry.key, scope);
  return takesKeyFromLoop(entry, scope) ? compileName(entry.name, scope) : () => entry.name;
}

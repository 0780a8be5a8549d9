import type { Json } from '../../../manifests/json.ts';
import { Dict } from './dict.ts';
import { LITERAL, mergeEntry } from './merge.ts';
import { toJson } from './output.ts';
import type { Run } from './run.ts';
import { deepCopy, type Value } from './values.ts';

/** Notes the value of a bare expression at the top level. Each `Schema {…}` there supersedes the one before it. */
export function emit(value: Value, isInstantiation: boolean, run: Run): void {
  if (isInstantiation) {
    run.emitted.splice(run.lastEmittedInstance, 1);
    run.lastEmittedInstance = run.emitted.length;
  }
  run.emitted.push(value);
}

/** The documents that a program prints: its bare expressions and its variables, merged into one value. */
export function documentsOf(variables: Dict, run: Run): Json[] {
  const { sortKeys = false, showHidden = false, disableNone = false } = run.settings;
  const omissions = { sortKeys, omitsPrivate: !showHidden, omitsNone: disableNone };
  const holder = new Dict();
  for (const value of [...run.emitted.map(deepCopy), ...(variables.size > 0 ? [variables] : [])]) {
    mergeEntry(holder, '', value, ':', undefined, LITERAL, run);
  }
  if (run.stream) return run.stream;
  const result = holder.size > 0 ? holder.get('') : variables;
  if (run.recorder) run.recorder.output = result;
  const { result: name } = run.environment;
  const wanted = name !== undefined && result instanceof Dict ? result.get(name) : undefined;
  if (name !== undefined && Array.isArray(wanted)) return [{ [name]: toJson(wanted, omissions) }];
  const isStream = Array.isArray(result) && result.every((item) => item instanceof Dict);
  return (isStream ? result : [result]).map((document) => toJson(document, omissions));
}

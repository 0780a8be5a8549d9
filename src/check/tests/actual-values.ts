import { isList, isObject, type Json, type JsonObject, own } from '../../manifests/json.ts';
import { listed } from '../../support/text.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
/** A field, unless it is a method that is called, or an index that is a literal. */
const STEP = String.raw`\.\??(\w+)\b(?!\s*\()|\[\??(${STRING}|\d+)\]`;
/** Strings are matched so as to be passed over. */
const READ = new RegExp(String.raw`${STRING}|(?<![\w.])(xr|resources)\b((?:${STEP})*)`, 'g');
const MAX_SHOWN = 120;
const MAX_KEYS = 8;

/** What an assertion finds at each path that it names, such as `resources.db.spec.size is 3`. */
export function actualValues(expression: string, variables: JsonObject): string[] {
  const found = [...expression.matchAll(READ)].flatMap(([, root, steps = '']) =>
    root === undefined ? [] : describeRead(root, own(variables, root), steps),
  );
  return [...new Set(found)];
}

function describeRead(root: string, start: Json | undefined, steps: string): string {
  let [path, value] = [root, start];
  for (const [written, field, index = ''] of steps.matchAll(new RegExp(STEP, 'g'))) {
    const key = field ?? index.replace(/^["']|["']$/g, '');
    const next = isList(value) ? value[Number(key)] : isObject(value) ? own(value, key) : undefined;
    if (next === undefined) return isObject(value) ? `${path} has ${keysOf(value)}` : `${path} is ${shown(value)}`;
    [path, value] = [path + written, next];
  }
  const isLarge = isObject(value) && (path === root || JSON.stringify(value).length > MAX_SHOWN);
  return isLarge ? `${path} has ${keysOf(value as JsonObject)}` : `${path} is ${shown(value)}`;
}

function keysOf(object: JsonObject): string {
  const keys = Object.keys(object).map((key) => `"${key}"`);
  return keys.length === 0 ? 'no keys' : `only ${listed(keys.sort(), MAX_KEYS)}`;
}

function shown(value: Json | undefined): string {
  const text = JSON.stringify(value ?? null);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

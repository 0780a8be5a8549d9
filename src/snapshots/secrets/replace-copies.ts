import { isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import { CopyFinder } from '../../secrets/copy-finder.ts';
import type { Path } from '../../support/location.ts';
import type { Entry } from '../export/entries.ts';
import { type Credentials, isCode } from './replace-secrets.ts';

/** Objects refer to each other by these, so they must stay as they are. */
const NAMING_FIELD = /^(apiVersion|kind|name|generateName|namespace|uid|labels|crossplane\.io\/.*)$/;

const encoded = (text: string): string => Buffer.from(text).toString('base64');

/** Pipelines copy credentials from Secrets into other objects, from where a function could read them as well. */
export function copyReplacer(credentials: Credentials): (entry: Entry) => Entry {
  if (credentials.size === 0) return (entry) => entry;
  const finder = new CopyFinder(credentials.keys());
  const standIns = new Map([...credentials].flatMap((pair) => [pair, [encoded(pair[0]), encoded(pair[1])] as const]));

  const inText = (text: string): string => {
    let replaced = '';
    let position = 0;
    for (const { start, end } of finder.spansIn(text).sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (end <= position) continue;
      const copy = text.slice(Math.max(start, position), end);
      // A copy that is escaped, or lies within other base64, has no stand-in of its own. This one keeps either valid.
      replaced += text.slice(position, start) + (standIns.get(copy) ?? ''.padEnd(copy.length, 'eHh4'));
      position = end;
    }
    return replaced + text.slice(position);
  };

  return (entry) => {
    // In JSON a copy within JSON is escaped twice, which the finder does not know.
    if (!entry.json.includes('\\\\') && finder.spansIn(entry.json).length === 0) return entry;
    const object = JSON.parse(entry.json) as JsonObject;
    if (isCode(object)) return entry;
    const paths = [...(entry.standIns ?? [])];
    const replace = (value: Json, path: Path): Json => {
      if (isList(value)) return value.map((item, index) => replace(item, [...path, index]));
      if (isObject(value))
        return mapValues(value, (member, key) => (NAMING_FIELD.test(key) ? member : replace(member, [...path, key])));
      const replaced = typeof value === 'string' ? inText(value) : value;
      if (replaced !== value) paths.push(path);
      return replaced;
    };
    const json = JSON.stringify(replace(object, []));
    return paths.length > 0 ? { ...entry, json, standIns: paths } : entry;
  };
}

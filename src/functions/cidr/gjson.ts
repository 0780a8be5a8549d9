import { isList, isObject, type Json, own } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';

const key = String.raw`(?:\\.|[^\\.|#@*?!=<>%()[\]{}"\s])+`;
const literal = String.raw`"[^"\\]*"|-?\d+(?:\.\d+)?|true|false`;
const query = String.raw`#\(\s*(?<field>${key}(?:\.${key})*)\s*(?<operator>==?|!=)\s*(?<literal>${literal})\s*\)`;
const step = new RegExp(`(?:${query}|(?<key>${key}))(?:[.|]|$)`, 'gy');

/**
 * Follows a path in the part of GJSON's syntax that picks one value: keys with `\` escapes, list indexes,
 * and the first item that equals or differs from a literal, as in `networks.#(name=="main").cidr`.
 */
export function selectByGjson(root: Json, path: string): Json | undefined {
  const steps = [...path.matchAll(step)];
  if (steps.reduce((length, [text]) => length + text.length, 0) < path.length) {
    throw new UnsupportedError(
      `Crosscheck reads only keys, indexes and #(field=="value") in a GJSON path, and cannot follow ${path}`,
    );
  }
  return steps.reduce<Json | undefined>((value, { groups = {} }) => {
    return groups.key === undefined ? firstMatch(value, groups) : member(value, groups.key.replace(/\\(.)/g, '$1'));
  }, root);
}

function member(value: Json | undefined, name: string): Json | undefined {
  if (isList(value)) return /^\d+$/.test(name) ? value[Number(name)] : undefined;
  return isObject(value) ? own(value, name) : undefined;
}

function firstMatch(
  list: Json | undefined,
  { field = '', operator, literal = '' }: Record<string, string>,
): Json | undefined {
  if (!isList(list)) return undefined;
  // GJSON ignores the quotes, and reads the literal as the type of what it is compared with.
  const wanted = literal.replaceAll('"', '');
  return list.find((item) => {
    const found = selectByGjson(item, field);
    if (found === undefined || typeof found === 'object') return false;
    const isEqual = typeof found === 'number' ? found === Number(wanted) : String(found) === wanted;
    return isEqual === (operator !== '!=');
  });
}

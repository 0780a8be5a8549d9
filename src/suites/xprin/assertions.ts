import picomatch from 'picomatch';
import { toText } from '../../languages/go/bytes.ts';
import { show } from '../../languages/go/format.ts';
import { fromJson } from '../../languages/go/value.ts';
import { isList, isObject, type Json, type JsonObject, stringAt, valueAt } from '../../manifests/json.ts';
import type { Masker } from '../../secrets/masker.ts';
import { counted, listed } from '../../support/text.ts';

/** The XR and its resources, by `Kind/name`. */
export type Rendered = ReadonlyMap<string, JsonObject>;

const FIELD_TYPES = ['FieldExists', 'FieldNotExists', 'FieldType', 'FieldValue'];

/** What is wrong, by one of xprin's own assertions. */
export function problemsWith(assertion: Json, rendered: Rendered, masker: Masker): string[] {
  const [type, pattern, value] = [
    stringAt(assertion, 'type'),
    stringAt(assertion, 'resource').trim(),
    valueAt(assertion, 'value'),
  ];
  if (pattern === '' && type !== 'Count') return ['it needs a "resource"'];
  const isMatch = picomatch(pattern.includes('/') ? pattern : `${pattern || '*'}/*`, {
    dot: true,
    nobrace: true,
    noextglob: true,
    nonegate: true,
  });
  // A resource with no name still has a kind.
  const matches = [...rendered].filter(([id]) => isMatch(id.endsWith('/') ? `${id} ` : id));
  const ids = listed(matches.map(([id]) => id));

  if (type === 'Count') {
    if (typeof value !== 'number') return ['its "value" must be a number'];
    return matches.length === value
      ? []
      : [`expected ${counted(value, 'resource')}, but found ${matches.length}${ids && `: ${ids}`}`];
  }
  if (type === 'NotExists') return matches.length === 0 ? [] : [`found ${ids}`];
  if (type !== 'Exists' && !FIELD_TYPES.includes(type)) return [`"${type}" is no type of assertion`];
  if (matches.length === 0) return [`no resource matches ${pattern}. There are: ${listed([...rendered.keys()], 10)}`];
  if (type === 'Exists') return [];
  return matches.flatMap(([id, resource]) => {
    const problem = fieldProblem(assertion, resource, masker);
    return problem === undefined ? [] : [`in ${id}, ${problem}`];
  });
}

function fieldProblem(assertion: Json, resource: JsonObject, masker: Masker): string | undefined {
  const [type, field, expected] = [
    stringAt(assertion, 'type'),
    stringAt(assertion, 'field'),
    valueAt(assertion, 'value') ?? null,
  ];
  const keys = field.split('.');
  const parent = valueAt(resource, ...keys.slice(0, -1));
  if (field === '') return 'the assertion needs a "field"';
  // As in xprin, even FieldNotExists fails when the way to the field is missing.
  if (!isObject(parent)) return `${keys.slice(0, -1).join('.')} is not an object`;
  const actual = valueAt(resource, ...keys);
  if (type === 'FieldNotExists') return actual === undefined ? undefined : `${field} exists`;
  if (actual === undefined) return `${field} does not exist`;
  if (type === 'FieldExists') return undefined;
  if (expected === null) return 'the assertion needs a "value"';
  if (type === 'FieldType')
    return typeOf(actual) === expected
      ? undefined
      : `${field} has the type ${typeOf(actual)}, not ${printed(expected)}`;
  if (!['==', 'is'].includes(stringAt(assertion, 'operator'))) return 'the assertion needs the "operator" == or is';
  if (actual !== null && printed(actual) === printed(expected)) return undefined;
  return `${field} is ${JSON.stringify(valueAt(masker.json(resource), ...keys))}, not ${JSON.stringify(expected)}`;
}

function typeOf(value: Json): string {
  if (value === null) return 'null';
  return isList(value) ? 'array' : typeof value;
}

/** xprin compares what Go's `%v` prints, so 3 equals "3". */
function printed(value: Json): string {
  return toText(show(fromJson(value)));
}

import type { Schema } from '../../../apiserver/schema.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { startsWith, walk } from '../../../functions/paths.ts';
import { isList, isObject, type Json, type JsonObject } from '../../../manifests/json.ts';
import { nameOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';
import type { Marking } from '../code/rewrites.ts';
import { type Candidate, type Edit, isReserved } from './candidate.ts';
import { nameOfField } from './fields.ts';
import { FREE_TEXT, listOf, textFor } from './samples.ts';
import { lengthened, respelt } from './spellings.ts';

/* XRs that are valid and plausible, but that plain samples are not like. Code that keys or filters often tells them apart. */

const MAX_FIELDS_PER_ITEM = 6;

const valuesIn = ({ spec = null }: Candidate): (readonly [Path, Json])[] =>
  [...walk(spec, ['spec'])].filter(([path]) => !path.some(isReserved));

/** Each text that has no usual form, and each key of a map in another case, and long enough to be cut. The name too is made long. */
export function respellingsOf(candidate: Candidate, schema: Schema): Edit[][] {
  const ofValues = valuesIn(candidate).flatMap(([path, value]): Edit[][] => {
    const own = schemaAt(schema, path);
    if (
      typeof value === 'string' &&
      own?.enum.length === 0 &&
      textFor(nameOfField({ path }), own).startsWith(FREE_TEXT)
    )
      return respelt(value).map((text) => [{ path, value: text.slice(0, own.maxLength) }]);
    const [first] = isObject(value) && own?.additionalProperties ? Object.entries(value) : [];
    return first ? respelt(first[0]).map((key) => [{ path, value: { [key]: first[1] } }]) : [];
  });
  // All at once come first, since that is mostly enough.
  const together = [0, 1].map((way) => ofValues.filter((_, index) => index % 2 === way).flat());
  return [[{ path: ['metadata', 'name'], value: lengthened(nameOf(candidate)) }], ...together, ...ofValues];
}

/** The texts and the keys of maps with each marking: all at once, and then one by one. */
export function markedTextsOf(candidate: Candidate, schema: Schema, markings: readonly Marking[]): Edit[][] {
  const marked = markings.map((mark) =>
    valuesIn(candidate).flatMap(([path, value]): Edit[] => {
      const own = schemaAt(schema, path);
      if (typeof value === 'string') return own?.enum.length ? [] : [{ path, value: mark(value) }];
      const [first] = isObject(value) && own?.additionalProperties ? Object.entries(value) : [];
      return first ? [{ path, value: { [mark(first[0])]: first[1] } }] : [];
    }),
  );
  // A map whose key is marked no longer has the old key's entry.
  const together = marked.map((edits) =>
    edits.filter((edit) => !edits.some((outer) => outer !== edit && startsWith(edit.path, outer.path))),
  );
  return [...together, ...marked.flat().map((edit) => [edit])];
}

export const markedNamesOf = (candidate: Candidate, markings: readonly Marking[]): Edit[][] =>
  markings.map((mark) => [{ path: ['metadata', 'name'], value: mark(nameOf(candidate)) }]);

/** Each list out of order, and with two items that differ in one field only, either way round. */
export function rearrangementsOf(candidate: Candidate, schema: Schema): Edit[][] {
  return valuesIn(candidate).flatMap(([path, value]) => {
    const own =
      isList(value) && !path.slice(0, -1).some((key) => key !== 0 && typeof key === 'number') && schemaAt(schema, path);
    const [first = null, second = null] = own ? listOf(own, nameOfField({ path }), 2) : [];
    if (!own) return [];
    const pairs = isObject(first) && isObject(second) ? pairsOf(first, second) : [];
    return [[second, first], ...pairs].map((items) => [{ path, value: items }]);
  });
}

function pairsOf(first: JsonObject, second: JsonObject): Json[][] {
  return Object.entries(first)
    .filter(([, value]) => typeof value === 'boolean' || value === FREE_TEXT)
    .slice(0, MAX_FIELDS_PER_ITEM)
    .flatMap(([field, value]) => {
      if (typeof value !== 'boolean') return [[first, { ...first, [field]: second[field] ?? null }]];
      const off = { ...second, [field]: !value };
      return [
        [first, off],
        [off, first],
      ];
    });
}

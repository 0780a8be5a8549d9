import { isList, isObject, type Json, jsonEqual, own } from '../manifests/json.ts';
import type { FieldChange } from './change.ts';
import { childPath } from './fields.ts';

/** A change if its path has the text, in any case, and otherwise what it does to the fields inside it whose paths do. */
export function fieldsNamed(change: FieldChange, text: string): FieldChange[] {
  const { path, before, after } = change;
  if (path.toLowerCase().includes(text.toLowerCase())) return [change];
  return membersOf(path, before, after)
    .filter((member) => !jsonEqual(member.before, member.after))
    .flatMap((member) => fieldsNamed(member, text));
}

function membersOf(path: string, before: Json | undefined, after: Json | undefined): FieldChange[] {
  const [was = {}, now = {}] = [before, after].map((side) => (isObject(side) ? side : {}));
  const [earlier = [], later = []] = [before, after].map((side) => (isList(side) ? side : []));
  return [
    ...Object.keys({ ...was, ...now }).map((key) => ({
      path: childPath(path, key),
      before: own(was, key),
      after: own(now, key),
    })),
    ...Array.from({ length: Math.max(earlier.length, later.length) }, (_, index) => ({
      path: `${path}[${index}]`,
      before: earlier[index],
      after: later[index],
    })),
  ];
}

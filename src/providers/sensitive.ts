import { isList, type Json, type JsonObject, valueAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { Fields, KindFacts } from './facts.ts';
import { itemsOf } from './values.ts';

/** The texts that a resource holds in a field which its provider takes only from a Secret. */
export function inlineSecrets(resource: JsonObject, { fields }: KindFacts): [Path, string][] {
  return ['forProvider', 'initProvider'].flatMap((name) =>
    secretsIn(valueAt(resource, 'spec', name), fields, ['spec', name]),
  );
}

function secretsIn(block: Json | undefined, fields: Fields, path: Path): [Path, string][] {
  return Object.entries(fields).flatMap(([name, facts]): [Path, string][] => {
    const value = valueAt(block, name);
    if (facts.sensitive) return typeof value === 'string' && value !== '' ? [[[...path, name], value]] : [];
    const inner = facts.fields;
    if (inner === undefined) return [];
    return itemsOf(value).flatMap((item, index) =>
      secretsIn(item, inner, isList(value) ? [...path, name, index] : [...path, name]),
    );
  });
}

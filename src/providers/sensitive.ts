import { isList, type Json, type JsonObject, valueAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import type { Fields, KindFacts } from './facts.ts';
import { itemsOf } from './values.ts';

/** The texts that a resource holds in a field which its provider takes only from a Secret. */
export function inlineSecrets(resource: JsonObject, { fields }: KindFacts): [Path, string][] {
  if (remembered(sensitiveParts, fields, sensitivePartOf).length === 0) return [];
  return ['forProvider', 'initProvider'].flatMap((name) =>
    secretsIn(valueAt(resource, 'spec', name), fields, ['spec', name]),
  );
}

type Entry = readonly [string, Fields[string]];

const sensitiveParts = new WeakMap<Fields, readonly Entry[]>();

/** The fields that are sensitive or have such a field below them, of which most kinds have none. */
function sensitivePartOf(fields: Fields): readonly Entry[] {
  return Object.entries(fields).filter(
    ([, facts]) =>
      facts.sensitive || (facts.fields && remembered(sensitiveParts, facts.fields, sensitivePartOf).length > 0),
  );
}

function secretsIn(block: Json | undefined, fields: Fields, path: Path): [Path, string][] {
  return remembered(sensitiveParts, fields, sensitivePartOf).flatMap(([name, facts]): [Path, string][] => {
    const value = valueAt(block, name);
    if (facts.sensitive) return typeof value === 'string' && value !== '' ? [[[...path, name], value]] : [];
    const inner = facts.fields;
    if (inner === undefined) return [];
    return itemsOf(value).flatMap((item, index) =>
      secretsIn(item, inner, isList(value) ? [...path, name, index] : [...path, name]),
    );
  });
}

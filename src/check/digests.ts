import { hash } from 'node:crypto';
import { canonicalJson, type JsonObject } from '../manifests/json.ts';
import type { Masker } from '../secrets/masker.ts';
import { remembered } from '../support/remembered.ts';

const digests = new WeakMap<Masker, WeakMap<JsonObject, string>>();

export const digestOf = (...parts: readonly unknown[]): string => hash('sha256', JSON.stringify(parts));

/** Stands for a document, whichever file it is in, without giving its secrets away. */
export function documentDigest(object: JsonObject, masker: Masker): string {
  const known = remembered(digests, masker, () => new WeakMap<JsonObject, string>());
  return remembered(known, object, () => digestOf(canonicalJson(masker.json(object))));
}

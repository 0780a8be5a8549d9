import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { compareBytewise, isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import { groupKindOf, kindOf, namespaceOf } from '../../manifests/kubernetes.ts';
import { isPublicName, secrecyOf } from '../../secrets/names.ts';
import { SHORTEST_COPY } from '../../secrets/spellings.ts';
import { isCommonWord, isPlainWord } from '../../secrets/values.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import type { Entry } from '../export/entries.ts';
import { type Inventions, inventorAt } from './inventor.ts';
import { standInFor } from './shapes.ts';

/** The passwords, tokens and keys among the values of Secrets, each with its stand-in. */
export type Credentials = ReadonlyMap<string, string>;

const LOOKS_RANDOM = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\S{16,}$/;
const CODE_KINDS = ['CompositionRevision.apiextensions.crossplane.io', 'CustomResourceDefinition.apiextensions.k8s.io'];

/** A quick test, which is false only if the entry holds no Secret with values. */
export function mayHoldSecret({ json }: Entry): boolean {
  return json.includes('"kind":"Secret"') && /"(data|stringData|annotations)":/.test(json);
}

/** Such an object is compared with the repository's, so it stays as it is written. */
export function isCode(object: JsonObject): boolean {
  return isComposition(object) || isDefinition(object) || CODE_KINDS.includes(groupKindOf(object));
}

/**
 * Gives every Secret stand-ins for its values, at any depth of the entries. Equal values get equal stand-ins only within
 * a namespace. Across namespaces, whoever may create a Secret in one could test guesses at those of another.
 */
export function replaceSecrets(entries: readonly Entry[]): { entries: Entry[]; credentials: Credentials } {
  const byNamespace = new Map<string, Inventions>();
  const credentials = new Map<string, string>();
  const onWord = (text: string, standIn: string, name: string): void => {
    if (isCredential(text, name) && !credentials.has(text)) credentials.set(text, standIn);
  };
  const replaced = entries
    .toSorted((left, right) => compareBytewise(left.identity, right.identity))
    .map((entry): Entry => {
      const object = JSON.parse(entry.json) as JsonObject;
      if (isCode(object)) return entry;
      const known = remembered(byNamespace, namespaceOf(object), (): Inventions => new Map());
      const standIns: Path[] = [];
      const standInAt = (path: Path, secret: Buffer, name: string): Buffer => {
        standIns.push(path);
        return standInFor(secret, name, inventorAt(JSON.stringify([entry.identity, path]), known, onWord));
      };
      const hidden = withStandIns(object, [], standInAt);
      const holdsSecret = standIns.length > 0 || kindOf(object) === 'Secret';
      return holdsSecret ? { ...entry, standIns, json: JSON.stringify(withoutRecords(hidden)) } : entry;
    });
  return { entries: replaced, credentials };
}

/** A password such as `postgres` is also an engine's name, and a host is a resource's, so they must stay what they are. */
function isCredential(text: string, name: string): boolean {
  if (text.length < SHORTEST_COPY || isPlainWord(text) || isCommonWord(text) || isPublicName(name)) return false;
  return secrecyOf(name) !== 'none' || /key$/i.test(name) || (name !== '' && LOOKS_RANDOM.test(text));
}

function withStandIns(value: Json, path: Path, standInAt: (path: Path, secret: Buffer, name: string) => Buffer): Json {
  if (isList(value)) return value.map((item, index) => withStandIns(item, [...path, index], standInAt));
  if (!isObject(value)) return value;
  return mapValues(value, (member, field) => {
    if (kindOf(value) !== 'Secret' || (field !== 'data' && field !== 'stringData'))
      return withStandIns(member, [...path, field], standInAt);
    const encoding = field === 'data' ? 'base64' : 'utf8';
    return mapValues(isObject(member) ? member : {}, (secret, key) => {
      if (secret === null) return null;
      const text = typeof secret === 'string' ? secret : JSON.stringify(secret);
      return standInAt([...path, field, key], Buffer.from(text, encoding), key).toString(encoding);
    });
  });
}

/** kubectl, kapp and others keep what they last applied in an annotation, which may have an older password too. */
function withoutRecords(value: Json, field = ''): Json {
  if (isList(value)) return value.map((item) => withoutRecords(item));
  if (!isObject(value)) return value;
  const isRecord = ([name, text]: [string, Json]): boolean =>
    /applied|\/original/.test(name) || (typeof text === 'string' && /"(data|stringData)"\s*:/.test(text));
  return field === 'annotations'
    ? Object.fromEntries(Object.entries(value).filter((annotation) => !isRecord(annotation)))
    : mapValues(value, withoutRecords);
}

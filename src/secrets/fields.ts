import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  setOwn,
  stringAt,
  valueAt,
  withValueAt,
} from '../manifests/json.ts';
import { type Secrecy, secrecyOf } from './names.ts';
import { isSecretValue } from './values.ts';

/** function-go-templating declares connection details with the second kind. */
export const SECRET_KINDS: readonly string[] = ['Secret', 'CompositeConnectionDetails'];

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** Under a secret name, these hold the value: `password: {value: …}`, and a schema's default. */
const HOLDERS = new Set(['value', 'default', 'example']);

/**
 * Why a value is secret. `base64` and `plain` are a Secret's, and `copy` is kubectl's annotation, which repeats the whole
 * Secret, short values included.
 */
export type Form = 'base64' | 'plain' | 'copy' | 'named';

export interface Replacer {
  secret(scalar: string | number | boolean, form: Form, name: string): Json;
  /** For every other string. */
  text?(text: string): string;
  /** What is in here is returned as it is, and all else is added. It spares a search what several values share. */
  readonly seen?: Set<Json>;
}

/**
 * A copy in which each value of a Secret, each connection detail and each value of a secret name is replaced.
 * Secrets count at any depth, because they also sit in lists, patches and providers' objects. Connection details count
 * only outside manifests, where a field of that name is Crossplane's and not the user's.
 */
export function replaceSecretFields(value: Json, replacer: Replacer, secrecy: Secrecy = 'none'): Json {
  const { seen } = replacer;

  const inValue = (held: Json, named: Secrecy, isInManifest: boolean): Json => {
    if (typeof held === 'string')
      return isSecretValue(named, held) ? replacer.secret(held, 'named', '') : (replacer.text?.(held) ?? held);
    if (typeof held === 'number') return named === 'certain' ? replacer.secret(held, 'named', '') : held;
    if (typeof held !== 'object' || held === null) return held;
    if (named === 'none' && seen?.has(held)) return held;
    seen?.add(held);
    if (!isList(held)) return inObject(held, named, isInManifest);
    const items = held.map((item, index) =>
      inValue(item, stronger(named, secrecyOfFlag(held[index - 1], item)), isInManifest),
    );
    return items.every((item, index) => item === held[index]) ? held : items;
  };

  const inObject = (object: JsonObject, named: Secrecy, isInManifest: boolean): JsonObject => {
    const kind = stringAt(object, 'kind');
    const isManifest = isInManifest || kind !== '';
    const isSecret = SECRET_KINDS.includes(kind);
    return withMembers(object, (member, key) => {
      if ((isSecret && key === 'data') || (!isManifest && key === 'connectionDetails' && isObject(member)))
        return whole(member, 'base64', key);
      if (isSecret && key === 'stringData') return whole(member, 'plain', key);
      const secrecyOfMember = HOLDERS.has(key) ? stronger(named, secrecyOfItem(object)) : secrecyOf(key);
      const replaced = inValue(member, secrecyOfMember, isManifest || key === 'resource');
      return isSecret && key === 'metadata' ? withoutCopy(member, replaced) : replaced;
    });
  };

  const whole = (held: Json, form: Form, name: string): Json => {
    if (isList(held)) return held.map((item) => whole(item, form, name));
    if (isObject(held)) return mapValues(held, (member, key) => whole(member, form, key));
    return held === null ? null : replacer.secret(held, form, name);
  };

  const withoutCopy = (metadata: Json, replaced: Json): Json => {
    const copy = valueAt(metadata, 'annotations', LAST_APPLIED);
    if (copy === undefined || !isObject(replaced)) return replaced;
    return withValueAt(replaced, ['annotations', LAST_APPLIED], whole(copy, 'copy', ''));
  };

  return inValue(value, secrecy, false);
}

/** The object itself, unless a member is replaced. Few are, and copying is most of the cost. */
function withMembers(object: JsonObject, replace: (member: Json, key: string) => Json): JsonObject {
  let copy: Record<string, Json> | undefined;
  for (const key in object) {
    const member = object[key] as Json;
    const replaced = replace(member, key);
    if (replaced !== member) setOwn((copy ??= { ...object }), key, replaced);
  }
  return copy ?? object;
}

/** For an item of `env`, of Helm's `set` or of a list of parameters. */
function secrecyOfItem(item: JsonObject): Secrecy {
  return stronger(secrecyOf(stringAt(item, 'name')), secrecyOf(stringAt(item, 'key')));
}

/** For the argument after `--password`. */
function secrecyOfFlag(previous: Json | undefined, item: Json): Secrecy {
  const isFlag = typeof previous === 'string' && /^--[\w.-]+$/.test(previous);
  return isFlag && typeof item === 'string' && !item.startsWith('-') ? secrecyOf(previous) : 'none';
}

function stronger(left: Secrecy, right: Secrecy): Secrecy {
  return left === 'certain' || right === 'none' ? left : right;
}

/** What the end of a field path says of the value there: `auth.password`, or `env[name=DB_PASSWORD].value`. */
export function secrecyAt(path: string): Secrecy {
  const [last = '', parent = ''] = (
    path.slice(-1000).match(/(?<=[[=])[^[\]=]*(?=\])|[^.[\]=]+(?=[.[]|$)/g) ?? []
  ).reverse();
  return secrecyOf(HOLDERS.has(last) || /^\d+$/.test(last) ? parent : last);
}

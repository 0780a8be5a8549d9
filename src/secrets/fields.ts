import {
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  mapValues,
  setOwn,
  stringAt,
  valueAt,
  withValueAt,
} from '../manifests/json.ts';
import { kindOf } from '../manifests/kubernetes.ts';
import { type Secrecy, secrecyOf } from './names.ts';
import { isSecretValue } from './values.ts';

/** function-go-templating declares connection details with the second kind. */
export const SECRET_KINDS: readonly string[] = ['Secret', 'CompositeConnectionDetails'];

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** Under a secret name, these hold the value: `password: {value: …}`, and a schema's default. */
const isHolder = (key: string): boolean => key === 'value' || key === 'default' || key === 'example';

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
  return new Replacement(replacer).inValue(value, secrecy, false);
}

/** Every changed case walks all that it has seen, so this makes no closures, and copies only what it changes. */
class Replacement {
  readonly #replacer: Replacer;

  constructor(replacer: Replacer) {
    this.#replacer = replacer;
  }

  inValue(held: Json, named: Secrecy, isInManifest: boolean): Json {
    const replacer = this.#replacer;
    if (typeof held === 'string')
      return isSecretValue(named, held) ? replacer.secret(held, 'named', '') : (replacer.text?.(held) ?? held);
    if (typeof held === 'number') return named === 'certain' ? replacer.secret(held, 'named', '') : held;
    if (typeof held !== 'object' || held === null) return held;
    const { seen } = replacer;
    if (seen && seen.size === seen.add(held).size && named === 'none') return held;
    return isList(held) ? this.#inList(held, named, isInManifest) : this.#inObject(held, named, isInManifest);
  }

  #inList(list: JsonList, named: Secrecy, isInManifest: boolean): JsonList {
    let copy: Json[] | undefined;
    let previous: Json | undefined;
    for (let index = 0; index < list.length; index++) {
      const item = list[index] as Json;
      const replaced = this.inValue(item, stronger(named, secrecyOfFlag(previous, item)), isInManifest);
      if (replaced !== item) (copy ??= [...list])[index] = replaced;
      previous = item;
    }
    return copy ?? list;
  }

  #inObject(object: JsonObject, named: Secrecy, isInManifest: boolean): JsonObject {
    const kind = kindOf(object);
    const isManifest = isInManifest || kind !== '';
    const isSecret = kind !== '' && SECRET_KINDS.includes(kind);
    let copy: Record<string, Json> | undefined;
    for (const key in object) {
      const member = object[key] as Json;
      let replaced: Json;
      if ((isSecret && key === 'data') || (!isManifest && key === 'connectionDetails' && isObject(member))) {
        replaced = this.#whole(member, 'base64', key);
      } else if (isSecret && key === 'stringData') {
        replaced = this.#whole(member, 'plain', key);
      } else {
        const secrecy = isHolder(key) ? stronger(named, secrecyOfItem(object)) : secrecyOf(key);
        replaced = this.inValue(member, secrecy, isManifest || key === 'resource');
        if (isSecret && key === 'metadata') replaced = this.#withoutCopy(member, replaced);
      }
      if (replaced !== member) setOwn((copy ??= { ...object }), key, replaced);
    }
    return copy ?? object;
  }

  #whole(held: Json, form: Form, name: string): Json {
    if (isList(held)) return held.map((item) => this.#whole(item, form, name));
    if (isObject(held)) return mapValues(held, (member, key) => this.#whole(member, form, key));
    return held === null ? null : this.#replacer.secret(held, form, name);
  }

  #withoutCopy(metadata: Json, replaced: Json): Json {
    const copy = valueAt(metadata, 'annotations', LAST_APPLIED);
    if (copy === undefined || !isObject(replaced)) return replaced;
    return withValueAt(replaced, ['annotations', LAST_APPLIED], this.#whole(copy, 'copy', ''));
  }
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
  return secrecyOf(isHolder(last) || /^\d+$/.test(last) ? parent : last);
}

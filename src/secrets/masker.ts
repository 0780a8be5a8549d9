import { isList, isObject, type Json, setOwn } from '../manifests/json.ts';
import { Copies } from './copies.ts';
import { replaceSecretFields } from './fields.ts';
import type { Secrecy } from './names.ts';
import { secretSpans } from './text/secret-spans.ts';
import { joined, type Span } from './text/span.ts';
import { isPlainWord, MASK } from './values.ts';

export { MASK };

/** Hides what is secret by its place, name or form, and copies of the given secrets wherever they are. */
export class Masker {
  readonly #finders: readonly Copies[];

  /** It also hides all that `inherited` does, at no cost for setting that up again. */
  constructor(secrets: Iterable<string>, inherited?: Masker) {
    this.#finders = [new Copies(secrets), ...(inherited ? inherited.#finders : [])];
  }

  text(text: string): string {
    return this.replace(text, () => MASK);
  }

  /** For a field name, key, kind or file. It stays readable when a secret happens to be a word that is in it. */
  name(name: string): string {
    return this.replace(name, (secret) => (isPlainWord(secret) ? secret : MASK));
  }

  /** For a field path, in which `[name=app]` holds a value. */
  path(path: string): string {
    return this.name(path).replaceAll(/(?<=\[[^\]=]*=)[^\]]*/g, (value) => this.text(value));
  }

  /** For a file: every line keeps its number. */
  source(text: string): string {
    return this.replace(text, (secret) => secret.replaceAll(/\S(?:[^\r\n]*\S)?/g, MASK));
  }

  /** Masks values, and keys as `name` does. `secrecy` is that of the name which the value stands under. */
  json(value: Json, secrecy?: Secrecy): Json {
    return this.#copiesIn(replaceSecretFields(value, { secret: () => MASK }, secrecy));
  }

  #copySpans(text: string): Span[] {
    return this.#finders.flatMap((finder) => finder.spansIn(text));
  }

  #copiesIn(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number') return this.#copySpans(String(value)).length > 0 ? MASK : value;
    if (isList(value)) return value.map((item) => this.#copiesIn(item));
    if (!isObject(value)) return value;
    return this.record(value, (member) => this.#copiesIn(member));
  }

  /** Masks the keys of a record, and numbers any that would become equal. */
  record<T>(record: Readonly<Record<string, T>>, maskValue: (value: T) => T): Record<string, T> {
    const masked: Record<string, T> = {};
    let clashes = 1;
    for (const [key, value] of Object.entries(record)) {
      const shown = this.name(key);
      setOwn(masked, Object.hasOwn(masked, shown) ? `${shown} (${++clashes})` : shown, maskValue(value));
    }
    return masked;
  }

  replace(text: string, maskOf: (secret: string) => string): string {
    let masked = '';
    let position = 0;
    for (const { start, end } of joined([...secretSpans(text), ...this.#copySpans(text)])) {
      masked += text.slice(position, start) + maskOf(text.slice(start, end));
      position = end;
    }
    return masked + text.slice(position);
  }
}

import { isList, isObject, type Json, setOwn } from '../manifests/json.ts';
import { CopyFinder } from './copy-finder.ts';
import { replaceSecretFields } from './fields.ts';
import { type Span, secretSpans } from './source-spans.ts';

export const MASK = '[secret]';

/** Such as `postgres`, `Database` or `adminUser`: what field names are made of, and strong secrets are not. */
const PLAIN_WORD = /^(?=.{1,16}$)([A-Z]+|[A-Za-z][a-z]+([A-Z][a-z]{2,})*)$/;

/** Hides what is secret by its place, however short, and copies of the given secrets wherever they are. */
export class Masker {
  readonly #finders: readonly CopyFinder[];

  /** It also hides all that `inherited` does, at no cost for setting that up again. */
  constructor(secrets: Iterable<string>, inherited?: Masker) {
    this.#finders = [new CopyFinder(secrets), ...(inherited ? inherited.#finders : [])];
  }

  text(text: string): string {
    return this.#replace(text, () => MASK);
  }

  /** For a field name, key, kind or file. It stays readable when a secret happens to be a word that is in it. */
  name(name: string): string {
    return this.#replace(name, (secret) => (PLAIN_WORD.test(secret) ? secret : MASK));
  }

  /** For a field path, in which `[name=app]` holds a value. */
  path(path: string): string {
    return this.name(path).replaceAll(/(?<=\[[^\]=]*=)[^\]]*/g, (value) => this.text(value));
  }

  /** For a file: every line keeps its number. */
  source(text: string): string {
    return this.#replace(text, (secret) => secret.replaceAll(/\S(?:[^\r\n]*\S)?/g, MASK));
  }

  /** Masks values, and keys as `name` does. */
  json(value: Json): Json {
    return this.#copiesIn(replaceSecretFields(value, () => MASK));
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

  #replace(text: string, maskOf: (secret: string) => string): string {
    let masked = '';
    let position = 0;
    for (const { start, end } of joined([...secretSpans(text), ...this.#copySpans(text)])) {
      masked += text.slice(position, start) + maskOf(text.slice(start, end));
      position = end;
    }
    return masked + text.slice(position);
  }
}

/** In order, with those that overlap or touch made one. */
function joined(spans: Span[]): Span[] {
  const result: { start: number; end: number }[] = [];
  for (const { start, end } of spans.sort((left, right) => left.start - right.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

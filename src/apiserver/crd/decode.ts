import { isList, isObject, type Json, type JsonObject, mapValues, own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type Flaw, flaw } from './flaw.ts';

type Form = keyof typeof FORMS;
type Forms = Readonly<Record<string, Form>>;

const isText = (value: Json): boolean => typeof value === 'string';
const isListOf =
  (fits: (item: Json) => boolean) =>
  (value: Json): boolean =>
    isList(value) && value.every((item) => item === null || fits(item));

/** What the value of a keyword must look like. */
const FORMS = {
  text: { words: 'a string', fits: isText },
  flag: { words: 'true or false', fits: (value) => typeof value === 'boolean' },
  number: { words: 'a number', fits: (value) => typeof value === 'number' },
  count: { words: 'a whole number', fits: Number.isInteger },
  texts: { words: 'a list of strings', fits: isListOf(isText) },
  list: { words: 'a list', fits: isList },
  object: { words: 'an object', fits: isObject },
  anything: { words: 'anything', fits: () => true },
  schema: { words: 'a schema', fits: isObject },
  schemas: { words: 'a list of schemas', fits: isListOf(isObject) },
  schemasByName: { words: 'a map from names to schemas', fits: isObject },
  schemaOrFlag: { words: 'a schema, true or false', fits: (value) => isObject(value) || typeof value === 'boolean' },
  rules: { words: 'a list of objects, each with a "rule"', fits: isListOf(isObject) },
} satisfies Record<string, { words: string; fits: (value: Json) => boolean }>;

const all = (form: Form, names: string): Forms => Object.fromEntries(names.split(' ').map((name) => [name, form]));

const KEYWORDS: Forms = {
  ...all('text', 'type description format title pattern id $schema $ref x-kubernetes-list-type x-kubernetes-map-type'),
  ...all('flag', 'nullable exclusiveMaximum exclusiveMinimum uniqueItems x-kubernetes-int-or-string'),
  ...all('flag', 'x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource'),
  ...all('number', 'maximum minimum multipleOf'),
  ...all('count', 'maxLength minLength maxItems minItems maxProperties minProperties'),
  ...all('texts', 'required x-kubernetes-list-map-keys'),
  ...all('object', 'externalDocs dependencies'),
  ...all('anything', 'default example items'),
  ...all('schemas', 'allOf anyOf oneOf'),
  ...all('schemasByName', 'properties patternProperties definitions'),
  ...all('schemaOrFlag', 'additionalProperties additionalItems'),
  enum: 'list',
  not: 'schema',
  'x-kubernetes-validations': 'rules',
};
const RULE_FIELDS: Forms = {
  ...all('text', 'rule message messageExpression reason fieldPath'),
  optionalOldSelf: 'flag',
};

/** A key that means nothing where it stands. */
export interface Stray {
  readonly path: Path;
  readonly value: Json;
  readonly known: readonly string[];
}

export interface DecodedSchema {
  /** With only the keywords that count, each of the right form. */
  readonly schema: JsonObject;
  readonly flaws: readonly Flaw[];
  readonly strays: readonly Stray[];
}

/** Reads a written schema as Go's `encoding/json` reads it into the type that a CRD has for it. */
export function decodeSchema(written: JsonObject): DecodedSchema {
  const decoder = new Decoder();
  return { schema: decoder.fields(written, KEYWORDS, [], true), flaws: decoder.flaws, strays: decoder.strays };
}

class Decoder {
  readonly flaws: Flaw[] = [];
  readonly strays: Stray[] = [];

  fields(written: JsonObject, forms: Forms, at: Path, ignoresCase: boolean): JsonObject {
    const decoded: Record<string, Json> = {};
    for (const [key, value] of Object.entries(written)) {
      const path = [...at, key];
      const name = ignoresCase && !own(forms, key) ? (inAnyCase(key, forms) ?? key) : key;
      const form = own(forms, name);
      if (form === undefined) this.strays.push({ path, value, known: Object.keys(forms) });
      // The server sorts keys, so that a keyword in its proper case comes last, and wins.
      else if (value === null || (name !== key && Object.hasOwn(written, name))) continue;
      else if (FORMS[form].fits(value)) decoded[name] = this.#value(name, value, form, path, ignoresCase);
      else this.flaws.push(flaw(path, `it must be ${FORMS[form].words}`, fixFor(name, form)));
    }
    return decoded;
  }

  #value(name: string, value: Json, form: Form, path: Path, ignoresCase: boolean): Json {
    // These two have decoders of their own, which mind case from there on down.
    if (name === 'items' || form === 'schemaOrFlag') return isObject(value) ? this.#schema(value, path, false) : value;
    if (form === 'schema') return this.#schema(value, path, ignoresCase);
    if (form === 'schemasByName' && isObject(value))
      return mapValues(value, (child, key) => this.#schema(child, [...path, key], ignoresCase));
    if ((form !== 'schemas' && form !== 'rules') || !isList(value)) return value;
    const forms = form === 'rules' ? RULE_FIELDS : KEYWORDS;
    return value.map((item, index) => this.fields(isObject(item) ? item : {}, forms, [...path, index], ignoresCase));
  }

  #schema(value: Json, path: Path, ignoresCase: boolean): JsonObject {
    if (isObject(value)) return this.fields(value, KEYWORDS, path, ignoresCase);
    if (value !== null) {
      const fix = 'Write it as an object, such as "{ type: string }". If it is a keyword, it is indented too far.';
      this.flaws.push(flaw(path, 'it stands among the properties, so it must be a schema', fix));
    }
    return {};
  }
}

function inAnyCase(key: string, forms: Forms): string | undefined {
  return Object.keys(forms).find((name) => name.toLowerCase() === key.toLowerCase());
}

function fixFor(keyword: string, form: Form): string {
  if (keyword === 'required')
    return 'List the names of the required fields under "required" of the object around them.';
  if (keyword === 'type') return 'Name one type. For null add "nullable: true"; see also "x-kubernetes-int-or-string".';
  return form === 'text' ? 'Put it in quotes.' : `Write ${FORMS[form].words}, with no quotes around it.`;
}

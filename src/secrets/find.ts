import { Buffer } from 'node:buffer';
import type { Json, JsonObject } from '../manifests/json.ts';
import { kindOf } from '../manifests/kubernetes.ts';
import { readManifests } from '../manifests/manifest.ts';
import type { Bundle } from '../support/bundle.ts';
import { replaceSecretFields } from './fields.ts';
import { secrecyOf } from './names.ts';
import { PASSWORD_FORMAT, passwordFieldsOf, secretsBySchema } from './schemas.ts';
import { partsOfLine, SHORTEST_COPY } from './spellings.ts';
import { mentionsSecretKind } from './text/manifest-spans.ts';
import { secretSpans } from './text/secret-spans.ts';
import { isPlaceholder, isPublicValue } from './values.ts';

const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;
const SHORTEST_BASE64 = 24;

/**
 * The secrets in manifests, a result or a trace, whose copies are to be hidden: as written, and decoded.
 * That includes those within a string, such as a template, Helm's values or a machine's user data.
 */
export function secretsIn(value: Json): string[] {
  const secrets = new Set<string>();
  const searched = new Set<string>();
  const text = (held: string): string => {
    if (searched.has(held)) return held;
    searched.add(held);
    const source = held.length >= SHORTEST_BASE64 && BASE64.test(held) ? decoded(held) : held;
    if (secretSpans(source).length > 0) for (const secret of secretsInSource(source)) secrets.add(secret);
    return held;
  };
  const secret = (scalar: string | number | boolean, form: string, name: string): Json => {
    const written = String(scalar);
    // The parts of a copy are not secrets: they include the Secret's name and namespace.
    const readings = form === 'copy' ? [] : form === 'base64' ? [written, decoded(written)] : [written];
    if (form === 'named' || isWorthFollowing(name, readings.at(-1) ?? ''))
      for (const reading of readings) secrets.add(reading);
    text(readings.at(-1) ?? written);
    return scalar;
  };
  replaceSecretFields(value, { secret, text, seen: new Set() });
  return [...secrets];
}

/** The secrets in a bundle's files, including those that do not parse. */
export function secretsInBundle(bundle: Bundle): string[] {
  const files = [...bundle];
  const definitions = files
    .flatMap(([file, text]) => (PASSWORD_FORMAT.test(text) ? (objectsIn(file, text) ?? []) : []))
    .map(passwordFieldsOf);
  const kinds = [...new Set(definitions.flatMap((definition) => definition.kinds))];
  const bySchema = (object: JsonObject): string[] =>
    definitions
      .flatMap((definition) => (definition.kinds.includes(kindOf(object)) ? definition.schemas : []))
      .flatMap((schema) => secretsBySchema(object, schema));
  const secrets = files.flatMap(([file, text]) => {
    // Parsing undoes quotes, folds and aliases, but most files are spared it.
    if (secretSpans(text).length === 0 && !mentionsSecretKind(text) && !kinds.some((kind) => text.includes(kind)))
      return [];
    const objects = objectsIn(file, text);
    return objects ? [...secretsIn(objects), ...objects.flatMap(bySchema)] : secretsInSource(text);
  });
  return [...new Set([...secrets, ...definitions.flatMap(({ defaults }) => defaults)])];
}

function objectsIn(file: string, text: string): JsonObject[] | undefined {
  try {
    const objects = readManifests(file, text).map(({ object }) => object);
    return objects.length > 0 ? objects : undefined;
  } catch {
    return undefined;
  }
}

function secretsInSource(source: string): string[] {
  return secretSpans(source).flatMap(({ start, end, isCode, isCertain, name }) => {
    const text = source.slice(start, end);
    if (isCode) return [];
    if (isCertain) return [text, ...(text.includes('%') ? [unescaped(text)] : [])];
    // It is one line of a longer value.
    if (name === undefined) return partsOfLine(text).filter((part) => part.length >= SHORTEST_COPY);
    if (isPlaceholder(text) || !isWorthFollowing(name, text)) return [];
    const plain = decoded(text);
    // A value that starts with one of these is quoted without it when the parser complains.
    const readings = [text, text.replace(/^[*&!]/, '')];
    return plain.includes('\uFFFD') ? readings : isWorthFollowing(name, plain) ? [...readings, plain] : readings;
  });
}

/** For a value of a Secret. A short one occurs by chance too often, unless its name says that it matters. */
function isWorthFollowing(name: string, text: string): boolean {
  return text.length < SHORTEST_COPY ? secrecyOf(name) === 'certain' : !isPublicValue(name, text);
}

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64').toString();
}

function unescaped(inUrl: string): string {
  return new URLSearchParams(`q=${inUrl.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('q') ?? inUrl;
}

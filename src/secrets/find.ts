import { Buffer } from 'node:buffer';
import { isList, type Json } from '../manifests/json.ts';
import { kindOf } from '../manifests/kubernetes.ts';
import { readManifests } from '../manifests/manifest.ts';
import type { Bundle } from '../support/bundle.ts';
import { replaceSecretFields, SECRET_KINDS } from './fields.ts';
import { mayHoldSecret, secretSpans } from './source-spans.ts';
import { stringsIn } from './spellings.ts';

const MENTIONS_SECRET = new RegExp(`\\b(?:stringData|${SECRET_KINDS.join('|')})\\b`);

/**
 * The values of Secrets and connection details in manifests, a result or a trace: as written, and decoded.
 * That includes Secrets written out within a string, such as a template.
 */
export function secretsIn(value: Json): string[] {
  const secrets = new Set(stringsIn(value).filter(mayHoldSecret).flatMap(secretsInSource));
  replaceSecretFields(value, (scalar, form) => {
    const text = String(scalar);
    // The parts of a copy are not secrets: they include the Secret's name and namespace.
    if (form !== 'copy') secrets.add(text);
    if (form === 'base64') secrets.add(decoded(text));
    return scalar;
  });
  return [...secrets];
}

/**
 * A quick test that is false only if `secretsIn` would find nothing.
 * `clean` has values that are known to hold none, and gains those that this call finds so.
 */
export function mayHoldSecrets(value: Json | undefined, clean: Set<Json>): boolean {
  if (typeof value === 'string')
    return (value.includes('kind') || value.includes('stringData')) && mayHoldSecret(value);
  if (typeof value !== 'object' || value === null || clean.has(value)) return false;
  if (isList(value)) return value.some((item) => mayHoldSecrets(item, clean));
  if (value.connectionDetails !== undefined || SECRET_KINDS.includes(kindOf(value))) return true;
  for (const key in value) if (mayHoldSecrets(value[key], clean)) return true;
  clean.add(value);
  return false;
}

/** The secrets in a bundle's files, including those that do not parse. */
export function secretsInBundle(bundle: Bundle): string[] {
  const secrets = [...bundle].flatMap(([file, text]) => (MENTIONS_SECRET.test(text) ? secretsInFile(file, text) : []));
  return [...new Set(secrets)];
}

function secretsInFile(file: string, text: string): string[] {
  try {
    return secretsIn(readManifests(file, text).map(({ object }) => object));
  } catch {
    return secretsInSource(text);
  }
}

function secretsInSource(source: string): string[] {
  return secretSpans(source).flatMap(({ start, end, isCode }) => {
    const text = source.slice(start, end);
    // A value that starts with one of these is quoted without it when the parser complains.
    return isCode ? [] : [text, text.replace(/^[*&!]/, ''), decoded(text)];
  });
}

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64').toString();
}

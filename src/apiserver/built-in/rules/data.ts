import { isObject, type Json, own, valueAt } from '../../../manifests/json.ts';
import type { Field } from './field.ts';

const MAX_BYTES = 1024 * 1024;

const SECRET_KEYS: Readonly<Record<string, readonly string[]>> = {
  'kubernetes.io/dockercfg': ['.dockercfg'],
  'kubernetes.io/dockerconfigjson': ['.dockerconfigjson'],
  'kubernetes.io/ssh-auth': ['ssh-privatekey'],
  'kubernetes.io/tls': ['tls.crt', 'tls.key'],
};

export function checkDataKey(key: string): string[] {
  if (key.length > 253) return ['must be no more than 253 characters'];
  if (key === '.' || key.startsWith('..')) return ["must not be '.' or start with '..'"];
  return /^[-.\w]+$/.test(key) ? [] : ["a valid config key must consist of alphanumeric characters, '-', '_' or '.'"];
}

export function configMap(root: Field): void {
  contents(root, { data: 'utf8', binaryData: 'base64' });
  for (const key of root.at('binaryData').keys) {
    if (root.at('data', key).value !== undefined)
      root.at('data', key).invalid('duplicate of key present in binaryData', key);
  }
}

export function secret(root: Field): void {
  contents(root, { data: 'base64' });
  root.at('type').immutable();
  const [type, data] = [root.at('type').text, root.at('data')];
  for (const key of own(SECRET_KEYS, type) ?? []) {
    const entry = data.at(key);
    if (entry.value === undefined) entry.required();
    else if (key.startsWith('.docker') && !isJsonObject(entry.text))
      entry.invalid('must be a JSON object', '<secret contents redacted>');
  }
  if (type === 'kubernetes.io/basic-auth' && !data.keys.includes('password') && !data.keys.includes('username')) {
    for (const key of ['username', 'password']) data.at(key).required();
  }
  if (type === 'kubernetes.io/service-account-token') {
    root.at('metadata', 'annotations', 'kubernetes.io/service-account.name').required();
  }
}

function contents(root: Field, encodings: Readonly<Record<string, 'utf8' | 'base64'>>): void {
  let size = 0;
  for (const [name, encoding] of Object.entries(encodings)) {
    const entries = root.at(name);
    for (const key of entries.keys) {
      for (const complaint of checkDataKey(key)) entries.at(key).invalid(complaint, key);
      size += Buffer.from(entries.at(key).text, encoding).length;
    }
  }
  if (size > MAX_BYTES)
    root.at('data').refuse({ type: 'FieldValueTooLong', detail: `may not be more than ${MAX_BYTES} bytes` });
  if (valueAt(root.old, 'immutable') !== true) return;
  for (const name of ['immutable', ...Object.keys(encodings)])
    root.at(name).immutable('field is immutable when `immutable` is set');
}

function isJsonObject(base64: string): boolean {
  try {
    const parsed = JSON.parse(Buffer.from(base64, 'base64').toString()) as Json;
    return parsed === null || isObject(parsed);
  } catch {
    return false;
  }
}

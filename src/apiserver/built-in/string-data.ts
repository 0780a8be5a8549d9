import { type JsonObject, mapValues, objectAt, without } from '../../manifests/json.ts';

/** A Secret as the server keeps it. */
export function withStringDataEncoded(secret: JsonObject): JsonObject {
  const plain = objectAt(secret, 'stringData');
  if (plain === undefined) return secret;
  const encoded = mapValues(plain, (text) => (typeof text === 'string' ? Buffer.from(text).toString('base64') : text));
  return { ...without(secret, 'stringData'), data: { ...objectAt(secret, 'data'), ...encoded } };
}

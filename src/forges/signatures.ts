import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { Delivery } from './dialect.ts';

/** Starts a signing token of GitLab, before its key in base64. */
export const SIGNING_TOKEN = 'whsec_';

export function digestOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Compares in constant time. Digests have one length, so not even the secret's length shows. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}

/** Checks an HMAC-SHA256 in hexadecimal, with or without `sha256=` before it. */
export function isSignedWith(secret: string, body: Buffer, signature: string): boolean {
  const expected = createHmac('sha256', secret).update(body).digest('hex');
  return isSameSecret(signature.toLowerCase().replace(/^sha256=/, ''), expected);
}

/** Checks a signature in the format of Standard Webhooks. It covers the delivery's id, so a replay is known as a repeat. */
export function hasStandardSignature(secret: string, delivery: Delivery): boolean {
  const key = Buffer.from(secret.slice(SIGNING_TOKEN.length), 'base64');
  if (!secret.startsWith(SIGNING_TOKEN) || key.length === 0) return false;
  const lead = `${delivery.header('webhook-id')}.${delivery.header('webhook-timestamp')}.`;
  const expected = `v1,${createHmac('sha256', key).update(lead).update(delivery.body).digest('base64')}`;
  return delivery
    .header('webhook-signature')
    .split(' ')
    .some((signature) => isSameSecret(signature, expected));
}

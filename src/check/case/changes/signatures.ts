import { hash } from 'node:crypto';
import type { ResourceChange } from '../../../diff/change.ts';
import { canonicalJson, type Json, type JsonObject } from '../../../manifests/json.ts';
import { nameOf, namespaceOf, uidOf } from '../../../manifests/kubernetes.ts';
import type { Signature } from '../../outcome.ts';

/** `target` tells which real thing is lost. */
type Sign = (change: ResourceChange, target: Json | undefined) => Omit<Signature, 'isProtected'>;

const shortDigest = (value: Json): string => hash('sha256', canonicalJson(value), 'base64').slice(0, 20);

/** Signs the changes of one XR. They must be masked already, so that a fingerprint tells nothing of a secret. */
export function signer(xr: JsonObject): Sign {
  const ownWords = [uidOf(xr), nameOf(xr), namespaceOf(xr)].filter((word) => /^[\w.-]+$/.test(word));
  const ownWord = new RegExp(`(?<![a-zA-Z0-9])(${ownWords.join('|').replaceAll('.', '\\.')})(?![a-zA-Z0-9])`, 'g');
  return ({ resource, kind, action, destructive, fields }, target) => {
    // What a created or deleted resource holds differs from XR to XR, and would give each a group of its own.
    const content = action === 'update' || action === 'abandon' ? canonicalJson(fields as unknown as Json) : '';
    const paths = fields.map(({ path }) => path);
    const sign = (text: string): string => shortDigest([resource, kind, action, destructive, text]);
    return {
      exact: sign(content),
      loose: sign(content.replaceAll(ownWord, '\0')),
      shape: shortDigest([resource.replaceAll(ownWord, '\0'), kind, action, destructive, content && paths]),
      ...(target !== undefined && { target: shortDigest(target) }),
    };
  };
}

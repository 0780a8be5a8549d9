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
  let ownWord: RegExp | undefined;
  const withoutOwnWords = (text: string): string => {
    // Few changes have any, and compiling a pattern for each XR costs more than all the rest.
    if (ownWords.length > 0 && !ownWords.some((word) => text.includes(word))) return text;
    ownWord ??= new RegExp(`(?<![a-zA-Z0-9])(${ownWords.join('|').replaceAll('.', '\\.')})(?![a-zA-Z0-9])`, 'g');
    return text.replaceAll(ownWord, '\0');
  };
  return ({ resource, kind, action, destructive, fields }, target) => {
    // What a created or deleted resource holds differs from XR to XR, and would give each a group of its own.
    const content = action === 'update' || action === 'abandon' ? canonicalJson(fields as unknown as Json) : '';
    const paths = fields.map(({ path }) => path);
    const sign = (text: string): string => shortDigest([resource, kind, action, destructive, text]);
    const [exact, loose] = [sign(content), withoutOwnWords(content)];
    return {
      exact,
      loose: loose === content ? exact : sign(loose),
      shape: shortDigest([withoutOwnWords(resource), kind, action, destructive, content && paths]),
      ...(target !== undefined && { target: shortDigest(target) }),
    };
  };
}

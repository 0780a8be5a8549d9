import type { Store } from '../store/store.ts';
import { holdUploads, type Sender, type UploadedText } from '../store/uploads.ts';
import { Problem } from './problems.ts';
import { shaped } from './schemas/common.ts';

export const Digest = shaped('^[0-9a-f]{64}$', '64 hexadecimal digits, in lower case', {
  description: "The SHA-256 of a text's UTF-8.",
});

/** For a route that refers to uploads. They are safe from retention for an hour, so it may store their addresses. */
export async function requireUploads(
  store: Store,
  sender: Sender,
  digests: readonly string[],
): Promise<(digest: string) => UploadedText> {
  const held = await holdUploads(store, sender, digests);
  const textOf = (digest: string): UploadedText => {
    const text = held.get(digest);
    if (text) return text;
    throw new Problem(409, `This token has no upload ${digest} under "${sender.purpose}". Send it, and try again.`);
  };
  for (const digest of digests) textOf(digest);
  return textOf;
}

import { posix } from 'node:path';
import { compareBytewise } from '../manifests/json.ts';
import type { Bundle } from '../support/bundle.ts';
import { MAX_FILES, MAX_PATH_LENGTH } from './limits.ts';
import { Problem } from './problems.ts';

/** The name that a posted YAML stream has in messages and in the stored input. */
export const STREAM_FILE = 'request.yaml';

/** Sorted, so that the same files give the same stored input in any order. */
export function bundleOfUpload(files: Readonly<Record<string, string>>, maxFiles = MAX_FILES): Bundle {
  const entries = Object.entries(files);
  if (entries.length > maxFiles) throw new Problem(413, `There are more files than the limit of ${maxFiles}.`);

  const bundle = new Map<string, string>();
  for (const [written, text] of entries) {
    const path = bundlePath(written);
    if (bundle.has(path)) throw new Problem(400, `Two files have the path ${JSON.stringify(path)}.`);
    bundle.set(path, text);
  }
  return new Map([...bundle].sort(([left], [right]) => compareBytewise(left, right)));
}

/** Takes a path as shells on any system write it: `./a/b`, `/a/b` or `a\b`. */
export function bundlePath(written: string): string {
  if (written.length > MAX_PATH_LENGTH) {
    throw new Problem(400, `A file's path is longer than the limit of ${MAX_PATH_LENGTH} characters.`);
  }
  const refusal = (reason: string): Problem => new Problem(400, `The path ${JSON.stringify(written)} ${reason}.`);
  const path = posix.normalize(written.replaceAll('\\', '/').replace(/^\/+/, ''));
  if (/\p{Cc}/u.test(path)) throw refusal('holds a control character');
  if (path === '..' || path.startsWith('../')) throw refusal('leaves the bundle: give paths from a common folder');
  if (path === '.' || path.endsWith('/')) throw refusal('does not name a file');
  return path;
}

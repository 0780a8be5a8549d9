import { isUtf8 } from 'node:buffer';
import { CONFIG_FILE } from '../../config/config.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { fileText } from '../../support/file-text.ts';
import { counted } from '../../support/text.ts';
import { followLinks } from './links.ts';
import { isRelevant, looksLikeCredentials, referencedBy } from './relevance.ts';
import type { FileTree } from './tree.ts';

export const MAX_FILES = 100_000;
export const MAX_BYTES = 500_000_000;
/** As on Linux. Only a crafted commit has a longer one. */
const MAX_LINK_BYTES = 4096;

export interface ReadOptions {
  /** Narrows what is read. crosscheck.yaml at the root is read whatever it says. */
  readonly isWanted?: (path: string) => boolean;
}

/** A path in the bundle, and the file that it leads to. */
type Alias = readonly [shown: string, real: string];

/** The files of a tree that can matter to a check, sorted by path. */
export async function loadRelevant(tree: FileTree, { isWanted = () => true }: ReadOptions): Promise<Bundle> {
  const files = followLinks(tree.entries.keys(), await readLinks(tree));
  const wanted = [...files].filter(
    ([shown, real]) => (shown === CONFIG_FILE || isWanted(shown)) && !looksLikeCredentials(real),
  );
  const bundle = new Map<string, string>();
  const spent = { files: 0, bytes: 0 };

  const load = async (aliases: readonly Alias[], accepts: (content: Buffer) => boolean): Promise<void> => {
    const paths = aliases.map(([, real]) => real);
    spent.files += paths.length;
    if (spent.files > MAX_FILES) throw pastLimit(counted(MAX_FILES, 'file'));
    const contents = await readWithin(MAX_BYTES - spent.bytes, tree, paths);
    for (const [shown, real] of aliases) {
      const content = contents.get(real);
      spent.bytes += content?.length ?? 0;
      // Git may check out LF as CRLF, which is no change.
      if (content && accepts(content)) bundle.set(shown, fileText(content).replaceAll('\r\n', '\n'));
    }
  };

  const named = wanted.filter(([shown]) => isRelevant(shown));
  await load(named, () => true);
  const isReferenced = referencedBy(bundle);
  const referenced = wanted.filter(([shown]) => !bundle.has(shown) && isReferenced(shown));
  await load(referenced, (content) => isUtf8(content) && !content.includes(0));
  return new Map([...bundle].sort(([left], [right]) => (left < right ? -1 : 1)));
}

async function readLinks(tree: FileTree): Promise<Map<string, string>> {
  const links = [...tree.entries].filter(([, { isLink }]) => isLink).map(([link]) => link);
  const targets = await readWithin(MAX_BYTES, tree, links);
  return new Map([...targets].map(([link, target]) => [link, target.toString('utf8', 0, MAX_LINK_BYTES)]));
}

async function readWithin(
  room: number,
  tree: FileTree,
  paths: readonly string[],
): Promise<ReadonlyMap<string, Buffer>> {
  const contents = await tree.read(paths, room);
  if (contents === undefined) throw pastLimit(`${MAX_BYTES / 1e6} MB`);
  return contents;
}

function pastLimit(limit: string): InputError {
  return new InputError(
    'bundle-too-large',
    `there is more to read than the limit of ${limit}. List the folders that matter under "paths" in ${CONFIG_FILE}, or check a smaller folder.`,
  );
}

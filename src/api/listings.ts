import { Ajv } from 'ajv';
import { MAX_BYTES } from '../fetch/files/tree.ts';
import type { Store } from '../store/store.ts';
import type { Sender } from '../store/uploads.ts';
import { MAX_CHECK_FILES, MAX_LISTING_CHARACTERS, MAX_PATH_LENGTH } from './limits.ts';
import { Problem } from './problems.ts';
import { Digest, requireUploads } from './uploaded-texts.ts';

/** A listing names the files of a bundle. It is uploaded like them, as pages that are each a list of these in JSON. */
export interface ListedFile {
  readonly path: string;
  /** The digests of the texts that the file is joined from. */
  readonly pieces: readonly string[];
}

const MAX_PIECES_OF_FILE = 1000;

const isPage = new Ajv().compile<ListedFile[]>({
  type: 'array',
  items: {
    type: 'object',
    required: ['path', 'pieces'],
    additionalProperties: false,
    properties: { path: { type: 'string' }, pieces: { type: 'array', items: Digest, maxItems: MAX_PIECES_OF_FILE } },
  },
});

/** The limits are those on a folder, and order and paths stay as they are, so the bundle is the one that was read. */
export async function bundleOfListing(
  store: Store,
  sender: Sender,
  pages: readonly string[],
  maxBytes = MAX_BYTES,
): Promise<Map<string, string[]>> {
  const files = await readListing(store, sender, pages);
  const digests = files.flatMap(({ pieces }) => pieces);
  const textOf = await requireUploads(store, sender, digests);
  if (digests.reduce((sum, digest) => sum + textOf(digest).characters, 0) > maxBytes)
    throw new Problem(413, `The files of one side are over the limit of ${Math.round(maxBytes / 1e6)} MB.`);

  const bundle = new Map<string, string[]>();
  for (const { path, pieces } of files) {
    requirePlainPath(path);
    if (bundle.has(path)) throw new Problem(400, `Two files have the path ${JSON.stringify(path)}.`);
    bundle.set(
      path,
      pieces.map((digest) => textOf(digest).address),
    );
  }
  return bundle;
}

async function readListing(store: Store, sender: Sender, digests: readonly string[]): Promise<ListedFile[]> {
  const pages = digests.map(await requireUploads(store, sender, digests));
  if (pages.reduce((sum, { characters }) => sum + characters, 0) > MAX_LISTING_CHARACTERS)
    throw new Problem(413, `A listing is over the limit of ${MAX_LISTING_CHARACTERS / 1e6} MB.`);
  const textAt = await store.blobs.readAll(pages.map(({ address }) => address));
  const files = pages.flatMap(({ address }) => parsePage(textAt(address)));
  if (files.length > MAX_CHECK_FILES)
    throw new Problem(413, `There are more files than the limit of ${MAX_CHECK_FILES}.`);
  return files;
}

function parsePage(text: string): ListedFile[] {
  try {
    const page: unknown = JSON.parse(text);
    if (isPage(page)) return page;
  } catch {
    // The parser's own message would quote the text.
  }
  throw new Problem(
    400,
    `A page of a listing must be JSON such as [{"path": "a.yaml", "pieces": [DIGEST]}], with up to ${MAX_PIECES_OF_FILE} pieces for a file.`,
  );
}

function requirePlainPath(path: string): void {
  if (path.length > MAX_PATH_LENGTH)
    throw new Problem(400, `A file's path is longer than the limit of ${MAX_PATH_LENGTH} characters.`);
  if (path.includes('\0') || path.split('/').some((name) => ['', '.', '..'].includes(name)))
    throw new Problem(400, `The path ${JSON.stringify(path)} must be relative, with no empty, "." or ".." part.`);
}

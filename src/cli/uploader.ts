import { MAX_UPLOADS } from '../api/limits.ts';
import type { ListedFile } from '../api/listings.ts';
import type { Purpose } from '../store/uploads.ts';
import type { Bundle } from '../support/bundle.ts';
import { digestOfText } from '../support/digest.ts';
import { contentPages } from '../tasks/content-pages.ts';
import type { ServerClient } from './server-client.ts';

/** It fits the limit on a body even if JSON escapes every character, and is usually under 1 MB once compressed. */
const BATCH_CHARACTERS = 4_000_000;
const PIECE_CHARACTERS = 1_000_000;

/** Sends the service the texts that it lacks, and keeps only one batch of them. Await each call, and end with `flush`. */
export class Uploader {
  readonly #client: ServerClient;
  readonly #route: string;
  readonly #seen = new Set<string>();
  readonly #batch = new Map<string, string>();
  #characters = 0;

  constructor(client: ServerClient, projectRoute: string, purpose: Purpose) {
    this.#client = client;
    this.#route = `${projectRoute}/uploads/${purpose}`;
  }

  /** Gives the digests of the pages of its listing. */
  async addBundle(bundle: Bundle | AsyncIterable<readonly [path: string, text: string]>): Promise<string[]> {
    const files: ListedFile[] = [];
    for await (const [path, text] of bundle) files.push({ path, pieces: await this.addInPieces(text) });
    const pages: string[] = [];
    for (const page of contentPages(files, ({ path }) => path)) pages.push(await this.add(JSON.stringify(page)));
    return pages;
  }

  /** For a text of any size. Gives the digests of its pieces. */
  async addInPieces(text: string): Promise<string[]> {
    const digests: string[] = [];
    let start = 0;
    do {
      const cut = start + PIECE_CHARACTERS;
      const splitsCharacter = (text.codePointAt(cut - 1) ?? 0) > 0xffff;
      const piece = text.slice(start, splitsCharacter ? cut + 1 : cut);
      digests.push(await this.add(piece));
      start += piece.length;
    } while (start < text.length);
    return digests;
  }

  /** For a text that fits in one request. Gives its digest. */
  async add(text: string): Promise<string> {
    const digest = digestOfText(text);
    if (this.#seen.has(digest)) return digest;
    if (this.#batch.size === MAX_UPLOADS || this.#characters + text.length > BATCH_CHARACTERS) await this.flush();
    this.#seen.add(digest);
    this.#batch.set(digest, text);
    this.#characters += text.length;
    return digest;
  }

  async flush(): Promise<void> {
    if (this.#batch.size === 0) return;
    const body = { digests: [...this.#batch.keys()] };
    const { missing } = await this.#client.post<{ missing: string[] }>(`${this.#route}/missing`, { body });
    const texts = missing.map((digest) => this.#batch.get(digest));
    if (texts.length > 0) await this.#client.post(this.#route, { body: { texts } });
    this.#batch.clear();
    this.#characters = 0;
  }
}

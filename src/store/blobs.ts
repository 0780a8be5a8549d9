import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Bundle } from '../support/bundle.ts';
import { contentPages } from '../tasks/content-pages.ts';
import type { Cipher } from './cipher.ts';
import type { Transaction } from './database/database.ts';
import { type Blob, Prisma, type PrismaClient } from './generated/client.ts';

/** Each file is its text, or the addresses of the stored pieces that its text is joined from. */
export type StorableBundle = ReadonlyMap<string, string | readonly string[]>;

/** A stored bundle is a list of paths and addresses, so a file that many bundles share is stored once. */
type FileEntry = readonly [path: string, ...pieces: string[]];
/** A long list is stored in pages, and then holds their addresses. */
type FileList = readonly (FileEntry | string)[];

/** Texts by address. An address fixes its text, so an entry is never out of date. */
type Recent = LRUCache<string, string>;

interface Draft {
  readonly text: string;
  readonly parts: string[];
}

const RECENT_CHARACTERS = 32_000_000;
/** Below this, writing blobs that may be there already is quicker than asking first. */
const FEW_CHARACTERS = 100_000;
const FILES_WITHOUT_PAGES = 64;
const BLOBS_PER_QUERY = 500;
const CHARACTERS_PER_QUERY = 4_000_000;

/** `owner` is the id of a project, or empty. */
export function addressOf(cipher: Cipher, owner: string, text: string, parts: readonly string[]): string {
  // Without the count, a user's file could take the address of a list with the same text, and leave it without its parts.
  return cipher.hash(`${owner} ${parts.length} ${text}`);
}

/** Blobs on their way into the database. Their addresses are known at once, for the rows that will refer to them. */
export class BlobBatch {
  readonly #cipher: Cipher;
  readonly #recent: Recent;
  readonly #owner: string;
  readonly #drafts = new Map<string, Draft>();
  #characters = 0;

  constructor(cipher: Cipher, recent: Recent, owner: string) {
    this.#cipher = cipher;
    this.#recent = recent;
    this.#owner = owner;
  }

  /** `parts` are the blobs that the text refers to, which are kept for as long as it is. */
  add(text: string, parts: string[] = []): string {
    const address = addressOf(this.#cipher, this.#owner, text, parts);
    this.#drafts.set(address, { text, parts });
    this.#recent.set(address, text.toWellFormed());
    this.#characters += text.length;
    return address;
  }

  async addBundle(bundle: StorableBundle): Promise<string> {
    const files: FileEntry[] = [];
    for (const [path, file] of bundle) {
      const pieces = typeof file === 'string' ? [this.add(file)] : file;
      if (files.push([path, ...pieces]) % BLOBS_PER_QUERY === 0) await nextTurn();
    }
    if (files.length <= FILES_WITHOUT_PAGES) return this.#addList(files);
    return this.#addList(contentPages(files, ([path]) => path).map((page) => this.#addList(page)));
  }

  #addList(list: FileList): string {
    return this.add(
      JSON.stringify(list),
      list.flatMap((entry) => (typeof entry === 'string' ? entry : entry.slice(1))),
    );
  }

  get fitsOneStatement(): boolean {
    return this.#drafts.size > 0 && this.#drafts.size <= BLOBS_PER_QUERY && this.#characters <= FEW_CHARACTERS;
  }

  /** The one statement that writes them, if a condition holds. */
  insertWhere(condition: Prisma.Sql): Prisma.Sql {
    const rows = this.#rowsOf(this.#sorted()).map(
      ({ address, sealed, parts }) => Prisma.sql`(${address}::text, ${sealed}::bytea, ${parts}::text[])`,
    );
    return Prisma.sql`
      INSERT INTO "Blob" (address, sealed, parts)
      SELECT * FROM (VALUES ${Prisma.join(rows)}) AS drafts WHERE ${condition} ON CONFLICT DO NOTHING`;
  }

  #rowsOf(drafts: readonly [string, Draft][]): Blob[] {
    return drafts.map(([address, { text, parts }]) => ({ address, parts, sealed: this.#cipher.seal(address, text) }));
  }

  /** One order for all writers, or two that share blobs could deadlock. */
  #sorted(): [string, Draft][] {
    return [...this.#drafts].sort(([left], [right]) => (left < right ? -1 : 1));
  }

  async write(transaction: Transaction): Promise<void> {
    for await (const portion of portions(this.#sorted(), ([, { text }]) => text.length)) {
      const missing = new Map(portion);
      if (this.#characters > FEW_CHARACTERS) {
        const where = { address: { in: [...missing.keys()] } };
        for (const { address } of await transaction.blob.findMany({ where, select: { address: true } }))
          missing.delete(address);
      }
      const data = this.#rowsOf([...missing]);
      if (data.length > 0) await transaction.blob.createMany({ data, skipDuplicates: true });
    }
  }
}

/** As much as suits one query. Between two, other requests get their turn. */
export async function* portions<Item>(items: readonly Item[], sizeOf: (item: Item) => number): AsyncGenerator<Item[]> {
  let portion: Item[] = [];
  let size = 0;
  for (const item of items) {
    if (portion.length === BLOBS_PER_QUERY || size > CHARACTERS_PER_QUERY) {
      yield portion;
      [portion, size] = [[], 0];
      await nextTurn();
    }
    portion.push(item);
    size += sizeOf(item);
  }
  if (portion.length > 0) yield portion;
}

/** Text that is stored once however often it occurs in a project, compressed and encrypted. */
export class Blobs {
  readonly #prisma: PrismaClient;
  readonly #cipher: Cipher;
  readonly #recent: Recent = new LRUCache({ maxSize: RECENT_CHARACTERS, sizeCalculation: (text) => text.length + 100 });

  constructor(prisma: PrismaClient, cipher: Cipher) {
    this.#prisma = prisma;
    this.#cipher = cipher;
  }

  /** Projects share no blobs, so the time that a write takes tells none what another has stored. */
  batch(projectId: string | null): BlobBatch {
    return new BlobBatch(this.#cipher, this.#recent, projectId ?? '');
  }

  async read(address: string): Promise<string> {
    return (await this.readAll([address]))(address);
  }

  async readJson<Value>(address: string): Promise<Value> {
    return JSON.parse(await this.read(address)) as Value;
  }

  async readBundle(address: string): Promise<Bundle> {
    return this.readFiles([...(await this.readListing(address))]);
  }

  /** The paths of a bundle, each with the addresses of its pieces. */
  async readListing(address: string): Promise<Map<string, readonly string[]>> {
    const list = await this.readJson<FileList>(address);
    const pageAt = await this.readAll(list.filter((entry) => typeof entry === 'string'));
    const files = list.flatMap((entry) =>
      typeof entry === 'string' ? (JSON.parse(pageAt(entry)) as FileEntry[]) : [entry],
    );
    return new Map(files.map(([path, ...pieces]) => [path, pieces]));
  }

  async readFiles(files: readonly (readonly [path: string, pieces: readonly string[]])[]): Promise<Bundle> {
    const textAt = await this.readAll(files.flatMap(([, pieces]) => pieces));
    return new Map(files.map(([path, pieces]) => [path, pieces.map(textAt).join('')]));
  }

  /** Reads many blobs in few queries, and returns a function to look them up. */
  async readAll(addresses: readonly string[]): Promise<(address: string) => string> {
    const texts = new Map(addresses.map((address) => [address, this.#recent.get(address)]));
    const missing = [...texts.keys()].filter((address) => texts.get(address) === undefined);
    for await (const portion of portions(missing, () => 0)) {
      const query = { where: { address: { in: portion } }, select: { address: true, sealed: true } };
      for (const { address, sealed } of await this.#prisma.blob.findMany(query)) {
        const text = this.#cipher.open(address, sealed);
        texts.set(address, text);
        this.#recent.set(address, text);
      }
    }
    return (address) => {
      const text = texts.get(address);
      if (text === undefined) throw new Error(`blob ${address} is missing`);
      return text;
    };
  }
}

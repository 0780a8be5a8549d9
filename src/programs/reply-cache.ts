import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Reply } from '../engine/function-settings.ts';
import { replaceFile } from '../fetch/downloads/cache.ts';
import { markUsed } from './prune.ts';

const MAX_CHARACTERS = 64 * 2 ** 20;
const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/**
 * What functions have answered, by a digest of the function and the whole request. A reply may hold secrets, so on disk
 * it is encrypted with that digest, and only someone who has the request can read it.
 */
export class ReplyCache {
  readonly #folder: string | undefined;
  readonly #recent = new LRUCache<string, string>({ maxSize: MAX_CHARACTERS, sizeCalculation: ({ length }) => length });

  /** With no folder, it is only in memory. */
  constructor(folder: string | undefined) {
    this.#folder = folder;
  }

  async read(digest: string): Promise<Reply | undefined> {
    const text = this.#recent.get(digest) ?? (await this.#load(digest).catch(() => undefined));
    if (text === undefined) return undefined;
    this.#recent.set(digest, text);
    return JSON.parse(text) as Reply;
  }

  async write(digest: string, reply: Reply): Promise<void> {
    const text = JSON.stringify(reply);
    this.#recent.set(digest, text);
    if (this.#folder === undefined) return;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, Buffer.from(digest, 'hex'), nonce);
    const sealed = Buffer.concat([nonce, cipher.update(gzipSync(text)), cipher.final(), cipher.getAuthTag()]);
    // What cannot be written is asked for again next time.
    await replaceFile(path.join(this.#folder, hash('sha256', digest)), sealed).catch(() => {});
  }

  async #load(digest: string): Promise<string | undefined> {
    if (this.#folder === undefined) return undefined;
    const file = path.join(this.#folder, hash('sha256', digest));
    const [sealed] = await Promise.all([readFile(file), markUsed(file)]);
    const cipher = createDecipheriv(CIPHER, Buffer.from(digest, 'hex'), sealed.subarray(0, NONCE_BYTES));
    cipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    return gunzipSync(
      Buffer.concat([cipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]),
    ).toString();
  }
}

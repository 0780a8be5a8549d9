import { createCipheriv, createDecipheriv, hash, randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Reply } from '../engine/pipeline/function-settings.ts';

const MAX_CHARACTERS = 64 * 2 ** 20;
const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/**
 * What functions have answered, by a digest of the function and the whole request. A reply may hold secrets, so on disk
 * it is encrypted with that digest, and only someone who has the request can read it. The files are small and a case waits for
 * each, so they are read and written in place: handing each step to a thread takes several times as long.
 */
export class ReplyCache {
  readonly #folder: string | undefined;
  readonly #recent = new LRUCache<string, string>({ maxSize: MAX_CHARACTERS, sizeCalculation: ({ length }) => length });

  /** With no folder, it is only in memory. */
  constructor(folder: string | undefined) {
    this.#folder = folder;
  }

  read(digest: string): Reply | undefined {
    const text = this.#recent.get(digest) ?? this.#load(digest);
    if (text === undefined) return undefined;
    this.#recent.set(digest, text);
    return JSON.parse(text) as Reply;
  }

  write(digest: string, reply: Reply): void {
    const text = JSON.stringify(reply);
    this.#recent.set(digest, text);
    if (this.#folder === undefined) return;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, Buffer.from(digest, 'hex'), nonce);
    const sealed = Buffer.concat([nonce, cipher.update(gzipSync(text)), cipher.final(), cipher.getAuthTag()]);
    const file = path.join(this.#folder, hash('sha256', digest));
    const draft = `${file}.${randomUUID()}`;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, sealed);
      renameSync(draft, file);
    } catch {
      // What cannot be written is asked for again next time.
    }
  }

  #load(digest: string): string | undefined {
    if (this.#folder === undefined) return undefined;
    const file = path.join(this.#folder, hash('sha256', digest));
    let text: string | undefined;
    try {
      const sealed = readFileSync(file);
      const cipher = createDecipheriv(CIPHER, Buffer.from(digest, 'hex'), sealed.subarray(0, NONCE_BYTES));
      cipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      const compressed = Buffer.concat([cipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]);
      text = gunzipSync(compressed).toString();
      // That keeps it from being pruned for a while.
      utimesSync(file, new Date(), new Date());
    } catch {
      // It is missing or damaged, or the cache cannot be written.
    }
    return text;
  }
}

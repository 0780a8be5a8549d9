import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Bundle } from '../../support/bundle.ts';

export interface Cached {
  readonly files: Bundle;
  readonly ageMs: number;
}

/**
 * Downloaded files on disk. `content/DIGEST` holds a set of files as gzipped JSON, and `names/HASH` the digest that a
 * source last led to. Processes can share it. It is only a cache: what cannot be read is a miss, and what cannot be
 * written is downloaded again next time.
 */
export class DownloadCache {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = path.join(folder, 'v1');
  }

  async read(name: string): Promise<Cached | undefined> {
    try {
      const pointer = this.#pointerOf(name);
      const digest = await readFile(pointer, 'utf8');
      const content = await promisify(gunzip)(await readFile(path.join(this.#folder, 'content', digest)));
      if (hash('sha256', content) !== digest) return undefined;
      const files = new Map(JSON.parse(content.toString()) as [string, string][]);
      return { files, ageMs: Date.now() - (await stat(pointer)).mtimeMs };
    } catch {
      return undefined;
    }
  }

  async write(name: string, files: Bundle): Promise<void> {
    const content = JSON.stringify([...files]);
    const digest = hash('sha256', content);
    try {
      await replaceFile(path.join(this.#folder, 'content', digest), await promisify(gzip)(content));
      await replaceFile(this.#pointerOf(name), digest);
    } catch {
      // See above.
    }
  }

  #pointerOf(name: string): string {
    return path.join(this.#folder, 'names', hash('sha256', name));
  }
}

export async function replaceFile(file: string, content: Buffer | string): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  // Private packages end up here.
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(draft, content);
  await rename(draft, file);
}

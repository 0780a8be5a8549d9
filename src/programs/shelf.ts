import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fromRoot } from '../functions/sources.ts';
import { DRAFTS, discard, markUsed } from './prune.ts';

export interface Shelved {
  readonly folder: string;
  /** New each time that it is made, since a range of versions may then give other packages. */
  readonly id: string;
}

/** Folders in the cache that are made once and never change: sources, dependencies, builds and images. */
export class Shelf {
  readonly root: string;
  readonly #underWay = new Map<string, Promise<Shelved>>();

  constructor(root: string) {
    this.root = root;
  }

  /** `key` is JSON, and holds all that `make` depends on. Processes can share the shelf, as a folder appears whole. */
  get(kind: string, key: unknown, make: (folder: string) => Promise<void>): Promise<Shelved> {
    const place = path.join(this.root, kind, hash('sha256', JSON.stringify(key)));
    let getting = this.#underWay.get(place);
    if (getting === undefined) {
      getting = this.#get(place, make).finally(() => this.#underWay.delete(place));
      this.#underWay.set(place, getting);
    }
    return getting;
  }

  /** A folder that trusted tools keep their own caches in. */
  async shared(name: string): Promise<string> {
    const folder = path.join(this.root, name);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await markUsed(folder);
    return folder;
  }

  async #get(place: string, make: (folder: string) => Promise<void>): Promise<Shelved> {
    await markUsed(place);
    if (!existsSync(place)) {
      const draft = path.join(await this.shared(DRAFTS), randomUUID());
      try {
        await mkdir(path.join(draft, 'files'), { recursive: true });
        await make(path.join(draft, 'files'));
        await writeFile(path.join(draft, 'id'), randomUUID());
        await mkdir(path.dirname(place), { recursive: true });
        await rename(draft, place).catch((error: unknown) => {
          if (!existsSync(place)) throw error;
        });
      } finally {
        await discard(draft);
      }
    }
    return { folder: path.join(place, 'files'), id: await readFile(path.join(place, 'id'), 'utf8') };
  }
}

/** Only for a folder that holds no link. A bundle has no modes, so any file may be run. */
export async function writeFiles(folder: string, files: Iterable<readonly [string, string]>): Promise<void> {
  for (const [name, text] of files) {
    const file = path.join(folder, fromRoot(name));
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, text, { mode: 0o755 });
  }
}

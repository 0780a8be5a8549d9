import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { type ArchiveEntry, readArchive } from '../../fetch/downloads/archive.ts';
import { fromRoot } from '../../functions/sources.ts';

type Folder = Map<string, Node>;
type Node = Folder | { readonly content: Buffer } | { readonly target: string };

const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';
const MAX_LINKS = 40;
const MAX_BYTES = 1_000_000_000;

/**
 * The files of an image. Its links point into the image, and would lead elsewhere on this machine, so layers are
 * joined in memory, and nothing is ever written through a link.
 */
export class ImageFiles {
  readonly #root: Folder = new Map();
  #bytes = 0;

  async add(layer: Buffer): Promise<void> {
    const entries = (await readArchive(layer)).filter((entry) => entry.path !== '');
    this.#bytes += entries.reduce((sum, { content }) => sum + content.length, 0);
    const isWhiteout = (entry: ArchiveEntry): boolean => path.posix.basename(entry.path).startsWith(WHITEOUT);
    // A whiteout hides only what lower layers have.
    for (const entry of entries.filter(isWhiteout)) {
      const [folder, name] = this.#placeOf(entry.path);
      if (name === OPAQUE) folder.clear();
      else folder.delete(name.slice(WHITEOUT.length));
    }
    for (const entry of entries) if (!isWhiteout(entry)) this.#put(entry);
    if (this.#bytes > MAX_BYTES) throw new Error(`it unpacks to more than ${MAX_BYTES / 1e6} MB`);
  }

  /** Into an empty folder. Owners and modes are dropped, and with them any setuid bit. */
  async write(location: string, folder: Folder = this.#root): Promise<void> {
    for (const [name, node] of folder) {
      const file = path.join(location, name);
      if (node instanceof Map) await mkdir(file).then(() => this.write(file, node));
      else if ('target' in node) await symlink(node.target, file);
      else await writeFile(file, node.content, { mode: 0o755, flag: 'wx' });
    }
  }

  #put({ path: file, type, content, target }: ArchiveEntry): void {
    const [folder, name] = this.#placeOf(file);
    if (type === 'Directory' && !(folder.get(name) instanceof Map)) folder.set(name, new Map());
    if (type === 'File') folder.set(name, { content });
    if (type === 'SymbolicLink') folder.set(name, { target });
    if (type !== 'Link') return;
    const [otherFolder, otherName] = this.#placeOf(fromRoot(target));
    const original = otherFolder.get(otherName);
    if (original === undefined || original instanceof Map) return;
    folder.set(name, original);
    if ('content' in original) this.#bytes += original.content.length;
  }

  /** Follows links as the image's own root would, and makes any folder that is missing. */
  #placeOf(file: string): [Folder, string] {
    const left = file.split('/');
    const name = left.pop() ?? '';
    const trail = [this.#root];
    let links = 0;
    for (let segment = left.shift(); segment !== undefined; segment = left.shift()) {
      if (segment === '..' && trail.length > 1) trail.pop();
      if (['', '.', '..'].includes(segment)) continue;
      const folder = trail.at(-1) ?? this.#root;
      const node = folder.get(segment);
      if (node && 'target' in node) {
        if (++links > MAX_LINKS) throw new Error('its links form a circle');
        if (node.target.startsWith('/')) trail.length = 1;
        left.unshift(...node.target.split('/'));
      } else {
        const next: Folder = node instanceof Map ? node : new Map();
        folder.set(segment, next);
        trail.push(next);
      }
    }
    return [trail.at(-1) ?? this.#root, name];
  }
}

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';

/** A change: the files of each side, by path. */
export interface Pair {
  readonly name: string;
  /** The major version of Crossplane that it is written for, if that matters. */
  readonly crossplane?: number;
  readonly base?: Readonly<Record<string, string>>;
  readonly head: Readonly<Record<string, string>>;
}

export function readPair(folder): Pair {
  const side = (name) => {
    const root = join(folder, name);
    const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map((file) => join(file.parentPath, file.name)).sort();
    return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, 'utf8')]));
  };
  if (!existsSync(join(folder, 'head'))) throw new Error(`${folder} is no pair: it has no head/.`);
  const base = existsSync(join(folder, 'base')) ? side('base') : undefined;
  return { name: basename(resolve(folder)), base, head: side('head') };
}

export function writePair(pair: Pair, folder) {
  for (const side of ['base', 'head']) {
    mkdirSync(join(folder, side), { recursive: true });
    for (const [path, text] of Object.entries(pair[side])) writeFileSync(join(folder, side, path), text);
  }
}

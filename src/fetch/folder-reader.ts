import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';
import type { FileReader } from '../support/bundle.ts';
import { fileText } from '../support/file-text.ts';

/** The files below a folder, read only when asked for. */
export function folderReader(root: string): FileReader {
  const statOf = (relative: string): Stats | undefined =>
    relative.split('/').includes('..') ? undefined : statSync(path.join(root, relative), { throwIfNoEntry: false });
  return {
    get: (file) => (statOf(file)?.isFile() ? fileText(readFileSync(path.join(root, file))) : undefined),
    keys: (folder = '') =>
      (statOf(folder)?.isDirectory() ? readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }) : [])
        .map((name) => path.posix.join(folder, ...name.split(path.sep)))
        .filter((file) => statOf(file)?.isFile()),
  };
}

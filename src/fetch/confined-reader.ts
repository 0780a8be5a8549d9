import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { FileReader } from '../support/bundle.ts';
import { looksLikeCredentials } from './files/relevance.ts';
import { folderReader } from './folder-reader.ts';

/** For code that is not trusted. As in a check, it has no credentials, and no link leads out of the folder. */
export function confinedReader(root: string): FileReader {
  const all = folderReader(root);
  const top = path.join(realpathSync(root), path.sep);
  return {
    keys: (folder) => all.keys(folder),
    get(file) {
      const text = all.get(file);
      const real = text === undefined ? '' : realpathSync(path.join(root, file));
      return real.startsWith(top) && !looksLikeCredentials(real) ? text : undefined;
    },
  };
}

import path from 'node:path/posix';
import type { Bundle } from '../../support/bundle.ts';

/** The files that a suite reads and writes, by absolute path. */
export interface Workspace {
  /** The checked folder. */
  readonly root: string;
  read(file: string): string | undefined;
  /** The files directly in a folder. */
  list(folder: string): string[];
  /** Gives the path of the new file. */
  write(name: string, text: string): string;
  /** Only the local command has one, and only when asked. */
  readonly shell?: Shell;
}

export interface Shell {
  /** A copy of a file or folder, which hooks may edit. */
  copy(original: string): string;
  /** Gives what went wrong, if anything. */
  run(command: string, folder: string): Promise<string | undefined>;
}

const ROOT = '/repository';

export function bundleWorkspace(bundle: Bundle): Workspace {
  const files = new Map([...bundle].map(([file, text]) => [`${ROOT}/${file}`, text]));
  return {
    root: ROOT,
    read: (file) => files.get(file),
    list: (folder) => [...files.keys()].filter((file) => path.dirname(file) === folder),
    write(name, text) {
      const file = `/outputs/${files.size}/${name}`;
      files.set(file, text);
      return file;
    },
  };
}

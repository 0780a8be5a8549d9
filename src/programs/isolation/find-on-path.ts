import { statSync } from 'node:fs';
import path from 'node:path';

/** Leaves out relative entries and those that `npx` adds, through which the repository could supply the program. */
export function searchPath(): string[] {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !folder.endsWith(path.join('node_modules', '.bin')));
}

export function findOnPath(name: string): string | undefined {
  return searchPath()
    .map((folder) => path.join(folder, name))
    .find((file) => {
      try {
        return statSync(file).isFile();
      } catch {
        return false;
      }
    });
}

import { createReadStream, existsSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { BUILT_FILE, CONFIG_FILE } from '../../config/config.ts';
import { isManifestFile } from '../../engine/roles.ts';
import { isFolder, readFolder } from '../../fetch/folder.ts';
import { folderReader } from '../../fetch/folder-reader.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { fileText } from '../../support/file-text.ts';

export const STANDARD_INPUT = '-';

/** Whether a side is given as one stream of manifests: standard input, a file, or the shell's `<(…)`. */
export function isStream(side: string): boolean {
  // A bare name such as "main" means the branch, even if a file has that name.
  const looksLikeFile = isManifestFile(side) || /^[./]/.test(side);
  return side === STANDARD_INPUT || (looksLikeFile && existsSync(side) && !isFolder(side));
}

/** Built manifests, under one name on either side, together with what `--with` names and the settings in `folder`. */
export async function readBuilt(side: string, folder: string, additions: readonly string[]): Promise<Bundle> {
  const stream = fileText(await buffer(side === STANDARD_INPUT ? process.stdin : createReadStream(side)));
  // A build that fails in a pipe leaves nothing, which would look like a change that adds or removes everything.
  if (stream.trim() === '')
    throw new InputError(
      'empty-file',
      `${side === STANDARD_INPUT ? 'standard input' : `"${side}"`} holds no manifests. Did their build fail?`,
    );

  const bundle = new Map([[BUILT_FILE, stream]]);
  const settings = folderReader(folder).get(CONFIG_FILE);
  if (settings !== undefined) bundle.set(CONFIG_FILE, settings);
  for (const addition of additions) {
    const prefix = path
      .relative(folder, addition)
      .split(path.sep)
      .filter((name) => name !== '..');
    for (const [file, content] of await readFolder(addition)) bundle.set(path.posix.join(...prefix, file), content);
  }
  return bundle;
}

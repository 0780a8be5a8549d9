import type { CheckInput } from '../../check/plan.ts';
import { CONFIG_FILE, readBaseConfig, readConfig } from '../../config/config.ts';
import { wantedBy } from '../../config/globs.ts';
import { isFolder, readFolder } from '../../fetch/folder.ts';
import { folderReader } from '../../fetch/folder-reader.ts';
import { readBase } from '../../fetch/git/commits.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { isStream, readBuilt, STANDARD_INPUT } from './built.ts';

type Sides = Pick<CheckInput, 'head' | 'base'>;

/** The folder that a check's settings and paths are relative to. */
export function folderOfHead(head: string): string {
  return isStream(head) ? '.' : head;
}

export async function readBundles(
  head: string,
  base: string | undefined,
  additions: readonly string[] = [],
): Promise<Sides> {
  const isBaseBuilt = base !== undefined && isStream(base);
  if (!isStream(head) && !isBaseBuilt) {
    if (additions.length > 0)
      throw new InputError('invalid-usage', '--with adds to piped manifests, and there are none.');
    return readFolders(head, base);
  }
  if (head === STANDARD_INPUT && base === STANDARD_INPUT)
    throw new InputError(
      'invalid-usage',
      'only one side can be standard input. Give the other as a file, or as <(COMMAND).',
    );
  if (base !== undefined && !isBaseBuilt && !isFolder(base))
    throw new InputError(
      'unknown-base',
      `there is no file or folder "${base}". Built manifests cannot be compared with a git revision: build that too.`,
    );
  const read = async (side: string): Promise<Bundle> =>
    isStream(side) ? readBuilt(side, folderOfHead(head), additions) : (await readFolders(side, undefined)).head;
  return { head: await read(head), base: base === undefined ? undefined : await read(base) };
}

/** Reads both sides, and of each only what the `paths` of either ask for. */
async function readFolders(dir: string, base: string | undefined): Promise<Sides> {
  const configs = [await readConfig(folderReader(dir))];
  if (base !== undefined && configs[0]?.paths) {
    configs.push(await readBaseConfig(await readBase(dir, base, { isWanted: (file) => file === CONFIG_FILE })));
  }
  const options = { isWanted: wantedBy(configs) };
  const [head, earlier] = await Promise.all([
    readFolder(dir, options),
    base === undefined ? undefined : readBase(dir, base, options),
  ]);
  return { head, base: earlier };
}

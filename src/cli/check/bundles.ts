import { CONFIG_FILE, readBaseConfig } from '../../config/config.ts';
import { wantedBy } from '../../config/globs.ts';
import type { Comparison, Narrowing } from '../../fetch/compare.ts';
import { isFolder, readSides } from '../../fetch/folder.ts';
import type { Sides } from '../../fetch/sides.ts';
import { InputError } from '../../support/errors.ts';
import { namedExportFile, pathsWithin } from '../snapshot/files.ts';
import { isStream, readBuilt, STANDARD_INPUT } from './built.ts';
import type { CheckFlags } from './flags.ts';

/** The folder that a check's settings and paths are relative to. */
export function folderOfHead(head: string): string {
  return isStream(head) ? '.' : head;
}

export async function readBundles(
  head: string,
  {
    base,
    with: additions = [],
    update,
    snapshot = [],
  }: { readonly base?: string } & Pick<CheckFlags, 'with' | 'update' | 'snapshot'>,
): Promise<Comparison> {
  const narrow = narrowing(pathsWithin(folderOfHead(head), snapshot.map(namedExportFile)));
  const isBaseBuilt = base !== undefined && isStream(base);
  if (!isStream(head) && !isBaseBuilt) {
    if (additions.length > 0)
      throw new InputError('invalid-usage', '--with adds to piped manifests, and there are none.');
    // Expected output is written to the working tree, so it must be the output of the files there.
    return readSides(head, base, { narrow, skipsMerge: update });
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
  const read = async (side: string): Promise<Sides> =>
    isStream(side)
      ? { head: await readBuilt(side, folderOfHead(head), additions) }
      : readSides(side, undefined, { narrow });
  const [own, other] = [await read(head), base === undefined ? undefined : await read(base)];
  return { head: own.head, base: other?.head, notes: { head: own.notes?.head, base: other?.notes?.head } };
}

/** Leaves out the `exports` that are read as snapshots. Invalid settings narrow nothing here. The check reports them. */
function narrowing(exports: readonly string[]): Narrowing {
  return async (settings) => {
    const isWanted = wantedBy(
      await Promise.all(settings.map((text) => readBaseConfig(new Map(text === '' ? [] : [[CONFIG_FILE, text]])))),
    );
    return (file) => isWanted(file) && !exports.includes(file);
  };
}

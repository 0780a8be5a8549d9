import { mkdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { damaged, type GitPlace, git } from '../git/command.ts';
import { type Sealer, sealFiles, unsealFiles } from './sealed-files.ts';

/*
 * What is kept of a mirror between checks: git packs, in one encrypted file. A check adds one pack, of the commits,
 * folders and read files that are new. Packs are made from a list, so nothing else that a server sent gets into them.
 */

/** Past this many, one pack of what the latest check used replaces them all. */
const MAX_LAYERS = 20;

export interface Layers {
  /** The names of the packs, without an extension. */
  readonly packs: readonly string[];
  /** The commits whose whole history they hold. */
  readonly tips: readonly string[];
}

/** What one check used. */
export interface Used {
  readonly tips: readonly string[];
  readonly blobs: readonly string[];
  /** Those of the blobs that the layers lack. */
  readonly newBlobs: readonly string[];
}

export interface LayerFile {
  readonly path: string;
  readonly cipher: Sealer;
}

const NO_LAYERS: Layers = { packs: [], tips: [] };

const packFolderOf = (gitDir: string): string => path.join(gitDir, 'objects/pack');

/** Puts the kept packs into a new repository. A file that does not open is as good as none: all is fetched again. */
export async function restoreLayers(file: LayerFile, gitDir: string): Promise<Layers> {
  const folder = packFolderOf(gitDir);
  try {
    const { notes } = await unsealFiles<Layers>(file.path, folder, file.cipher);
    // This tells git that the files which a pack lacks can be fetched.
    await Promise.all(notes.packs.map((pack) => writeFile(path.join(folder, `${pack}.promisor`), '')));
    return notes;
  } catch {
    await rm(folder, { recursive: true });
    await mkdir(folder);
    return NO_LAYERS;
  }
}

/** The file is replaced in one step, so it needs no lock. Of two checks at once, only the later one's layer is kept. */
export async function saveLayers(
  file: LayerFile,
  place: Exclude<GitPlace, string>,
  restored: Layers,
  used: Used,
): Promise<void> {
  if (used.newBlobs.length === 0 && used.tips.every((tip) => restored.tips.includes(tip)))
    return utimes(file.path, new Date(), new Date());

  const [below, blobs] = restored.packs.length < MAX_LAYERS ? [restored, used.newBlobs] : [NO_LAYERS, used.blobs];
  const output = async (args: readonly string[], lines: readonly string[]): Promise<string> => {
    const printed = await git(place, args, { input: lines.map((line) => `${line}\n`).join('') });
    if (printed === undefined) throw damaged(place);
    return printed.toString().trim();
  };
  const history = await output(
    ['rev-list', '--objects', '--no-object-names', '--filter=blob:none', '--missing=allow-any', '--stdin'],
    [...used.tips, ...below.tips.map((tip) => `^${tip}`)],
  );
  const folder = packFolderOf(place.dir);
  const packing = ['pack-objects', '--quiet', '--window=0', '--delta-base-offset', path.join(folder, 'layer')];
  const pack = `layer-${await output(packing, [history, ...blobs].filter(Boolean))}`;

  const notes = { packs: [...new Set([...below.packs, pack])], tips: [...new Set([...below.tips, ...used.tips])] };
  const files = notes.packs.flatMap((name) => [`${name}.pack`, `${name}.idx`]);
  const draft = path.join(place.dir, 'sealed');
  await sealFiles(folder, { files, notes }, { draft, name: path.basename(file.path) }, file.cipher);
  await rename(draft, file.path);
}

import { isPrivate, isSource, namedBy } from './wanted-files.ts';

export type Files = Readonly<Record<string, string>>;

/** The limits of an upload. */
const MAX_FILES = 10_000;
const MAX_MEGABYTES = 32;

const PATHS_LISTED = 5;

export interface Reading {
  readonly files: Files;
  readonly isFolder: boolean;
  /** The paths within a folder that were not read. */
  readonly skipped: readonly string[];
}

type Named = readonly [path: string, file: File];

export const hasComposition = (files: Files): boolean =>
  Object.values(files).some((text) => /\bkind["']?:\s*["']?Composition\b/.test(text));

export function someOf(paths: readonly string[]): string {
  const others = paths.length > PATHS_LISTED ? ` and ${paths.length - PATHS_LISTED} more` : '';
  return paths.slice(0, PATHS_LISTED).join(', ') + others;
}

export async function readPicked(files: Iterable<File>): Promise<Reading> {
  return { files: await textsOf([...files].map((file) => [file.name, file])), isFolder: false, skipped: [] };
}

export async function readDropped({ items, files }: DataTransfer): Promise<Reading> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return readPicked(files);
  const found: Named[] = [];
  const skipped: string[] = [];
  for (const entry of entries) for await (const named of filesIn(entry, skipped)) found.push(named);
  return readFolders(found, skipped);
}

/**
 * A single folder with a Composition is the root of the paths. Any other keeps its name, by which a Composition finds
 * it. `found` has the paths from above the folders.
 */
export async function readFolders(found: readonly Named[], unopened: readonly string[]): Promise<Reading> {
  const sorted = found.toSorted(([left], [right]) => (left < right ? -1 : 1));
  const sources = sorted.filter(([path]) => isSource(path) || !path.includes('/'));
  const sourceTexts = await textsOf(sources);
  const isProject = hasComposition(sourceTexts);
  const isWanted = isProject ? namedBy(Object.values(sourceTexts)) : () => true;
  const others = sorted.filter(([path]) => !Object.hasOwn(sourceTexts, path) && isWanted(path));
  requireWithinLimits([...sources, ...others]);
  const texts = new Map(Object.entries(sourceTexts));
  for (const [path, file] of others) {
    const text = await textOf(file);
    if (text !== undefined) texts.set(path, text);
  }
  if (texts.size === 0) throw new Error('There are no manifests or templates among these files.');

  const top = sorted[0]?.[0].replace(/(?<=\/).*/s, '') ?? '';
  const root = isProject && top.endsWith('/') && sorted.every(([path]) => path.startsWith(top)) ? top : '';
  const skipped = [...unopened, ...sorted.map(([path]) => path).filter((path) => !texts.has(path))];
  return {
    files: Object.fromEntries([...texts].map(([path, text]) => [path.slice(root.length), text])),
    isFolder: true,
    skipped: skipped.map((path) => (path.startsWith(root) ? path.slice(root.length) : path)),
  };
}

async function* filesIn(entry: FileSystemEntry, skipped: string[]): AsyncGenerator<Named> {
  if (entry.isFile) {
    yield [pathOf(entry), await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle))];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) {
      if (isPrivate(child.name, child.isDirectory)) skipped.push(pathOf(child));
      else yield* filesIn(child, skipped);
    }
  }
}

const pathOf = ({ fullPath }: FileSystemEntry): string => fullPath.slice(1);

function requireWithinLimits(files: readonly Named[]): void {
  if (files.length > MAX_FILES) throw new Error(`There are over ${MAX_FILES} files.`);
  const bytes = files.reduce((sum, [, { size }]) => sum + size, 0);
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new Error(`The files are over the limit of ${MAX_MEGABYTES} MB.`);
}

async function textsOf(files: readonly Named[]): Promise<Files> {
  requireWithinLimits(files);
  const read = files.map(async ([path, file]): Promise<[string, string]> => {
    const text = await textOf(file);
    if (text === undefined) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8, and add it again.`);
    return [path, text];
  });
  return Object.fromEntries(await Promise.all(read));
}

async function textOf(file: File): Promise<string | undefined> {
  const bytes = await file.arrayBuffer();
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    // UTF-16 without a byte-order mark passes for UTF-8, but for its zero bytes.
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

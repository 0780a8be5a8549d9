import { CONFIG_FILE } from '../../config/config.ts';
import { isManifestFile } from '../../engine/roles.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { isSuiteFile } from '../../repository/documents/xprin-suites.ts';
import type { BundleNotes, Gap } from '../../repository/reading-notes.ts';
import type { Bundle } from '../../support/bundle.ts';
import { fileText } from '../../support/file-text.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted } from '../../support/text.ts';
import { filteredContent } from './filtered.ts';
import { neededByFunctions } from './function-needs.ts';
import { reach } from './reach.ts';
import { isMedia, isRelevant, looksLikeCredentials, mayBeFolder, referencedBy } from './relevance.ts';
import { type FileTree, MAX_BYTES, MAX_FILES, prefixOf, tooMuchToRead } from './tree.ts';

export interface ReadOptions {
  /** Narrows the files that are read. crosscheck.yaml is read whatever it says. */
  readonly isWanted?: (path: string) => boolean;
  /** Narrows the submodules that are opened. */
  readonly mayHoldWanted?: (folder: string) => boolean;
}

/** One side of a check. */
export interface Reading {
  /** Sorted by path. */
  readonly files: Bundle;
  readonly notes: BundleNotes | undefined;
  /** The paths from the top of the repository that it was read from or through. */
  readonly origins: ReadonlySet<string>;
}

/** A path in the bundle, and the file that it leads to. */
type Route = readonly [shown: string, real: string];

/** The files that a folder leads to, and that can matter to a check. */
export async function loadRelevant(tree: FileTree, folder: string, options: ReadOptions = {}): Promise<Reading> {
  const { isWanted = () => true, mayHoldWanted = () => true } = options;
  const reached = await reach(tree, folder, (path) => path === '' || path === CONFIG_FILE || mayHoldWanted(path));
  const wanted = [...reached.files].filter(
    ([shown, real]) => (shown === CONFIG_FILE || isWanted(shown)) && !looksLikeCredentials(real),
  );
  const bundle = new Map<string, string>();
  const gaps: Gap[] = [];
  const origins = new Set(reached.junctions);
  const spent = { files: 0, bytes: 0 };

  const load = async (routes: readonly Route[], accepts: (content: Buffer) => boolean): Promise<void> => {
    spent.files += routes.length;
    if (spent.files > MAX_FILES) throw tooMuchToRead(counted(MAX_FILES, 'file'));
    const contents = await reached.read([...new Set(routes.map(([, real]) => real))], MAX_BYTES - spent.bytes);
    for (const [shown, real] of routes) {
      const content = contents.get(real);
      if (content === undefined) continue;
      spent.bytes += content.length;
      if (spent.bytes > MAX_BYTES) throw tooMuchToRead();
      const filtered = filteredContent(content);
      if (filtered) gaps.push({ path: shown, ...filtered });
      // Git may check out LF as CRLF, which is no change.
      else if (accepts(content)) bundle.set(shown, fileText(content).replaceAll('\r\n', '\n'));
      else continue;
      origins.add(real);
    }
  };

  const named = wanted.filter(([shown]) => isRelevant(shown));
  await load(named, () => true);
  const isReferenced = referencedBy(bundle);
  const referenced = wanted.filter(([shown]) => !isRelevant(shown) && !isMedia(shown) && isReferenced(shown));
  // UTF-16 has zero bytes too, but a function would read such a template and fail on it, so it must not be left out.
  await load(referenced, (content) => !content.includes(0) || /^(fffe|feff)/.test(content.toString('hex', 0, 2)));
  const usable = wanted.filter(([shown]) => !isMedia(shown));
  for (const needed of neededByFunctions(
    bundle,
    usable.map(([shown]) => shown),
  ))
    await load(
      usable.filter(([shown]) => needed.has(shown)),
      (content) => !content.includes(0),
    );

  const matters = ({ path, cause }: Gap): boolean =>
    cause === 'submodule' || isRelevant(path) || mayBeFolder(path) || (isReferenced(path) && !isMedia(path));
  gaps.push(...reached.gaps.filter(matters));
  const loaded = wanted.filter(([shown]) => bundle.has(shown));
  const samePaths = pathsOfSameFiles(loaded, prefixOf(folder), isReferenced);
  // Suites are found by their names, so each would run once for every path.
  for (const path of samePaths.flatMap((paths) => paths.filter(isSuiteFile).slice(1))) bundle.delete(path);
  return {
    files: new Map([...bundle].sort(([left], [right]) => (left < right ? -1 : 1))),
    notes: gaps.length + samePaths.length > 0 ? { gaps, samePaths } : undefined,
    origins,
  };
}

/** The text of a folder's crosscheck.yaml, which is empty if it has none. */
export async function loadSettings(tree: FileTree, folder: string): Promise<string> {
  const path = prefixOf(folder) + CONFIG_FILE;
  const entries = await tree.list(folder);
  const entry = entries.get(path);
  if (entry === undefined && entries.size > 0) return '';
  // Unless a link leads to it, the other files need not be walked.
  const narrowed = entry?.kind === 'file' ? { ...tree, list: () => Promise.resolve(new Map([[path, entry]])) } : tree;
  const { files } = await loadRelevant(narrowed, folder, { isWanted: () => false, mayHoldWanted: () => false });
  return files.get(CONFIG_FILE) ?? '';
}

/** The real path comes first, unless only another one shows that the file is a manifest, or a function's template. */
function pathsOfSameFiles(
  routes: readonly Route[],
  prefix: string,
  isReferenced: (file: string) => boolean,
): string[][] {
  const isReal = ([shown, real]: Route): boolean => prefix + shown === real;
  if (routes.every(isReal)) return [];
  const rank = (route: Route): number =>
    (isManifestFile(route[0]) ? 0 : 4) + (isReferenced(route[0]) ? 0 : 2) + (isReal(route) ? 0 : 1);
  return [...groupBy(routes, ([, real]) => real).values()]
    .filter((same) => same.length > 1)
    .map((same) =>
      same
        .sort((left, right) => rank(left) - rank(right) || compareBytewise(left[0], right[0]))
        .map(([shown]) => shown),
    );
}

import { isManifestFile } from '../../engine/roles.ts';
import { groupBy } from '../../support/group-by.ts';
import { decodedName, type FileTree, MAX_BYTES, prefixOf } from '../files/tree.ts';
import { type GitPlace, gitRecords } from './command.ts';

/** What differs between two commits, seen from the first. */
interface Differences {
  readonly renamed: (readonly [from: string, to: string])[];
  readonly deleted: string[];
  readonly added: string[];
}

/**
 * The name that a folder of one commit has in another commit, which lacks it. That is the folder where most of its
 * manifests are found, unless most of Crossplane's manifests there have nothing to do with it. `tree` has the
 * files of `to`.
 */
export async function followFolder(
  place: GitPlace,
  folder: string,
  from: string,
  to: string,
  tree: FileTree,
): Promise<string | undefined> {
  const prefix = prefixOf(folder);
  const { renamed, deleted, added } = await manifestDifferences(place, from, to);
  const inFolder = (file: string): boolean => file.startsWith(prefix);
  // Git sees no rename in a file that is also rewritten, but its path within the folder stays the same.
  const rewritten = new Set(deleted.filter(inFolder).map((file) => file.slice(prefix.length)));
  const votes = [
    ...renamed
      .filter(([before]) => inFolder(before))
      .map(([before, after]) => after.split('/').slice(0, -before.slice(prefix.length).split('/').length)),
    ...added
      .map((file) => file.split('/'))
      .flatMap((names) =>
        names.flatMap((_, depth) => (rewritten.has(names.slice(depth).join('/')) ? [names.slice(0, depth)] : [])),
      ),
  ].map((names) => names.join('/'));
  const candidate = [...groupBy(votes, (name) => name)].sort(
    ([, left], [, right]) => right.length - left.length,
  )[0]?.[0];
  if (candidate === undefined) return undefined;

  const related = new Set([...added, ...renamed.filter(([before]) => inFolder(before)).map(([, after]) => after)]);
  const manifests = await manifestsIn(tree, candidate);
  const isMostlyRelated = (files: readonly string[]): boolean =>
    files.filter((file) => related.has(file)).length * 2 > files.length;
  return isMostlyRelated(manifests) || isMostlyRelated(await aboutCrossplane(tree, manifests)) ? candidate : undefined;
}

export async function manifestsIn(tree: FileTree, folder: string): Promise<string[]> {
  return [...(await tree.list(folder))].flatMap(([file, { kind }]) =>
    kind === 'file' && isManifestFile(file) ? file : [],
  );
}

/** The files that name one of Crossplane's API groups, unlike the workflows and Deployments that lie among them. */
export async function aboutCrossplane(tree: FileTree, files: readonly string[]): Promise<string[]> {
  const contents = await tree.read(files, MAX_BYTES);
  return files.filter((file) => contents?.get(file)?.includes('crossplane.io/') ?? true);
}

async function manifestDifferences(place: GitPlace, from: string, to: string): Promise<Differences> {
  const command = ['diff-tree', '-r', '-z', '--name-status', '--find-renames', '--diff-filter=ADR', from, to];
  const fields = (await gitRecords(place, ...command)).map(decodedName).reverse();
  const differences: Differences = { renamed: [], deleted: [], added: [] };
  for (let status = fields.pop(); status !== undefined; status = fields.pop()) {
    const file = fields.pop() ?? '';
    const newName = status.startsWith('R') ? fields.pop() : undefined;
    if (!isManifestFile(file)) continue;
    if (newName === undefined) differences[status === 'D' ? 'deleted' : 'added'].push(file);
    else differences.renamed.push([file, newName]);
  }
  return differences;
}

import { isManifestFile } from '../../engine/roles.ts';
import { groupBy } from '../../support/group-by.ts';
import { decodedName, prefixOf } from '../files/tree.ts';
import { type GitPlace, gitRecords } from './command.ts';
import { commitTree } from './commit-tree.ts';

/** What differs between two commits, seen from the first. */
interface Differences {
  readonly renamed: (readonly [from: string, to: string])[];
  readonly deleted: string[];
  readonly added: string[];
}

/**
 * The name that a folder of one commit has in another commit, which lacks it. That is the folder where most of its
 * manifests are found, unless most manifests there have nothing to do with it.
 */
export async function followFolder(
  place: GitPlace,
  folder: string,
  from: string,
  to: string,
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
  const manifests = [...(await commitTree(place, to).list(candidate)).keys()].filter(isManifestFile);
  return manifests.filter((file) => related.has(file)).length * 2 > manifests.length ? candidate : undefined;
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

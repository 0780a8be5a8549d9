import { hash } from 'node:crypto';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Entry } from '../../snapshots/export/entries.ts';
import { InputError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { Tasks } from '../tasks.ts';
import { ExportReader, type Text } from './export-reader.ts';
import { inMemory, type OpenSnapshot } from './open-snapshot.ts';

export interface ExportFile {
  readonly path: string;
  /** Absent if the user named none. */
  readonly cluster?: string | undefined;
  readonly text: Text;
}

/**
 * One snapshot for each cluster, in order of name. Files that name no cluster are parts of one, unless they have
 * different objects under the same name, which one cluster cannot. Then each is a cluster, named after its file.
 */
export async function snapshotsOfFiles(sandbox: Sandbox<Tasks>, files: readonly ExportFile[]): Promise<OpenSnapshot[]> {
  const snapshots: OpenSnapshot[] = [];
  for (const [cluster, own] of groupBy(files, (file) => file.cluster ?? '')) {
    const kinship = new Kinship();
    const reader = new ExportReader(sandbox, own.length > 1 ? (entry) => kinship.add(entry) : undefined);
    const paths = own.map(({ path }) => path);
    const names = distinctNames(paths, (path) => path.split(/[\\/]/).at(-1) ?? path);
    for (const [file, { text }] of own.entries()) await reader.read(names[file] ?? '', text);
    if (reader.counts.objects === 0)
      throw new InputError('invalid-export', `There is no object in ${listed(paths)}. Did the export fail?`);
    if (kinship.rivals.size === 0) snapshots.push(await inMemory(cluster, reader.pack()));
    else if (cluster !== '' || kinship.rivals.size < own.length || kinship.hasOwnersElsewhere()) throw ambiguous(paths);
    else
      for (const [file, name] of clusterNames(paths).entries()) snapshots.push(await inMemory(name, reader.pack(file)));
  }
  if (new Set(snapshots.map(({ cluster }) => cluster)).size < snapshots.length)
    throw ambiguous(files.map(({ path }) => path));
  return snapshots.sort((left, right) => (left.cluster < right.cluster ? -1 : 1));
}

/** Numbered where they would be the same. */
export function distinctNames(paths: readonly string[], nameOf: (path: string) => string): string[] {
  const taken = new Set<string>();
  return paths.map((path, index) => {
    const name = taken.has(nameOf(path)) ? `${index + 1}-${nameOf(path)}` : nameOf(path);
    taken.add(name);
    return name;
  });
}

/** `prod` for `prod.yaml`, and also for `prod/fleet.yaml` beside `test/fleet.yaml`. */
function clusterNames(paths: readonly string[]): string[] {
  const segmentsOf = (path: string): string[] => path.replace(/(\.(ya?ml|json|txt|gz))+$/i, '').split(/[\\/]/);
  const stem = (path: string): string => segmentsOf(path).at(-1) ?? path;
  const folder = (path: string): string => segmentsOf(path).at(-2) ?? stem(path);
  return distinctNames(paths, new Set(paths.map(stem)).size === paths.length ? stem : folder);
}

function ambiguous(paths: readonly string[]): InputError {
  return new InputError(
    'invalid-export',
    `${listed(paths)} have different objects under the same name, so they are not of one cluster. Give each its cluster's name, as in --snapshot prod=FILE.`,
  );
}

/** What tells whether files are of one cluster. */
class Kinship {
  /** The numbers of the files that have an object which another file has differently. */
  readonly rivals = new Set<number>();
  readonly #versions = new Map<string, { file: number; version: string }>();
  readonly #objects = new Set<string>();
  readonly #owners = new Map<string, string>();

  add({ file, identity, uid, json, ownership, owner }: Entry): void {
    if (owner) this.#owners.set(`${file} ${owner.uid}`, owner.uid);
    if (ownership !== undefined) return;
    this.#objects.add(uid).add(`${file} ${uid}`);
    const version = uid || hash('sha256', json);
    const other = this.#versions.get(identity);
    if (other && other.file !== file && other.version !== version) this.rivals.add(file).add(other.file);
    this.#versions.set(identity, { file, version });
  }

  /** Whether a file has resources whose XR is only in another. */
  hasOwnersElsewhere(): boolean {
    return [...this.#owners].some(([inFile, uid]) => this.#objects.has(uid) && !this.#objects.has(inFile));
  }
}

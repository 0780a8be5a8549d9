import path from 'node:path/posix';
import type { Gap } from '../../repository/reading-notes.ts';
import { remembered } from '../../support/remembered.ts';
import { foldersAbove, MAX_ENTRIES, prefixOf, type TreeEntry, tooManyEntries } from './tree.ts';

/** As on Linux. */
const MAX_HOPS = 40;

export interface Listed {
  readonly entries: ReadonlyMap<string, TreeEntry>;
  /** The target of each link. */
  readonly links: ReadonlyMap<string, string>;
  /** The folder that has been listed. A link that leaves it counts as leading outside. */
  readonly root: string;
}

/** What a folder holds once its links are followed. The keys are paths from that folder. */
export interface Walk {
  /** With the entry that each path leads to. */
  readonly files: Map<string, string>;
  /** With the submodule that each path is, or leads into. */
  readonly submodules: Map<string, string>;
  readonly deadLinks: Gap[];
}

/**
 * Links are followed through the listing and never on disk. So they reach nothing that is outside the repository or
 * ignored by git, and they mean the same in a commit as in a working tree.
 */
export function followLinks(listed: Listed, folder: string): Walk {
  const { entries, links, root } = listed;
  const walk: Walk = { files: new Map(), submodules: new Map(), deadLinks: [] };
  if (links.size === 0 && root === folder) {
    const { length } = prefixOf(folder);
    for (const [entry, { kind }] of entries)
      (kind === 'submodule' ? walk.submodules : walk.files).set(entry.slice(length), entry);
    return walk;
  }

  const children = childrenByFolder(entries.keys());
  const entered = new Set<string>();
  let visits = 0;
  const visit = (shown: string, entry: string): void => {
    if (++visits > MAX_ENTRIES) throw tooManyEntries();
    const isPlain = shown !== '' && !links.has(entry);
    const { real, isOutside } = isPlain ? { real: entry, isOutside: false } : destinationOf(entry, listed);
    if (real !== undefined && children.has(real)) {
      if (entered.has(real)) return;
      entered.add(real);
      for (const child of children.get(real) ?? []) visit(path.join(shown, path.basename(child)), child);
      entered.delete(real);
    } else if (real !== undefined && entries.get(real)?.kind === 'file') walk.files.set(shown, real);
    else {
      const submodule = real && [...foldersAbove(real), real].find((at) => entries.get(at)?.kind === 'submodule');
      const target = links.get(entry);
      if (submodule) walk.submodules.set(shown, submodule);
      else if (target !== undefined)
        walk.deadLinks.push({
          path: shown,
          cause: isOutside ? 'outside-link' : 'dangling-link',
          version: targetsFrom(entry, links),
        });
    }
  };
  visit('', folder);
  return walk;
}

/** The targets along a chain of links, so that changing any of them shows. */
function targetsFrom(link: string, links: Listed['links']): string {
  const targets: string[] = [];
  for (let at = link, target = links.get(at); target && targets.length < MAX_HOPS; target = links.get(at)) {
    targets.push(target);
    at = path.join(path.dirname(at), target);
  }
  return targets.join(' -> ');
}

function childrenByFolder(entries: Iterable<string>): Map<string, Set<string>> {
  const children = new Map<string, Set<string>>();
  for (const entry of entries) {
    let parent = '';
    for (const child of [...foldersAbove(entry), entry]) {
      remembered(children, parent, () => new Set<string>()).add(child);
      parent = child;
    }
  }
  return children;
}

/** There is no real path if the way leaves the root or goes round in a circle. */
function destinationOf(start: string, { links, root }: Listed): { real?: string; isOutside: boolean } {
  const floor = root === '' ? 0 : root.split('/').length;
  const reached: string[] = [];
  const ahead = start.split('/').reverse();
  let hops = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === '..' && reached.length <= floor) return { isOutside: true };
    if (name === '..') reached.pop();
    if (name === '..' || name === '.' || name === '') continue;
    const target = links.get([...reached, name].join('/'));
    if (target === undefined) reached.push(name);
    else if (target.startsWith('/')) return { isOutside: true };
    else if (++hops > MAX_HOPS) return { isOutside: false };
    else ahead.push(...target.split('/').reverse());
  }
  return { real: reached.join('/'), isOutside: false };
}

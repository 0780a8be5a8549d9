import path from 'node:path/posix';
import { remembered } from '../../support/remembered.ts';
import { foldersAbove, MAX_ENTRIES, tooManyEntries } from './tree.ts';

/** As on Linux. */
const MAX_HOPS = 40;

/**
 * Every path that leads to a file, with that file. Links are followed through the listing and never on disk, so they
 * reach nothing outside the root or ignored by git, and mean the same in a commit as in a folder.
 */
export function followLinks(entries: Iterable<string>, links: ReadonlyMap<string, string>): Map<string, string> {
  if (links.size === 0) return new Map([...entries].map((file) => [file, file]));
  const listed = new Set(entries);
  const folders = childrenByFolder(listed);
  const files = new Map<string, string>();
  const entered = new Set<string>();
  let visits = 0;

  const visit = (shown: string, entry: string): void => {
    if (++visits > MAX_ENTRIES) throw tooManyEntries();
    const real = links.has(entry) ? destinationOf(entry, links) : entry;
    if (real === undefined || entered.has(real)) return;
    if (listed.has(real)) files.set(shown, real);
    entered.add(real);
    for (const child of folders.get(real) ?? []) visit(path.join(shown, path.basename(child)), child);
    entered.delete(real);
  };
  visit('', '');
  return files;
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

/** Nothing if the way leaves the root or goes round in a circle. */
function destinationOf(link: string, links: ReadonlyMap<string, string>): string | undefined {
  const reached: string[] = [];
  const ahead = link.split('/').reverse();
  let hops = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === '..' && reached.pop() === undefined) return undefined;
    if (name === '..' || name === '.' || name === '') continue;
    const target = links.get([...reached, name].join('/'));
    if (target === undefined) reached.push(name);
    else if (target.startsWith('/') || ++hops > MAX_HOPS) return undefined;
    else ahead.push(...target.split('/').reverse());
  }
  return reached.join('/');
}

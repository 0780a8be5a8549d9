import { identityOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { groupBy } from '../support/group-by.ts';

/** The files by which "nearest" is measured: the XR's, and then its Composition's, which breaks ties. */
export type Anchors = readonly string[];

export function folderOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), 0));
}

export function isBeside(left: { readonly file: string }, right: { readonly file: string }): boolean {
  return folderOf(left.file) === folderOf(right.file);
}

/** Small when two files share a deep folder, and then when few folders lie between them. */
function distance(anchor: string, file: string): number {
  if (anchor === file) return -1;
  let common = 0;
  while (common < anchor.length && anchor[common] === file[common]) common++;
  // The paths part within one name, so each slash from there on ends a folder that they do not share.
  return slashesFrom(anchor, common) * 1000 + slashesFrom(file, common);
}

function slashesFrom(path: string, start: number): number {
  let count = 0;
  for (let at = path.indexOf('/', start); at >= 0; at = path.indexOf('/', at + 1)) count++;
  return count;
}

/** The candidates that no other is nearer than, in their given order. */
export function allNearest<Item extends { readonly file: string }>(
  candidates: readonly Item[],
  anchors: Anchors,
): readonly Item[] {
  let closest = candidates;
  for (const anchor of anchors) {
    if (closest.length <= 1) break;
    const distances = closest.map(({ file }) => distance(anchor, file));
    const least = distances.reduce((left, right) => Math.min(left, right));
    closest = closest.filter((_, index) => distances[index] === least);
  }
  return closest;
}

export function nearest<Item extends { readonly file: string }>(
  candidates: readonly Item[] = [],
  anchors: Anchors,
): Item | undefined {
  return allNearest(candidates, anchors)[0];
}

/**
 * Among copies of one object. Of those equally near the XR, one with more of its folder names counts, as `apis/aws` does
 * for `examples/aws`. Where the Composition breaks no tie either, the later counts, as it does when both are applied.
 */
export function nearestCopy<Item extends { readonly file: string }>(
  copies: readonly Item[] = [],
  anchors: Anchors,
): Item | undefined {
  const [first] = anchors;
  const closest = first === undefined || copies.length <= 1 ? copies : mostAlike(allNearest(copies, [first]), first);
  return allNearest(closest, anchors.slice(1)).at(-1);
}

function mostAlike<Item extends { readonly file: string }>(copies: readonly Item[], anchor: string): Item[] {
  const namesIn = (file: string): Set<string> => new Set(file.split('/').slice(0, -1));
  const names = [...namesIn(anchor)];
  const shared = copies.map(({ file }) => namesIn(file)).map((own) => names.filter((name) => own.has(name)).length);
  const most = shared.reduce((left, right) => Math.max(left, right));
  return copies.filter((_, index) => shared[index] === most);
}

/** Repositories repeat names, but a cluster holds one object for each. */
export function oneForEachIdentity(candidates: readonly Manifest[], anchors: Anchors): Manifest[] {
  const copies = groupBy(candidates, ({ object }) => identityOf(object));
  return [...copies.values()].flatMap((group) => nearestCopy(group, anchors) ?? []);
}

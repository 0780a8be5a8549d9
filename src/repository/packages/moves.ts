import { parsePackage } from '../../engine/packages.ts';
import { isInstallation } from './dependencies.ts';
import { isDependedOnConfiguration, type Resolution, type ResolvedPackage, supplies } from './installation.ts';

/** A Configuration that the base and the head resolve differently. One that is added or removed lacks a side. */
export interface PackageMove {
  readonly was: ResolvedPackage | undefined;
  readonly now: ResolvedPackage | undefined;
}

/** What a check knows of some XRs, or of objects that may be XRs. */
export interface KindInUse {
  readonly groupKind: string;
  /** Whether the Compositions in packages were run for it. */
  readonly isRendered: boolean;
  /** Whether it could be an XR, where no definition is at hand to tell. */
  readonly mayBeXr: boolean;
}

/** The moves that may change what the XRs of a kind compose, and whose effect no run shows. */
export function unseenMoves(base: Resolution, head: Resolution, kind: KindInUse): PackageMove[] {
  const moves = movesBetween(base, head);
  const supplierIn = (side: Resolution): ResolvedPackage | undefined =>
    [...side.values()].find((found) => supplies(found, kind.groupKind));
  const [was, now] = [supplierIn(base), supplierIn(head)];
  if (was && now) {
    if (kind.isRendered) return moves.filter((move) => isMissing(move.was) !== isMissing(move.now) && isBehind(move));
    return was.name === now.name ? moves.filter((move) => move.was && move.now && isBehind(move)) : [{ was, now }];
  }
  if (was && head.get(was.name)?.contents) return kind.isRendered ? [] : [{ was, now: head.get(was.name) }];
  if (was) {
    const suspects = moves.filter((move) => isMissing(move.now));
    const likeliest = suspects.filter((move) => move.now?.name === was.name);
    if (suspects.length > 0) return likeliest.length > 0 ? likeliest : suspects;
    return isUninstalled(was) && !head.has(was.name) ? [{ was, now: undefined }] : [];
  }
  // Any package that the base had and that cannot be read may have defined the kind.
  const isReplaced = moves.some((move) => move.was === undefined);
  const suspects = moves.filter(
    (move) => move.was && isMissing(move.was) && (move.now ?? (isReplaced || isUninstalled(move.was))),
  );
  const likeliest = suspects.filter((move) => move.was?.name === now?.name);
  if (likeliest.length > 0) return likeliest;
  return now || kind.mayBeXr ? suspects : [];

  function isBehind(move: PackageMove): boolean {
    const name = (move.now ?? move.was)?.name ?? '';
    return brought(base, was).has(name) || brought(head, now).has(name);
  }
}

function movesBetween(base: Resolution, head: Resolution): PackageMove[] {
  return [...new Set([...base.keys(), ...head.keys()])]
    .map((name) => ({ was: base.get(name), now: head.get(name) }))
    .filter(({ was, now }) => was?.reference !== now?.reference)
    .filter(({ was, now }) => [was, now].every((side) => side === undefined || isDependedOnConfiguration(side)));
}

const isMissing = (found: ResolvedPackage | undefined): boolean => found !== undefined && found.contents === undefined;

/** Crossplane leaves a package installed when it is no longer depended on, but not when its manifest is deleted. */
function isUninstalled({ name, declaration }: ResolvedPackage): boolean {
  return isInstallation(declaration.manifest) && parsePackage(declaration.reference).name === name;
}

/** The names of a package and of all that it depends on. */
function brought(side: Resolution, root: ResolvedPackage | undefined): Set<string> {
  const names = new Set(root ? [root.name] : []);
  for (const name of names)
    for (const { reference } of side.get(name)?.contents?.dependencies ?? []) names.add(parsePackage(reference).name);
  return names;
}

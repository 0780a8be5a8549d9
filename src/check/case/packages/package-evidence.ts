import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { parsePackage } from '../../../engine/packages.ts';
import { locate } from '../../../manifests/manifest.ts';
import type { Anchors } from '../../../repository/nearest.ts';
import type { OpenedPackage } from '../../../repository/packages/installation.ts';
import { type KindInUse, type PackageMove, unseenMoves } from '../../../repository/packages/moves.ts';
import { isOpen } from '../../../repository/packages/versions.ts';
import type { Evidence, UnseenMove } from '../../evidence.ts';
import type { Plan } from '../../plan.ts';
import type { ForeignKind, PackagedXrs } from './packaged-xrs.ts';

const ADD_LOCK =
  'Name an exact version, or add the output of "kubectl get lock lock -o yaml" to the repository or the snapshot.';

/** What a case has to say of the Configurations whose kinds it composes. */
export function packageEvidence(plan: Plan, { kinds }: PackagedXrs): Pick<Evidence, 'packageNotes' | 'unseenMoves'> {
  const all = [...kinds.values()];
  return {
    packageNotes: all.flatMap((kind) => notesOn(plan, kind)),
    unseenMoves: all.flatMap((kind) => unseenMovesOf(plan, kind, kind.anchors)),
  };
}

export function unseenMovesOf({ head, base }: Plan, kind: KindInUse, anchors: Anchors): UnseenMove[] {
  if (base === undefined || head.packages.installationFor(kind.groupKind, anchors) === undefined) return [];
  const moves = unseenMoves(base.packages.resolution(anchors), head.packages.resolution(anchors), kind);
  return moves.map((move) => ({
    groupKind: kind.groupKind,
    was: move.was?.reference,
    now: move.now?.reference,
    isMissing: lacksContents(move),
  }));
}

const lacksContents = ({ was, now }: PackageMove): boolean => [was, now].some((side) => side && !side.contents);

function notesOn({ head, base }: Plan, { groupKind, anchors, isRendered, whyOpaque }: ForeignKind): Diagnostic[] {
  const suppliers = head.packages.installationFor(groupKind, anchors)?.suppliersOf(groupKind) ?? [];
  if (isRendered) {
    const earlier = base?.packages.installationFor(groupKind, anchors)?.suppliersOf(groupKind) ?? [];
    return [
      ...suppliers.filter(({ reference }) => isOpen(reference)).map(assumedVersion),
      ...earlier.filter(({ isOldest }) => isOldest).map(assumedOldest),
    ];
  }
  return whyOpaque === undefined ? [] : suppliers.slice(0, 1).map((found) => notRendered(found, groupKind, whyOpaque));
}

function assumedVersion({ name, reference, contents, declaration }: OpenedPackage): Diagnostic {
  const [range = 'latest'] = parsePackage(reference).versions;
  return {
    code: 'assumed-version',
    severity: 'warning',
    message: `The XRs of ${name} were rendered with ${contents.version ?? 'the newest version'}, which "${range}" gives today. A cluster may have an older one.`,
    fix: ADD_LOCK,
    ...locate(declaration.manifest, declaration.path),
  };
}

function assumedOldest({ name, reference, declaration }: OpenedPackage): Diagnostic {
  return {
    code: 'assumed-version',
    severity: 'warning',
    message: `On the base, the XRs of ${name} were rendered with ${parsePackage(reference).versions[0]}, the oldest that its range allows. A cluster may have a newer one.`,
    fix: ADD_LOCK,
    file: declaration.file,
  };
}

function notRendered({ name, declaration }: OpenedPackage, groupKind: string, why: string): Diagnostic {
  return {
    code: 'package-not-rendered',
    severity: 'warning',
    message: `What ${groupKind} of ${name} composes is not checked. ${why.replace(/\.?$/, '.')}`,
    ...locate(declaration.manifest, declaration.path),
  };
}

import { nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { Dependency } from './dependencies.ts';
import { kindDefinedBy, type PackageContents } from './package-contents.ts';

/** A Provider or Configuration as one revision resolves it. */
export interface ResolvedPackage {
  readonly name: string;
  readonly kind: string;
  /** With the locked version in place of a range, if there is one. */
  readonly reference: string;
  /** Whether that version is instead the oldest of a range which the head has left behind. */
  readonly isOldest: boolean;
  /** What is downloaded for it. */
  readonly source: string;
  /** Where the repository names it, or else names the package that brings it. */
  readonly declaration: Dependency;
  /** Whether `sources` puts a folder in its place, whose CRDs are then among the repository's manifests. */
  readonly isMapped: boolean;
  /** Whether it is a release of the repository itself, as an example installs it. */
  readonly isOwn: boolean;
  /** Absent if it cannot be had. */
  readonly contents: PackageContents | undefined;
}

export type OpenedPackage = ResolvedPackage & { readonly contents: PackageContents };

/** By name. */
export type Resolution = ReadonlyMap<string, ResolvedPackage>;

/**
 * The packages that a cluster would have, for one side of a case.
 *
 * If only one side had a schema or a Composition, all that it gives would show as a change. So a package that either
 * side names is used on both, and one that cannot be had for either side is used on neither.
 */
export class Installation {
  /** This side's own come first. */
  readonly packages: readonly OpenedPackage[];
  /** The sources that cannot be had. */
  readonly missing: readonly string[];
  readonly isMapped: boolean;
  readonly #suppliers = new Map<string, OpenedPackage[]>();

  constructor(own: Resolution, other: Resolution) {
    const all = [...own.values(), ...other.values()];
    const mapped = new Set(all.filter(({ isMapped }) => isMapped).map(({ name }) => name));
    const lacking = all.filter(({ name, contents }) => contents === undefined && !mapped.has(name));
    const unusable = new Set([...mapped, ...lacking.map(({ name }) => name)]);
    this.packages = [...own.values(), ...[...other.values()].filter(({ name }) => !own.has(name))].filter(
      (found): found is OpenedPackage => !unusable.has(found.name),
    );
    this.missing = [...new Set(lacking.map(({ source }) => source))];
    this.isMapped = mapped.size > 0;
  }

  /** A CRD or an XRD. */
  definitionOf(groupKind: string): Manifest | undefined {
    for (const { contents } of this.packages) {
      const definition = contents.definitionOf(groupKind);
      // An XRD's schema is not that of its claim.
      if (definition && kindDefinedBy(definition.object) === groupKind) return definition;
    }
    return undefined;
  }

  /** The Configurations that define or compose a kind. */
  suppliersOf(groupKind: string): OpenedPackage[] {
    return remembered(this.#suppliers, groupKind, () => this.packages.filter((found) => supplies(found, groupKind)));
  }

  /** Of two with one name, the first is the one that a cluster has. */
  compositionsOf(groupKind: string): Manifest[] {
    const all = this.suppliersOf(groupKind).flatMap(({ contents }) => contents.compositionsOf(groupKind));
    return [...groupBy(all, ({ object }) => nameOf(object)).values()].flatMap((namesakes) => namesakes.slice(0, 1));
  }
}

export const isDependedOnConfiguration = ({ kind, isOwn, isMapped }: ResolvedPackage): boolean =>
  kind === 'Configuration' && !isOwn && !isMapped;

export function supplies(found: ResolvedPackage, groupKind: string): boolean {
  const { contents } = found;
  if (contents === undefined || !isDependedOnConfiguration(found)) return false;
  return contents.definitionOf(groupKind) !== undefined || contents.compositionsOf(groupKind).length > 0;
}

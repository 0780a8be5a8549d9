import { groupKindOf, nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { attachObserved, type Scenario } from '../repository/documents/attach-observed.ts';
import { folderOf, isBeside } from '../repository/nearest.ts';
import { isInPackage } from '../repository/packages/package-contents.ts';
import type { Revision } from '../repository/revision.ts';
import type { XrChoice } from '../repository/xr-inputs.ts';
import { InputError } from '../support/errors.ts';

/** An XR or claim of one revision, with one Composition that fits it and one set of its observed resources. */
export interface Case {
  readonly xr: Manifest;
  /** The error, when none fits or the XR is malformed. */
  readonly composition: Manifest | InputError;
  readonly scenario: Scenario | undefined;
}

export interface Discovery {
  readonly cases: readonly Case[];
  /** Observed resources that belong to no XR. */
  readonly unattached: readonly Manifest[];
}

export function findCases(revision: Revision): Discovery {
  const { xr: xrs, observed } = revision.documents.byRole;
  const { scenarios, unattached } = attachObserved(xrs, observed);
  const xrFolders = new Set(xrs.map(({ file }) => folderOf(file)));
  const cases = xrs.flatMap((xr) => {
    const own = scenarios.get(xr) ?? [];
    return compositionsOf(revision, xr, xrFolders).flatMap((composition) =>
      (own.length > 0 ? own : [undefined]).map((scenario) => ({ xr, composition, scenario })),
    );
  });
  return { cases, unattached };
}

/** For an XR that is in no file of manifests. */
export function casesOfXr(revision: Revision, xr: Manifest): Case[] {
  return compositionsOf(revision, xr, new Set()).map((composition) => ({ xr, composition, scenario: undefined }));
}

/** For an XR or claim of a Configuration's kind. It asks for downloads. */
export function packagedCaseOf(revision: Revision, xr: Manifest): Case {
  const anchors = [xr.file];
  try {
    const given = revision.givenXrOf(xr, anchors, revision.packages.xrdOf(groupKindOf(xr.object), anchors));
    const [composition] = revision.compositionsWithPackages(given, anchors);
    if (composition === undefined) throw new Error('no Composition was chosen, and none was refused');
    return { xr, composition, scenario: undefined };
  } catch (error) {
    if (error instanceof InputError) return { xr, composition: error, scenario: undefined };
    throw error;
  }
}

function compositionsOf(revision: Revision, xr: Manifest, xrFolders: ReadonlySet<string>): (Manifest | InputError)[] {
  try {
    return withoutOtherExamples(xr, revision.compositionsFor(revision.givenXrOf(xr, [xr.file]), [xr.file]), xrFolders);
  } catch (error) {
    if (error instanceof InputError) return [error];
    throw error;
  }
}

/**
 * A folder with both a Composition and an XR is an example by itself, so its XR is not run through other examples'
 * Compositions.
 */
function withoutOtherExamples(xr: Manifest, tied: Manifest[], xrFolders: ReadonlySet<string>): Manifest[] {
  return tied.some((found) => isBeside(found, xr))
    ? tied.filter((found) => isBeside(found, xr) || !xrFolders.has(folderOf(found.file)))
    : tied;
}

export function chosenComposition({ composition }: Case): Manifest | undefined {
  return composition instanceof InputError ? undefined : composition;
}

export function choiceOf(found: Case): XrChoice {
  return { xr: found.xr, composition: chosenComposition(found), observed: found.scenario?.manifests ?? [] };
}

/** The same case in a revision that differs a little, where its Composition has to be chosen again. */
export function caseIn(revision: Revision, found: Case): Case {
  if (isInPackage(chosenComposition(found)?.file ?? '')) return packagedCaseOf(revision, found.xr);
  const name = nameOf(chosenComposition(found)?.object ?? {});
  const fitting = compositionsOf(revision, found.xr, new Set());
  const namesake = fitting.find((fit) => !(fit instanceof InputError) && nameOf(fit.object) === name);
  return { ...found, composition: namesake ?? fitting[0] ?? found.composition };
}

import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Parties } from '../diff/adoption/parties.ts';
import type { OpenKind } from '../repository/models/model.ts';
import type { SecretLine } from './causes/suspects.ts';
import type { CaseReport } from './report.ts';

/**
 * What a case leaves for the findings that need all cases, such as that none reads a changed file.
 * Plain data, because cases run in different processes.
 */
export interface Evidence {
  readonly reads: readonly Reading[];
  /** The changed inputs that it ran through on both sides, with no obstacle. */
  readonly compared: readonly Reading[];
  /** Packages that could not be had, and that might define a kind with no schema. */
  readonly missingPackages: readonly string[];
  /** What was assumed of Configurations, and which of their XRs were not rendered. Not masked. */
  readonly packageNotes: readonly Diagnostic[];
  readonly unseenMoves: readonly UnseenMove[];
  /** The kinds whose KCL models were made without a CRD. */
  readonly openKinds: readonly OpenKind[];
  /** The files of the Compositions for which some input differs between the sides. */
  readonly changedCompositions: readonly string[];
  /** The Compositions with which no generated XR renders, and why the plainest does not. */
  readonly unrendered: readonly (Reading & { readonly why: string })[];
  /** The files whose edits the report may have to quote. */
  readonly editedFiles: readonly string[];
  readonly secretLines: readonly SecretLine[];
  readonly coverage: readonly CodeEvidence[];
  readonly untraced: readonly UntracedChange[];
  readonly namedObjects: readonly NamedObjects[];
  readonly handovers: readonly Handover[];
}

/** A change of Configuration whose effect on a kind no run shows. It has the references that each side has. */
export interface UnseenMove {
  readonly groupKind: string;
  readonly was?: string | undefined;
  readonly now?: string | undefined;
  /** Whether that is because one of them cannot be had. */
  readonly isMissing: boolean;
}

/** A source file that a case read or, with an `identity`, a document in a file. */
export interface Reading {
  readonly side: 'base' | 'head';
  readonly file: string;
  readonly identity?: string;
}

/** A changed line of code, or a branch on one, that a case's steps have. */
export interface CodeEvidence extends Pick<Reading, 'side' | 'file'> {
  readonly line: number;
  readonly id: string;
  /** If the case did not reach it. `branch` says what an XR does that takes it, such as `looks up "large"`. */
  readonly unreached?: { readonly digest: string; readonly branch?: string };
}

/** A change to a real function of which no trace can be had, and whether a case's step answered otherwise for it. Masked. */
export interface UntracedChange {
  readonly what: string;
  /** Where it is edited, unless it is an image. */
  readonly file?: string | undefined;
  readonly digest: string;
  readonly hasEffect: boolean;
}

/** The objects and real resources whose names one XR's Composition chooses, so that another XR could be given the same. */
export interface NamedObjects extends Pick<CaseReport, 'id' | 'cluster' | 'file' | 'line'> {
  /** The XR's identity, which its copies share. */
  readonly xr: string;
  /** A digest of its kind and of the id that its spec gives it, if any. */
  readonly givenId?: string | undefined;
  /** Whether the base has the XR. */
  readonly exists: boolean;
  readonly objects: readonly Named[];
  readonly realResources: readonly Named[];
}

export interface Named {
  /** Stands for what is named. */
  readonly digest: string;
  readonly key: string;
  /** The base does not compose it. */
  readonly isNew: boolean;
  /** A digest of its `peacefulWishOf`. */
  readonly wish?: string | undefined;
}

/** What one case gives up or gains that another case may account for. Masked. */
export interface Handover extends Pick<CaseReport, 'id' | 'cluster' | 'file' | 'line'>, Parties {
  readonly xr: {
    readonly apiVersion: string;
    readonly kind: string;
    readonly name: string;
    readonly namespace: string;
  };
  /** Whether the XR itself goes or comes. */
  readonly standing: 'removed' | 'added' | 'stays';
}

export const NO_EVIDENCE: Evidence = {
  reads: [],
  compared: [],
  missingPackages: [],
  packageNotes: [],
  unseenMoves: [],
  openKinds: [],
  changedCompositions: [],
  unrendered: [],
  editedFiles: [],
  secretLines: [],
  coverage: [],
  untraced: [],
  namedObjects: [],
  handovers: [],
};

/** Many cases leave the same evidence, which is kept once. */
export function joinEvidence(all: readonly Evidence[]): Evidence {
  const distinct = <Item>(itemsOf: (evidence: Evidence) => readonly Item[]): Item[] => [
    ...new Map(all.flatMap(itemsOf).map((item) => [JSON.stringify(item), item])).values(),
  ];
  return {
    reads: distinct(({ reads }) => reads),
    compared: distinct(({ compared }) => compared),
    missingPackages: distinct(({ missingPackages }) => missingPackages),
    packageNotes: distinct(({ packageNotes }) => packageNotes),
    unseenMoves: distinct(({ unseenMoves }) => unseenMoves),
    openKinds: distinct(({ openKinds }) => openKinds),
    changedCompositions: distinct(({ changedCompositions }) => changedCompositions),
    unrendered: distinct(({ unrendered }) => unrendered),
    editedFiles: distinct(({ editedFiles }) => editedFiles),
    secretLines: distinct(({ secretLines }) => secretLines),
    coverage: distinct(({ coverage }) => coverage),
    untraced: distinct(({ untraced }) => untraced),
    namedObjects: all.flatMap(({ namedObjects }) => namedObjects),
    handovers: all.flatMap(({ handovers }) => handovers),
  };
}

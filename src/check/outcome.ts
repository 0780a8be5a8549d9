import type { ResourceChange } from '../diff/change.ts';
import type { Blame, HunkRange, NamedField } from './causes/suspects.ts';
import type { Evidence, Reading } from './evidence.ts';
import type { CaseReport, GroupReason } from './report.ts';

/** What running one case gives. Plain data, so that cases can run in other processes. */
export interface CaseOutcome {
  readonly report: CaseReport;
  /** Its object turned out to be no XR that can be run, so only its evidence counts. */
  readonly isNoCase?: true;
  /** One for each of the report's changes. */
  readonly signatures: readonly Signature[];
  readonly compositeSignature?: Signature;
  readonly concerns: readonly Concern[];
  readonly evidence: Evidence;
  /** What the XR and its changed resources are called, for searching the history. The XR's key is empty. */
  readonly names?: readonly (readonly [key: string, name: string])[];
  /** What it shows apart from updates, named as `effectsOf` does. A generated case need not show that again. */
  readonly effects?: readonly string[];
  /** The edits in what it read, if anything happens to it, and the fields of its XR that they read. */
  readonly hunks?: readonly HunkRange[];
  /** It has new errors, and a base to which those edits can be undone. */
  readonly isBroken?: boolean;
  readonly readsEditedData?: boolean;
  readonly namedFields?: readonly NamedField[];
  /** Expected output to write, by file. */
  readonly updates: readonly (readonly [file: string, text: string])[];
}

/** A change, masked, with its signature. */
export interface SignedChange {
  readonly change: ResourceChange;
  readonly signature: Signature;
}

export function signedChangesOf({ report, signatures }: CaseOutcome): SignedChange[] {
  return signatures.flatMap((signature, index) => {
    const change = report.changes[index];
    return change ? [{ change, signature }] : [];
  });
}

export function signaturesOf({ signatures, compositeSignature }: CaseOutcome): readonly Signature[] {
  return compositeSignature ? [...signatures, compositeSignature] : signatures;
}

/** Digests of one change, for grouping and for fingerprints. They are made after masking, and give no secret away. */
export interface Signature {
  /** Equal for identical changes. */
  readonly exact: string;
  /** Equal for changes that differ only in the XR's own name. */
  readonly loose: string;
  /** Equal for changes that differ only in their values, and in the XR's own name within the key. */
  readonly shape: string;
  /** For a resource that is lost, or a new Usage: which real thing that is about. */
  readonly target?: string | undefined;
  readonly isProtected: boolean;
  /** It takes the place of a resource whose loss needs approval, and is shown with that. */
  readonly joinsLoss?: true;
}

/** A reason to hold a change, other than its changes to resources. */
export interface Concern {
  readonly reason: Exclude<GroupReason, 'destructive' | 'unread' | 'rules'>;
  /** Follows "3 XRs". Cases with the same reason and predicate form a group. */
  readonly predicate: Predicate;
  /** Changes whenever an approval should lapse. */
  readonly digest: string;
  readonly changes?: readonly ResourceChange[];
  /** Of the diagnostic that it is about, for the policy. */
  readonly code?: string | undefined;
  /** Parts cases with the same predicate, where the changes of one would not stand for the other's. */
  readonly variety?: string;
  /** The concern lapses if other cases have compared all of these. */
  readonly unlessCompared?: readonly Reading[];
}

/** A reason to hold a change that belongs to no case. */
export interface BundleConcern {
  readonly reason: 'unread' | 'unknown-effect' | 'rules' | 'removed';
  readonly summary: string;
  /** Changes whenever an approval should lapse. */
  readonly digest: string;
  /** The edits that it is about. */
  readonly hunks?: readonly HunkRange[];
}

/** The rest of a sentence about one XR, and about several. */
export interface Predicate {
  readonly one: string;
  readonly many: string;
}

/** What the search for XRs gives for one Composition. Plain data. */
export interface SearchResult {
  readonly cases: readonly GeneratedCase[];
  readonly evidence: Evidence;
  readonly concerns: readonly BundleConcern[];
}

export interface GeneratedCase {
  /** It has no `changes` yet. Which of the `signed` ones are news is known only once all real cases have run. */
  readonly report: CaseReport;
  readonly signed: readonly (SignedChange & {
    readonly effects: readonly string[];
    /** The resource's, without what it takes from an example. */
    readonly key: string;
  })[];
  /** Such as `An XR with spec.ha: true`. */
  readonly subject: string;
  /** Whether it is valid, and renders, on the base. */
  readonly couldExist: boolean;
  /** Whether a snapshot shows which XRs of its kind are live. */
  readonly isRuledOut: boolean;
  /** Whether its harm comes only with some values of free text. */
  readonly isOnMadeUpText: boolean;
  /** Tells one failure of an XR from another, wherever its line is. */
  readonly failureDigest: string;
  /** Every edit that it reads. */
  readonly blame: Blame;
  /** The hunks behind each of its harmful effects, where runs have told. */
  readonly traced: readonly (readonly [effect: string, hunkIds: readonly string[]])[];
}

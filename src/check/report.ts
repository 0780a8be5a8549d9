import type { Gate } from '../config/schema.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { FieldChange, ResourceChange } from '../diff/change.ts';
import type { Json, JsonObject } from '../manifests/json.ts';

export type Verdict = 'passed' | 'needs-approval' | 'failed';
export type CaseStatus = 'unchanged' | 'changed' | 'added' | 'removed' | 'failed' | 'unchecked';

export type { Gate };

/** The result of a check. Plain data, with secrets masked. */
export interface CheckReport {
  readonly verdict: Verdict;
  /** One sentence on what happens. */
  readonly summary: string;
  readonly hasBase: boolean;
  readonly cases: readonly CaseReport[];
  /** Destructive first. */
  readonly groups: readonly Group[];
  /** What is wrong with the files themselves, rather than with one case. */
  readonly diagnostics: readonly CheckDiagnostic[];
  /** How the clusters differ from the base. It has no bearing on the verdict. Absent if there is none. */
  readonly drift?: readonly DriftGroup[];
  /** The oldest of the snapshots that were checked too. Only the service knows their age. */
  readonly snapshot?: SnapshotAge;
  /** All of them, if any has a cluster's name. */
  readonly clusters?: readonly (SnapshotAge & { readonly name: string })[];
}

export interface SnapshotAge {
  readonly takenAt: string;
  /** When the check began. */
  readonly ageSeconds: number;
}

export interface CaseReport {
  readonly id: string;
  readonly status: CaseStatus;
  /** The cluster that the XR is in, if its snapshot has a name. */
  readonly cluster?: string;
  /** Where the XR is written. */
  readonly file: string;
  readonly line: number;
  readonly composition?: string;
  readonly changes: readonly ResourceChange[];
  /** Changes to the XR itself. */
  readonly composite: readonly FieldChange[];
  readonly diagnostics: readonly CheckDiagnostic[];
  /** Its live resources that are not as the base has them. */
  readonly drift?: readonly Drift[];
  /** It failed, or was unchecked, on the base too. */
  readonly preexisting?: true;
  /** Its XR is in no file: the search made it up. It never fails a check, and `file` is that of its Composition. */
  readonly generated?: true;
  /** A generated case's XR, to paste into a file. */
  readonly xr?: JsonObject;
  /** What was made up to run it, such as `"db" reports status.atProvider.state: "available"`. */
  readonly assume?: readonly string[];
  /** The files chosen for it. */
  readonly inputs: readonly string[];
  /** The kinds that had no CRD, and so were neither defaulted nor validated. */
  readonly withoutSchema: readonly string[];
}

export interface Drift extends Pick<ResourceChange, 'resource' | 'apiVersion' | 'kind'> {
  /** Its `metadata.name`. */
  readonly name: string;
  readonly state: 'not-composed' | 'differs';
  /** `before` is live, and `after` is what the base renders. */
  readonly fields: readonly FieldChange[];
}

/** Cases whose resource under one key has drifted in the same fields. The resource is that of the first. */
export interface DriftGroup extends Drift {
  readonly summary: string;
  readonly cases: readonly string[];
}

export interface CheckDiagnostic extends Diagnostic, Caused {
  /** The base has it too, so it does not count against the change. */
  readonly preexisting?: true;
  /** For a warning: the change edits its line or, if the warning is new, at least its file. */
  readonly touched?: 'line' | 'file';
}

export type GroupReason =
  | 'change'
  | 'destructive'
  | 'protected'
  | 'removed'
  | 'migration'
  | 'unknown-effect'
  | 'existing-xr'
  | 'generated'
  | 'unread'
  | 'rules'
  | 'warning';

/** Cases that undergo the same change, or that need approval for the same reason. */
export interface Group extends Caused {
  /** Covers the change and the cases, and stays the same while they do. */
  readonly fingerprint: string;
  readonly reason: GroupReason;
  /** A sentence, such as `3 XRs lose Database "db".` */
  readonly summary: string;
  readonly destructive: boolean;
  readonly gate: Gate;
  readonly approved: boolean;
  readonly cases: readonly string[];
  /** Each kind of change once. */
  readonly changes: readonly GroupChange[];
  readonly composite: readonly GroupField[];
}

/** For a group, and for an error that the change brings to an XR which the base has too. */
export interface Caused {
  /** The changed lines that bring it about. A check that an earlier release stored has none. */
  readonly causes?: readonly Cause[];
  readonly moreCauses?: number;
  /** The causes are only the edits in what its XRs read, since no run told which of them matter. */
  readonly areCausesUnsure?: true;
}

/** What sets a sample apart, where it does not hold for all XRs of its group. */
interface Share {
  /** How many XRs have it. */
  readonly xrs?: number;
  /** One that has it just as it is shown. */
  readonly case?: string;
}

export interface GroupChange extends ResourceChange, Share {
  readonly fields: readonly GroupField[];
  /** How many more keys it happens to in the same way. */
  readonly otherKeys?: number;
  /** For a resource that several XRs gain or lose: the one whose content is in `fields`. */
  readonly shownAs?: string;
  /** For one that existing XRs gain: the first few fields that differ between them, in more than their names. */
  readonly differences?: readonly GroupField[];
}

/** With the values that most XRs have. */
export interface GroupField extends FieldChange, Share {
  readonly variants?: readonly (FieldChange & Share)[];
  readonly moreVariants?: number;
}

/** Changed lines with no unchanged one between them. */
export interface Cause {
  readonly file: string;
  /** The first of them in the head or, if they are only removed, the line that now stands there. */
  readonly line: number;
  readonly isFileRemoved?: true;
  /** The first few, each after a `-` or `+`. The line above them comes first, after a space. */
  readonly diff: readonly string[];
  /** The fields that they read, with the values that its XRs have most often. */
  readonly reads?: readonly { readonly path: string; readonly values: readonly Json[]; readonly moreValues?: number }[];
}

import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { FieldChange, ResourceChange } from '../diff/change.ts';
import type { JsonObject } from '../manifests/json.ts';

export type Verdict = 'passed' | 'needs-approval' | 'failed';
export type CaseStatus = 'unchanged' | 'changed' | 'added' | 'removed' | 'failed' | 'unchecked';

/** What a finding does to the verdict. */
export type Gate = 'pass' | 'needs-approval' | 'fail';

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
  /** The export of a cluster that was checked too, and how old it then was. Only the service has one. */
  readonly snapshot?: { readonly takenAt: string; readonly ageSeconds: number };
}

export interface CaseReport {
  readonly id: string;
  readonly status: CaseStatus;
  /** Where the XR is written. */
  readonly file: string;
  readonly line: number;
  readonly composition?: string;
  readonly changes: readonly ResourceChange[];
  /** Changes to the XR itself. */
  readonly composite: readonly FieldChange[];
  readonly diagnostics: readonly CheckDiagnostic[];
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

export interface CheckDiagnostic extends Diagnostic {
  /** The base has it too, so it does not count against the change. */
  readonly preexisting?: true;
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
export interface Group {
  /** Covers the change and the cases, and stays the same while they do. */
  readonly fingerprint: string;
  readonly reason: GroupReason;
  /** A sentence, such as `3 XRs lose Database "db".` */
  readonly summary: string;
  readonly destructive: boolean;
  readonly gate: Gate;
  readonly approved: boolean;
  readonly cases: readonly string[];
  /** As the first case has them. */
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
}

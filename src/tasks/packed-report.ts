import type { CaseReport, CheckReport, Verdict } from '../check/report.ts';
import { contentPages } from './content-pages.ts';

export interface CaseHeading
  extends Pick<CaseReport, 'id' | 'status' | 'file' | 'line' | 'composition' | 'preexisting'> {
  readonly destructive: boolean;
  readonly counts: { readonly changes: number; readonly errors: number; readonly warnings: number };
}

/** A report as it is stored. The large parts are JSON text, so that the parent process never walks them. */
export interface PackedReport {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly total: number;
  /** The fingerprints of the groups that need approval. */
  readonly gates: readonly string[];
  /** The report without its cases. */
  readonly overview: string;
  /** A list of `CaseHeading`. */
  readonly headings: string;
  /** Lists of `CaseReport`. */
  readonly pages: readonly { readonly firstCase: string; readonly text: string }[];
}

export function packReport({ cases, ...overview }: CheckReport): PackedReport {
  return {
    verdict: overview.verdict,
    summary: overview.summary,
    total: cases.length,
    gates: overview.groups.filter(({ gate }) => gate === 'needs-approval').map(({ fingerprint }) => fingerprint),
    overview: JSON.stringify(overview),
    headings: JSON.stringify(cases.map(headingOf)),
    pages: contentPages(cases, ({ id }) => id).map((page) => ({
      firstCase: page[0]?.id ?? '',
      text: JSON.stringify(page),
    })),
  };
}

function headingOf({
  id,
  status,
  file,
  line,
  composition,
  preexisting,
  changes,
  diagnostics,
}: CaseReport): CaseHeading {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const counts = { changes: changes.length, errors, warnings: diagnostics.length - errors };
  const destructive = changes.some((change) => change.destructive);
  return { id, status, file, line, composition, preexisting, destructive, counts };
}

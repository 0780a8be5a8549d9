import type { CaseReport, CheckReport, Verdict } from '../../check/report.ts';
import { countBySeverity } from '../../diagnostics/severities.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { contentPages } from '../content-pages.ts';

export interface CaseHeading
  extends Pick<
    CaseReport,
    'id' | 'status' | 'cluster' | 'file' | 'line' | 'composition' | 'preexisting' | 'generated'
  > {
  readonly destructive: boolean;
  /** The ids of the cases that its resources move to. */
  readonly successors?: readonly string[];
  readonly counts: { readonly changes: number; readonly errors: number; readonly warnings: number };
}

/** A report as it is stored. The large parts are JSON text, so that the parent process never walks them. */
export interface PackedReport {
  readonly verdict: Verdict;
  readonly summary: string;
  /** Of real XRs. */
  readonly total: number;
  /** The fingerprints of the groups that need approval. */
  readonly gates: readonly string[];
  /** The report without its cases. */
  readonly overview: string;
  /** A list of `CaseHeading`. */
  readonly headings: string;
  /** Lists of `CaseReport`, in order of id, by which a case is found. */
  readonly pages: readonly { readonly firstCase: string; readonly text: string }[];
}

export function packReport({ cases, ...overview }: CheckReport): PackedReport {
  const byId = cases.toSorted((left, right) => compareBytewise(left.id, right.id));
  return {
    verdict: overview.verdict,
    summary: overview.summary,
    total: cases.filter(({ generated }) => !generated).length,
    gates: overview.groups.filter(({ gate }) => gate === 'needs-approval').map(({ fingerprint }) => fingerprint),
    overview: JSON.stringify(overview),
    headings: JSON.stringify(cases.map(headingOf)),
    pages: contentPages(byId, ({ id }) => id).map((page) => ({
      firstCase: page[0]?.id ?? '',
      text: JSON.stringify(page),
    })),
  };
}

function headingOf({
  id,
  status,
  cluster,
  file,
  line,
  composition,
  preexisting,
  generated,
  changes,
  diagnostics,
}: CaseReport): CaseHeading {
  const counts = { changes: changes.length, ...countBySeverity(diagnostics) };
  const destructive = changes.some((change) => change.destructive);
  const takers = new Set(changes.flatMap(({ successor }) => successor?.case ?? []));
  const successors = takers.size > 0 ? [...takers] : undefined;
  return { id, status, cluster, file, line, composition, preexisting, generated, destructive, successors, counts };
}

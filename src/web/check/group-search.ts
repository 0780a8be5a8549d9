import type { Case, Cause, Group, ResourceChange } from '../api/types.ts';
import { type Changes, changesMatching, hasChanges } from '../diff/search.ts';
import { includesText } from '../ui/words.ts';

export interface FoundGroup {
  readonly group: Group;
  /** Absent if the group as a whole is found. */
  readonly within?: {
    readonly cases: readonly string[];
    /** What the first of them has of the group, as far as it matches. */
    readonly changes: Changes;
  };
}

/** A group holds only samples of its changes, so it is its XRs that are searched. */
export function groupMatching(group: Group, cases: ReadonlyMap<string, Case>, search: string): FoundGroup | undefined {
  if (search === '') return { group };
  const found = group.cases.flatMap((id) => {
    const own = shareOf(group, cases.get(id));
    const isNamed = includesText(id, search);
    const changes = isNamed ? own : changesMatching(own, search);
    return isNamed || hasChanges(changes) ? { id, changes } : [];
  });
  const [first] = found;
  if (first && hasChanges(first.changes))
    return { group, within: { cases: found.map(({ id }) => id), changes: first.changes } };

  const { summary, fingerprint, causes = [] } = group;
  const texts = [summary, fingerprint, ...causes.flatMap(textsOf)];
  // What a group says would happen, as to a paused XR, is in none of its cases.
  const isFound =
    first || texts.some((text) => includesText(text, search)) || hasChanges(changesMatching(group, search));
  return isFound ? { group } : undefined;
}

const textsOf = ({ file, line, diff, reads = [] }: Cause): string[] => [
  `${file}:${line}`,
  ...diff,
  ...reads.flatMap(({ path, values }) => [path, ...values.map((value) => JSON.stringify(value))]),
];

/** Those changes of an XR that are in this group, and not in another. */
function shareOf({ reason, changes, composite }: Group, report: Case | undefined): Changes {
  if (!report) return { changes: [], composite: [] };
  if (reason === 'removed' || reason === 'migration') return report;
  const belongs = ({ resource, kind, action, destructive }: ResourceChange): boolean =>
    changes.some(
      (sample) =>
        sample.action === action &&
        sample.destructive === destructive &&
        (sample.otherKeys ? sample.kind === kind : sample.resource === resource),
    );
  return { changes: report.changes.filter(belongs), composite: composite.length > 0 ? report.composite : [] };
}

import type { Finding } from './check-findings.ts';

/** Warnings that something real is deleted, replaced or shared. */
const HARMFUL = new Set([
  'deleted-when-unready',
  'deletion-armed',
  'resource-shifted',
  'key-reused',
  'shared-object',
  'shared-external-name',
  'may-force-replacement',
  'may-move-resource',
  'immutable-field',
  'unstable-value',
]);

/** Warnings of what the check had to do without. */
const OF_THE_CHECK = new Set(['missing-schemas', 'missing-input', 'content-unavailable', 'test-not-run']);

const harmOf = ({ diagnostic: { code } }: Finding): number =>
  Number(HARMFUL.has(code)) - Number(OF_THE_CHECK.has(code));

export const isOnChangedLine = ({ occurrences }: Finding): boolean =>
  occurrences.some(({ touched }) => touched === 'line');

const nearnessOf = (finding: Finding): number =>
  isOnChangedLine(finding) ? 2 : Number(finding.occurrences.some(({ touched }) => touched));

/** What the change touched comes first. Then the codes take turns, so that forty of one do not bury the only one of another. */
export function ranked(findings: readonly Finding[]): Finding[] {
  const seen = new Map<string, number>();
  return findings
    .map((finding) => {
      const nearness = nearnessOf(finding);
      const key = `${nearness} ${finding.diagnostic.code}`;
      const turn = seen.get(key) ?? 0;
      seen.set(key, turn + 1);
      return { finding, nearness, turn };
    })
    .sort(
      (left, right) =>
        right.nearness - left.nearness || left.turn - right.turn || harmOf(right.finding) - harmOf(left.finding),
    )
    .map(({ finding }) => finding);
}

/** Those that a short report still names: each one on a changed line, and the first of each code. */
export function neverCut(findings: readonly Finding[]): Set<Finding> {
  const firsts = new Map(findings.toReversed().map((finding) => [finding.diagnostic.code, finding]));
  return new Set([...findings.filter(isOnChangedLine), ...firsts.values()]);
}

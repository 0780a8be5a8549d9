import type { CoverageReport, CoveredBranch, CoveredLine, ReachedBy } from '../check/survey/report.ts';
import { groupBy } from '../support/group-by.ts';

/** One record for each file. A count is 2 for what examples reach, 1 for what only generated XRs reach, and else 0. */
const COUNTS: Readonly<Record<ReachedBy, number>> = { examples: 2, generated: 1, nothing: 0 };

/** `root` is the way from the top of the repository to the folder, where tools look for the files. */
export function coverageLcov({ compositions }: CoverageReport, root = ''): string {
  const branches = groupBy(
    compositions.flatMap((composition) => composition.branches),
    ({ file }) => file,
  );
  const lines = groupBy(
    compositions.flatMap((composition) => composition.lines),
    ({ file }) => file,
  );
  return [...new Set([...lines.keys(), ...branches.keys()])]
    .map((file) => {
      const [ofLines, ofBranches] = [countsOf(lines.get(file)), countsOf(branches.get(file))];
      const hits = (counts: readonly Count[]): number => counts.filter(({ count }) => count > 0).length;
      return [
        'TN:',
        `SF:${root}${file.replaceAll(/[\r\n]/g, ' ')}`,
        ...ofBranches.map(({ line, count }, index) => `BRDA:${line},0,${index},${count}`),
        `BRF:${ofBranches.length}`,
        `BRH:${hits(ofBranches)}`,
        ...ofLines.map(({ line, count }) => `DA:${line},${count}`),
        `LF:${ofLines.length}`,
        `LH:${hits(ofLines)}`,
        'end_of_record\n',
      ].join('\n');
    })
    .join('');
}

interface Count {
  readonly line: number;
  readonly count: number;
}

/** Several Compositions may share a file, and the one that gets furthest counts. */
function countsOf(points: readonly (CoveredLine & Partial<CoveredBranch>)[] = []): Count[] {
  return [...groupBy(points, ({ line, branch }) => `${line} ${branch}`).values()]
    .map((same) => ({ line: same[0]?.line ?? 0, count: Math.max(...same.map(({ reachedBy }) => COUNTS[reachedBy])) }))
    .sort((left, right) => left.line - right.line);
}

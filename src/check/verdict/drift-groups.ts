import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { CaseReport, Drift, DriftGroup } from '../report.ts';
import { clause, predicate } from '../wording.ts';

/** What is not composed comes first, since Crossplane deletes it. */
export function groupDrift(cases: readonly CaseReport[]): DriftGroup[] {
  const members = cases.flatMap(({ id, drift = [] }) => drift.map((resource) => ({ id, resource })));
  return [...groupBy(members, ({ resource }) => describe(resource) + pathsOf(resource).join()).values()]
    .flatMap((same): DriftGroup[] => {
      const first = same[0]?.resource;
      if (first === undefined) return [];
      const what = predicate(`has ${describe(first)}`, `have ${describe(first)}`);
      return [{ summary: `${clause(same.length, what, 'XR')}.`, cases: same.map(({ id }) => id), ...first }];
    })
    .sort(
      (left, right) =>
        compareBytewise(right.state, left.state) ||
        right.cases.length - left.cases.length ||
        compareBytewise(left.summary, right.summary),
    );
}

const pathsOf = ({ fields }: Drift): string[] => fields.map(({ path }) => path);

function describe(drift: Drift): string {
  const subject = `a live ${drift.kind} "${drift.resource}"`;
  return drift.state === 'differs'
    ? `${subject} that differs in ${listed(pathsOf(drift))}`
    : `${subject} that is not composed`;
}

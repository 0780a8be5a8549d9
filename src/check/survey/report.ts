import { compareBytewise, type JsonObject } from '../../manifests/json.ts';
import type { Location } from '../../support/location.ts';
import { idOf } from '../coverage/points.ts';

export type ReachedBy = 'examples' | 'generated' | 'nothing';

export interface CoveredLine extends Location {
  readonly reachedBy: ReachedBy;
}

export interface CoveredBranch extends CoveredLine {
  /** What an XR does that takes it, such as `looks up "large"`. */
  readonly branch: string;
}

/** An XR that its XRD admits, and on which the Composition fails. */
export interface FailingXr extends Partial<Location> {
  /** Such as `An XR with spec.size: "huge"`. */
  readonly subject: string;
  readonly message: string;
  readonly xr: JsonObject;
  readonly assume: readonly string[];
}

export interface CompositionCoverage extends Location {
  readonly name: string;
  /** How many of the repository's cases use it. */
  readonly examples: number;
  readonly lines: readonly CoveredLine[];
  readonly branches: readonly CoveredBranch[];
  readonly failures: readonly FailingXr[];
  /** Why some or all of its code is not counted. */
  readonly gaps: readonly string[];
}

export type Tally = Record<ReachedBy, number>;

export interface CoverageReport {
  readonly lines: Tally;
  readonly branches: Tally;
  readonly compositions: readonly CompositionCoverage[];
}

/** What running XRs through one Composition gives. Plain data. */
export interface Survey extends CompositionCoverage {
  /** What its examples reach of the Compositions that are nested in it, by `idOf`. */
  readonly nested: readonly string[];
  /** The files of a small set of XRs that reach all that was reached, by name. */
  readonly written: readonly (readonly [name: string, text: string])[];
}

export const EXAMPLE_HEADER =
  '# Written by "crosscheck coverage", which may write it again. Remove this line to keep your edits.\n';

export function tallyOf(points: readonly CoveredLine[]): Tally {
  const tally = { examples: 0, generated: 0, nothing: 0 };
  for (const { reachedBy } of points) tally[reachedBy]++;
  return tally;
}

export function joinSurveys(surveys: readonly Survey[]): CoverageReport {
  const byExamples = new Set(surveys.flatMap(({ nested }) => nested));
  const credited = <Point extends CoveredLine>(points: readonly Point[]): Point[] =>
    points.map((point) => (byExamples.has(idOf(point)) ? { ...point, reachedBy: 'examples' } : point));
  const compositions = surveys
    .map(({ nested, written, ...own }) => ({ ...own, lines: credited(own.lines), branches: credited(own.branches) }))
    .sort((left, right) => compareBytewise(left.file, right.file) || left.line - right.line);
  return {
    lines: tallyOf(compositions.flatMap(({ lines }) => lines)),
    branches: tallyOf(compositions.flatMap(({ branches }) => branches)),
    compositions,
  };
}

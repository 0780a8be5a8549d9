import {
  type CompositionCoverage,
  type CoverageReport,
  type CoveredLine,
  type FailingXr,
  type ReachedBy,
  type Tally,
  tallyOf,
} from '../check/survey/report.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { groupBy } from '../support/group-by.ts';
import { counted, describeLines, indented } from '../support/text.ts';
import { type Paint, printable } from './terminal.ts';

const BRANCHES_SHOWN = 10;

export interface CoverageTextOptions {
  readonly paint: Paint;
  readonly verbose?: boolean | undefined;
}

export function coverageText({ compositions, lines, branches }: CoverageReport, options: CoverageTextOptions): string {
  const failures = compositions.flatMap((composition) => composition.failures).length;
  const failing = failures > 0 ? `, with ${counted(failures, 'valid XR that fails', 'valid XRs that fail')}` : '';
  const total = [
    options.paint('bold', counted(compositions.length, 'Composition') + failing),
    ...describeTallies(lines, branches),
  ];
  const sections = compositions.map((composition) => sectionOf(composition, options));
  if (sections.length > 1) sections.push(total);
  return sections.map(([title, ...rows]) => `${title}\n${indented(rows.join('\n'), 2)}\n`).join('\n');
}

function sectionOf(
  { name, file, line, examples, lines, branches, failures, gaps }: CompositionCoverage,
  { paint, verbose }: CoverageTextOptions,
): string[] {
  const unrun = new Set(lines.filter(isBy('nothing')).map(placeOf));
  // That a line never runs says all about its branches.
  const untaken = branches.filter((branch) => branch.reachedBy === 'nothing' && !unrun.has(placeOf(branch)));
  const shown = verbose ? untaken : untaken.slice(0, BRANCHES_SHOWN);
  const hidden = untaken.length - shown.length;
  return [
    `${paint('bold', printable(name))}  ${paint('dim', printable(`${placeOf({ file, line })}, ${counted(examples, 'example')}`))}`,
    ...describeTallies(tallyOf(lines), tallyOf(branches)),
    ...gaps.map((gap) => paint('yellow', printable(gap))),
    ...stretchesOf(lines, 'generated').map((stretch) => `Only generated XRs reach ${stretch}`),
    ...stretchesOf(lines, 'nothing').map((stretch) => paint('yellow', `Nothing reaches ${stretch}`)),
    ...shown.map((branch) => `${printable(`No XR ${branch.branch}`)}  ${paint('dim', printable(placeOf(branch)))}`),
    ...(hidden > 0 ? [`--verbose shows ${counted(hidden, 'more such branch', 'more such branches')}`] : []),
    ...failures.flatMap((failure) => describeFailure(failure, paint)),
  ];
}

const isBy =
  (wanted: ReachedBy) =>
  ({ reachedBy }: CoveredLine): boolean =>
    reachedBy === wanted;
const placeOf = ({ file, line }: Pick<CoveredLine, 'file' | 'line'>): string => `${file}:${line}`;

function describeTallies(lines: Tally, branches: Tally): string[] {
  const describe = ({ examples, generated, nothing }: Tally, one: string, many?: string): string[] => {
    const total = examples + generated + nothing;
    if (total === 0) return [];
    return [
      `${counted(total, one, many)}: examples reach ${examples}, generated XRs ${generated} more, and nothing reaches ${nothing}`,
    ];
  };
  return [...describe(lines, 'line'), ...describe(branches, 'branch', 'branches')];
}

function stretchesOf(lines: readonly CoveredLine[], reachedBy: ReachedBy): string[] {
  return [...groupBy(lines.filter(isBy(reachedBy)), ({ file }) => file)].map(([file, ofFile]) =>
    printable(`${describeLines(ofFile.map(({ line }) => line))} of ${file}`),
  );
}

function describeFailure({ subject, message, file, line, xr, assume }: FailingXr, paint: Paint): string[] {
  const place = file === undefined ? '' : `  ${paint('dim', printable(placeOf({ file, line: line ?? 1 })))}`;
  const details = [message, ...assume.map((assumption) => `Assumes: ${assumption}`), writeYaml(xr).trimEnd()];
  return [`${paint('red', printable(`${subject} fails`))}${place}`, indented(printable(details.join('\n')), 2)];
}

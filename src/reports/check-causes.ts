import type { Cause, Caused } from '../check/report.ts';
import { counted, listed } from '../support/text.ts';
import type { ChangeLine, Mark } from './check-changes.ts';
import { type Detail, oneLine } from './check-lines.ts';

/** In a report that is not whole. Lines that only may be the cause get no more than their places. */
const CAUSES_QUOTED = 3;

const placeOf = ({ file, line, isFileRemoved }: Cause): string =>
  isFileRemoved ? `the removal of ${file}` : `${file}:${line}`;

/** The changed lines behind a group or an error, and the values of its XRs that they read, as the lines of a diff. */
export function causeLines({ causes = [], moreCauses = 0, areCausesUnsure }: Caused, detail: Detail): ChangeLine[] {
  const isWhole = detail.lines === Infinity;
  const quoted = isWhole
    ? causes
    : causes.slice(0, areCausesUnsure && causes.length > CAUSES_QUOTED ? 0 : CAUSES_QUOTED);
  const lead = areCausesUnsure ? 'May come from' : 'Because of';
  const lines = quoted.flatMap((cause): [Mark, number, string][] => [
    ['@', 0, `${lead} ${placeOf(cause)}${describeReads(cause)}`],
    ...(cause.isFileRemoved && !isWhole ? [] : cause.diff).map((text): [Mark, number, string] => [
      markOf(text),
      1,
      text.slice(1),
    ]),
  ]);
  const others = causes.slice(quoted.length).map(placeOf);
  const named = others.slice(0, CAUSES_QUOTED);
  const unnamed = others.length - named.length + moreCauses;
  const rest = [...named, ...(unnamed > 0 ? [counted(unnamed, 'other edit')] : [])];
  if (rest.length > 0) lines.push(['@', 0, `${lead} ${listed(rest, Infinity)}${quoted.length > 0 ? ' too' : ''}`]);
  return lines.map(([mark, depth, text]) => ({ mark, depth, text: oneLine(text, 2 * detail.width) }));
}

const markOf = ([mark]: string): Mark => (mark === '+' || mark === '-' ? mark : ' ');

function describeReads({ reads = [] }: Cause): string {
  const fields = reads.map(({ path, values, moreValues }) => {
    const all = [...values.map((value) => JSON.stringify(value)), ...(moreValues ? [`${moreValues} more`] : [])];
    return `${path} is ${all.join(' or ')}`;
  });
  return fields.length === 0 ? '' : `, where ${listed(fields, 4)}`;
}

import type { CheckDiagnostic } from '../check/report.ts';
import { groupBy } from '../support/group-by.ts';
import { remembered } from '../support/remembered.ts';
import { counted } from '../support/text.ts';
import { leadOf, placeOf } from './diagnostic-text.ts';

/** One mistake, however many XRs, resources and places meet it. */
export interface Finding {
  readonly diagnostic: CheckDiagnostic;
  /** One for each place. */
  readonly occurrences: readonly CheckDiagnostic[];
  /** The first lines of its other messages, where they differ in more than the name of the XR. */
  readonly variants: readonly string[];
  readonly cases: readonly string[];
}

export interface Sighting {
  readonly diagnostic: CheckDiagnostic;
  /** Of the case, if it has one. */
  readonly id?: string;
}

const NESTING = /^in the nested XR ".*?": /;
const QUOTED_OR_NUMBER = /"(?:[^"\\]|\\.)*"|\d+/g;
const VARIANTS_SHOWN = 2;

/** A text without the id and the name of the XR that it is about. */
function anonymous(text: string, id: string | undefined): string {
  if (id === undefined) return text;
  const [path = ''] = id.split(/[ @#]/, 1);
  const name = path.split('/').at(-1);
  return text
    .replace(NESTING, '')
    .replaceAll(path, '')
    .replaceAll(/[a-z\d][a-z\d.-]*/gi, (word) =>
      `-${word}-`.includes(`-${name}-`) ? word.replace(name ?? '', '') : word,
    );
}

/** Equal for what one line brings about, whatever names and values the messages quote. */
function keyAtPlace({ diagnostic, id }: Sighting): string {
  const { code, severity, message, fix, line } = diagnostic;
  if (line === undefined) return JSON.stringify([code, severity, placeOf(diagnostic), message, fix]);
  // An assertion, or code that stops with a known cause, has a place of its own.
  const isPrecise = code === 'assertion-failed' || (code === 'fatal-result' && message.includes('\n'));
  const shape = isPrecise ? '' : anonymous(leadOf(diagnostic), id).replaceAll(QUOTED_OR_NUMBER, '');
  return JSON.stringify([code, severity, placeOf(diagnostic), shape]);
}

/** Equal for what is said in the same words at several places. One rule of an XRD refuses each XR in its own file. */
function keyAnywhere({ diagnostic, id }: Sighting): string {
  const { code, severity, message, fix = '' } = diagnostic;
  const words =
    code === 'invalid-xr' ? [id?.split('/', 1), anonymous(leadOf(diagnostic), id)] : [anonymous(message, id), fix];
  return JSON.stringify([code, severity, words]);
}

/** Those that touch most XRs come first. */
export function findingsOf(sightings: readonly Sighting[]): Finding[] {
  const atPlaces = [...groupBy(sightings, keyAtPlace).values()];
  return [...groupBy(atPlaces, ([first]) => first && keyAnywhere(first)).values()]
    .flatMap((same) => findingOf(same.flat()) ?? [])
    .sort((left, right) => right.cases.length - left.cases.length);
}

function findingOf(sightings: readonly Sighting[]): Finding | undefined {
  const places = new Map<string | undefined, CheckDiagnostic>();
  const leads = new Map<string, string>();
  for (const { diagnostic, id } of sightings) {
    remembered(places, placeOf(diagnostic), () => diagnostic);
    remembered(leads, anonymous(leadOf(diagnostic), id), () => leadOf(diagnostic));
  }
  const cases = [...new Set(sightings.flatMap(({ id }) => id ?? []))];
  const [first] = sightings;
  const variants = [...new Set(leads.values())].slice(1);
  return first && { diagnostic: first.diagnostic, occurrences: [...places.values()], variants, cases };
}

export function variantLines({ variants }: Pick<Finding, 'variants'>, limit = VARIANTS_SHOWN): string[] {
  const lines = variants.slice(0, limit).map((variant) => `likewise: ${variant}`);
  return variants.length > limit
    ? [...lines, `and ${counted(variants.length - limit, 'more', 'more')} like it`]
    : lines;
}

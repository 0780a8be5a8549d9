import { xrNameIn, xrPathIn } from '../check/case-ids.ts';
import { joinedCauses } from '../check/causes/attribution.ts';
import type { CheckDiagnostic } from '../check/report.ts';
import { groupBy } from '../support/group-by.ts';
import { remembered } from '../support/remembered.ts';
import { counted, withoutQuoted } from '../support/text.ts';
import { leadOf, placeOf } from './diagnostic-text.ts';

/** One mistake, however many XRs, resources and places meet it. */
export interface Finding {
  /** The first, with the causes of all. */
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

/** A text without the ids and names of XRs. */
type Anonymiser = (text: string, id: string | undefined) => string;

const NESTING = /^in the nested XR ".*?": /;
const WORD = /[a-z\d]+(?:[.-][a-z\d]+)*/gi;
const VARIANTS_SHOWN = 2;

/** Every XR's name goes from every text. An XR may be named like a word that the messages of all others have too. */
function anonymiserOf(sightings: readonly Sighting[]): Anonymiser {
  const names = new Set(sightings.flatMap(({ id }) => (id === undefined ? [] : xrNameIn(id))));
  const mostParts = [...names].reduce((most, name) => Math.max(most, name.split('-').length), 0);
  const withoutNames = (word: string): string => {
    const parts = word.split('-');
    for (let start = 0; start < parts.length; start++) {
      let length = Math.min(mostParts, parts.length - start);
      while (length > 0 && !names.has(parts.slice(start, start + length).join('-'))) length--;
      if (length > 0) parts.splice(start, length, '');
    }
    return parts.join('-');
  };
  return (text, id) =>
    id === undefined ? text : text.replace(NESTING, '').replaceAll(xrPathIn(id), '').replaceAll(WORD, withoutNames);
}

/** Equal for what one line brings about, whatever names and values the messages quote. */
function keyAtPlace({ diagnostic, id }: Sighting, anonymous: Anonymiser): string {
  const { code, severity, message, fix, line } = diagnostic;
  if (line === undefined) return JSON.stringify([code, severity, placeOf(diagnostic), message, fix]);
  // An assertion, or code that stops with a known cause, has a place of its own.
  const isPrecise = code === 'assertion-failed' || (code === 'fatal-result' && message.includes('\n'));
  const shape = isPrecise ? '' : withoutQuoted(anonymous(leadOf(diagnostic), id));
  return JSON.stringify([code, severity, placeOf(diagnostic), shape]);
}

/** Equal for what is said in the same words at several places. One rule of an XRD refuses each XR in its own file. */
function keyAnywhere({ diagnostic, id }: Sighting, anonymous: Anonymiser): string {
  const { code, severity, message, fix = '' } = diagnostic;
  const words =
    code === 'invalid-xr' ? [id?.split('/', 1), anonymous(leadOf(diagnostic), id)] : [anonymous(message, id), fix];
  return JSON.stringify([code, severity, words]);
}

/** Those that touch most XRs come first. */
export function findingsOf(all: readonly Sighting[]): Finding[] {
  const sightings = withoutRepeatsOfCases(all);
  const anonymous = anonymiserOf(sightings);
  const atPlaces = [...groupBy(sightings, (sighting) => keyAtPlace(sighting, anonymous)).values()];
  return [...groupBy(atPlaces, ([first]) => first && keyAnywhere(first, anonymous)).values()]
    .flatMap((same) => findingOf(same.flat(), anonymous) ?? [])
    .sort((left, right) => right.cases.length - left.cases.length);
}

/** A file that does not parse is an error of the files, and of each XR that needs it. */
function withoutRepeatsOfCases(sightings: readonly Sighting[]): Sighting[] {
  const keyOf = ({ diagnostic }: Sighting): string => `${placeOf(diagnostic)} ${diagnostic.message}`;
  const ofCases = new Set(sightings.filter(({ id }) => id !== undefined).map(keyOf));
  return sightings.filter((sighting) => sighting.id !== undefined || !ofCases.has(keyOf(sighting)));
}

function findingOf(sightings: readonly Sighting[], anonymous: Anonymiser): Finding | undefined {
  const places = new Map<string | undefined, CheckDiagnostic>();
  const tellers = new Map<string, string | undefined>();
  const leads = new Set<string>();
  for (const { diagnostic, id } of sightings) {
    remembered(places, placeOf(diagnostic), () => diagnostic);
    // Two messages of one XR differ in more than its name, however alike they look without the names of others.
    if (remembered(tellers, anonymous(leadOf(diagnostic), id), () => id) === id) leads.add(leadOf(diagnostic));
  }
  const cases = [...new Set(sightings.flatMap(({ id }) => id ?? []))];
  const [first] = sightings;
  const causes = joinedCauses(sightings.map(({ diagnostic }) => diagnostic));
  const [, ...variants] = leads;
  return (
    first && { diagnostic: { ...first.diagnostic, ...causes }, occurrences: [...places.values()], variants, cases }
  );
}

export function variantLines({ variants }: Pick<Finding, 'variants'>, limit = VARIANTS_SHOWN): string[] {
  const lines = variants.slice(0, limit).map((variant) => `likewise: ${variant}`);
  return variants.length > limit
    ? [...lines, `and ${counted(variants.length - limit, 'more', 'more')} like it`]
    : lines;
}

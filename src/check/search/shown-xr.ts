import type { Schema } from '../../apiserver/schema.ts';
import { schemaAt } from '../../diagnostics/lists.ts';
import { fieldAt } from '../../functions/paths.ts';
import { isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import { replaceSecretFields } from '../../secrets/fields.ts';
import { MASK, type Masker } from '../../secrets/masker.ts';
import type { Path } from '../../support/location.ts';
import type { Candidate } from './xrs/candidate.ts';
import { FREE_TEXT, smallestOf } from './xrs/samples.ts';
import type { Shape } from './xrs/shape.ts';

/** Which secrets are known: those of the repository, and with them those that the candidate's own runs made. */
interface Maskers {
  readonly ofRepository: Masker;
  readonly ofRuns: Masker;
}

/**
 * A candidate as a report shows it, which must still be a valid XR. What the search made up is no secret, even in a
 * password's field. A secret that it took from an example gives way to a made-up value.
 */
export function shownCandidate(candidate: Candidate, { examples, after }: Shape, maskers: Maskers): Candidate {
  const ofExamples = new Set(examples.flatMap(scalarsIn));
  const byPlace = replaceSecretFields(candidate, { secret: () => MASK }) as JsonObject;

  const shown = (value: Json, path: Path): Json => {
    if (isList(value)) return value.map((item, index) => shown(item, [...path, index]));
    if (isObject(value)) {
      const members = mapValues(value, (member, key) => shown(member, [...path, key]));
      return maskers.ofRepository.record(members, (member) => member);
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const schema = schemaAt(after, path);
    if (schema?.enum.includes(value)) return value;
    const text = String(value);
    const isUsers = ofExamples.has(value) || schema?.default === value;
    const isInSecretField = fieldAt(byPlace, path) === MASK || schema?.format === 'password';
    // `name` leaves a plain word alone, which here is far more likely an engine or a size than the same secret.
    const masked = isUsers && isInSecretField ? MASK : (isUsers ? maskers.ofRuns : maskers.ofRepository).name(text);
    if (masked === text) return value;
    return masked === MASK ? madeUp(schema, path) : masked.replaceAll(MASK, FREE_TEXT);
  };
  return shown(candidate, []) as JsonObject;
}

function madeUp(schema: Schema | undefined, path: Path): Json {
  return smallestOf(schema && { ...schema, default: undefined }, String(path.at(-1)));
}

function scalarsIn(value: Json): Json[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsIn) : [value];
}

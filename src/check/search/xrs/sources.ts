import { madeUpIn } from '../../../diagnostics/mocks/made-up.ts';
import { walk } from '../../../functions/paths.ts';
import { isObject, type Json, objectAt } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { settledSides } from '../code/reach.ts';
import type { Trial } from '../trial.ts';
import { type Candidate, edited, isReserved, OUTPUTS } from './candidate.ts';
import { FREE_TEXT } from './samples.ts';
import { standInValuesOf } from './stand-in-fields.ts';

/** A value that a trial gave the code, at the path where a candidate would have another. */
export interface Source {
  readonly path: Path;
  readonly value: Json;
}

/** The XR's fields with their defaults, what providers reported, and the fields of stand-ins. */
export function sourcesOf(trial: Trial): Source[] {
  const { metadata = null, [OUTPUTS]: outputs = null } = trial.candidate;
  const ofSides = settledSides(trial).flatMap(({ side, settlement }): Source[] => [
    ...valuesIn(objectAt(settlement.live.lastPass.input.composite, 'spec') ?? null, ['spec']),
    ...madeUpIn(settlement, settlement.setup.world).map(({ key, field, value }) => ({
      path: [OUTPUTS, key, ...field],
      value,
    })),
    ...standInValuesOf(side),
  ]);
  const all = [...ofSides, ...valuesIn(outputs, [OUTPUTS]), ...valuesIn(metadata, ['metadata'])];
  return [...new Map(all.map((source) => [JSON.stringify(source.path), source])).values()];
}

function valuesIn(root: Json, at: Path): Source[] {
  return [...walk(root, at)].flatMap(([path, value]) =>
    value === null || path.length === 1 || path.some(isReserved) || (isObject(value) && at[0] === OUTPUTS)
      ? []
      : { path, value },
  );
}

/** The same candidate with other made-up text in each field, so that a value which code compares tells its field. */
export function withDistinctTexts(candidate: Candidate): Candidate {
  const edits = [...walk(candidate)].flatMap(([path, value], index) => {
    const isName = path[0] === 'metadata' && path.length === 2;
    if (typeof value !== 'string' || !value.includes(FREE_TEXT) || path.length < 2 || isName) return [];
    // Letters only, and as many as before, which any schema that admits the usual text admits too.
    const letters = index
      .toString(16)
      .padStart(4, '0')
      .replaceAll(/\d/g, (digit) => 'ghijklmnop'.charAt(Number(digit)));
    return { path, value: value.replace(FREE_TEXT, `zqx${letters}`) };
  });
  return edited(candidate, edits);
}

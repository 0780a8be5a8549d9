import { fieldAt } from '../../../functions/paths.ts';
import { formatFieldPath } from '../../../manifests/fieldpath.ts';
import { isList, type Json } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import type { Side } from '../../case/run/side.ts';
import { leavesOf, madeUpFor } from '../../case/stand-ins/assumptions.ts';
import { type Field as Leaf, type StandIns, typeOf } from '../../case/stand-ins/stand-ins.ts';
import { type Candidate, STAND_INS } from './candidate.ts';
import { type Field, nameOfField } from './fields.ts';

/** The second key describes the field to a reader, and the third is the name by which code reads it. */
function pathOf(leaf: Leaf): Path {
  return [STAND_INS, `${formatFieldPath(leaf.path)} of the ${/\w+$/.exec(leaf.type)?.[0]}`, nameOfField(leaf)];
}

/** The fields of made-up objects, such as an EnvironmentConfig, which the search varies as it does the XR's. */
export function standInFieldsOf(standIns: StandIns | undefined): Field[] {
  return (standIns ? leavesOf(standIns) : []).map((leaf) => {
    const value = leaf.shape(0);
    return { path: pathOf(leaf), schema: undefined, isOptional: false, ...(isList(value) && { items: value }) };
  });
}

/** What the made-up objects of a side's runs had in those fields. */
export function standInValuesOf(side: Side): { path: Path; value: Json }[] {
  const { standIns } = side.context;
  if (standIns === undefined) return [];
  return [...madeUpFor([side]).values()].flatMap(({ selector }) =>
    leavesOf(standIns).flatMap((leaf) => {
      const value = leaf.type === typeOf(selector) ? fieldAt(standIns.objectFor(selector), leaf.path) : undefined;
      return value === undefined ? [] : { path: pathOf(leaf), value };
    }),
  );
}

export function standInsFor(candidate: Candidate, standIns: StandIns | undefined): StandIns | undefined {
  if (standIns === undefined || candidate[STAND_INS] === undefined) return standIns;
  const varied = leavesOf(standIns).flatMap((leaf) => {
    const value = fieldAt(candidate, pathOf(leaf));
    return value === undefined ? [] : [{ ...leaf, shape: () => value }];
  });
  return standIns.with(varied);
}

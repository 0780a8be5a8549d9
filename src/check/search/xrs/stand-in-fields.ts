import { fieldAt } from '../../../functions/paths.ts';
import { formatFieldPath } from '../../../manifests/fieldpath.ts';
import { isList, type Json, objectAt } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import type { Side } from '../../case/run/side.ts';
import { leavesOf, madeUpFor } from '../../case/stand-ins/assumptions.ts';
import { idOf, type Field as Leaf, labelsOf, type StandIns, typeOf } from '../../case/stand-ins/stand-ins.ts';
import { type Candidate, MATCHES, STAND_INS } from './candidate.ts';
import { type Field, nameOfField } from './fields.ts';

/** The second key describes the field to a reader, and the third is the name by which code reads it. */
function pathOf(leaf: Leaf): Path {
  return [STAND_INS, `${formatFieldPath(leaf.path)} of the ${/\w+$/.exec(leaf.type)?.[0]}`, nameOfField(leaf)];
}

/** The lists of maps, which have leaves in them, and whose length matters too. */
function listsOf(standIns: StandIns): Leaf[] {
  const lists = leavesOf(standIns).flatMap(({ type, path }): Leaf[] => {
    const end = path.findIndex((key) => typeof key === 'number');
    if (end < 0 || path[end - 1] === 'conditions') return [];
    const [apiVersion, kind] = type.split(' ');
    const own = path.slice(0, end);
    return [{ type, path: own, shape: () => fieldAt(standIns.objectFor({ apiVersion, kind }), own) }];
  });
  return [...new Map(lists.map((list) => [idOf(list), list])).values()];
}

/** The fields of made-up objects, such as an EnvironmentConfig, which the search varies as it does the XR's. */
export function standInFieldsOf(standIns: StandIns | undefined): Field[] {
  return (standIns ? [...leavesOf(standIns), ...listsOf(standIns)] : []).map((leaf) => {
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
  const varied = (fields: readonly Leaf[]): Leaf[] =>
    fields.flatMap((leaf) => {
      const value = fieldAt(candidate, pathOf(leaf));
      return value === undefined ? [] : [{ ...leaf, shape: () => value }];
    });
  const matches = Object.entries(objectAt(candidate, STAND_INS, MATCHES) ?? {});
  return standIns
    .with(varied(leavesOf(standIns)))
    .withWhole(varied(listsOf(standIns)))
    .withMatches(new Map(matches.map(([labels, count]) => [labels, Number(count)])));
}

/** Where a candidate has the number of matches, for each selector by labels that got a stand-in. */
export function matchCountsOf(sides: readonly Side[]): Path[] {
  const selectors = [...madeUpFor(sides).values()].map(({ selector }) => selector);
  const byLabels = selectors.filter(({ matchName }) => matchName === undefined).map(labelsOf);
  return [...new Set(byLabels)].map((labels) => [STAND_INS, MATCHES, labels]);
}

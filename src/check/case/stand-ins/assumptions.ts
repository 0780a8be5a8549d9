import { fieldAt, startsWith } from '../../../functions/paths.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { formatFieldPath } from '../../../manifests/fieldpath.ts';
import { Masker } from '../../../secrets/masker.ts';
import { secretsOfRuns } from '../changes/secrets.ts';
import { describeSelector, type Lack, lacksOf } from '../run/missing-inputs.ts';
import type { Side } from '../run/side.ts';
import { type Field, keyOf, type StandIns, typeOf } from './stand-ins.ts';

const MAX_VALUE_LENGTH = 60;

/** What the sides got a stand-in for in their runs so far, by `keyOf`. */
export function madeUpFor(sides: readonly Side[]): Map<string, Lack> {
  const lacks = sides.flatMap(({ settlements, context }) => settlements.flatMap((run) => lacksOf(run, context.plan)));
  return new Map(lacks.filter(({ hasStandIn }) => hasStandIn).map((lack) => [keyOf(lack.selector), lack]));
}

/** Masked phrases for the stand-ins that the sides used in their runs so far. */
export function assumptionsOf(sides: readonly Side[]): string[] {
  const standIns = sides[0]?.context.standIns;
  if (standIns === undefined) return [];
  const phrases = [...madeUpFor(sides).values()].flatMap(({ selector }) => {
    const fields = leavesOf(standIns).filter(({ type }) => type === typeOf(selector));
    return fields.length === 0
      ? [`${subjectOf(selector)} exists`]
      : fields.map((field) => describeField(standIns, selector, field));
  });
  return masked(phrases, sides);
}

export function masked(phrases: readonly string[], sides: readonly Side[]): string[] {
  const context = sides[0]?.context;
  if (context === undefined || phrases.length === 0) return [];
  const settlements = sides.flatMap((side) => side.settlements);
  const masker = new Masker(secretsOfRuns(settlements, context.mocks), context.plan.masker);
  return phrases.map((phrase) => masker.text(phrase));
}

/** The fields that hold no other. */
export function leavesOf({ fields }: StandIns): Field[] {
  return fields.filter(
    (field) =>
      !fields.some((other) => other !== field && other.type === field.type && startsWith(other.path, field.path)),
  );
}

/** Such as `EnvironmentConfig "cluster" has data.region: "example12345"`. A Secret's values are left out. */
export function describeField(standIns: StandIns, selector: ResourceSelector, { path }: Field): string {
  const value = fieldAt(standIns.objectFor(selector), path);
  const start = `${subjectOf(selector)} has ${value === undefined ? 'no ' : ''}${formatFieldPath(path)}`;
  const text = JSON.stringify(value ?? null);
  return value === undefined || selector.kind === 'Secret' || text.length > MAX_VALUE_LENGTH
    ? start
    : `${start}: ${text}`;
}

const subjectOf = (selector: ResourceSelector): string => describeSelector(selector).replace(/^(the|an?) /, '');

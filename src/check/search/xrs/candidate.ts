import type { Schema } from '../../../apiserver/schema.ts';
import type { Config } from '../../../config/schema.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { mockIn } from '../../../diagnostics/mocks/experiment.ts';
import { fieldAt } from '../../../functions/paths.ts';
import { deleteField, FieldPathError, setField } from '../../../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, jsonEqual, objectAt, without } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { smallestOf } from './samples.ts';

/**
 * An XR to try. Beside its own fields it may have `OUTPUTS`: by the key of a resource, the status that its provider is
 * assumed to report. `STAND_INS` has other values for the objects that were made up. So one kind of edit varies both the XR and the world.
 */
export type Candidate = JsonObject;

export const OUTPUTS = 'outputs';
export const STAND_INS = 'standIns';
/** Under `STAND_INS`, how many objects each selector finds. */
export const MATCHES = 'matches';
export const SECRET_REF = 'writeConnectionSecretToRef';

/** With no value, the field is left out. */
export interface Edit {
  readonly path: Path;
  readonly value: Json | undefined;
}

const RESERVED =
  /^(crossplane\.io\/(paused|composite|claim-.*)|crossplane|composition[A-Z].*|resourceRefs|claimRef|deletionTimestamp)$/;

/** Whether Crossplane sets a field of this name, or acts on it. */
export const isReserved = (key: Path[number]): boolean => RESERVED.test(String(key));

export const xrOf = (candidate: Candidate): JsonObject => without(candidate, OUTPUTS, STAND_INS);

export function mocksOf(candidate: Candidate): NonNullable<Config['mocks']> {
  const outputs = objectAt(candidate, OUTPUTS) ?? {};
  return Object.keys(outputs).map((resource) => ({ resource, ...mockIn(objectAt(outputs, resource)) }));
}

/** An object that has to be made on the way gets the fields that `schema` requires. An edit that does not fit is skipped. */
export function edited(candidate: Candidate, edits: readonly Edit[], schema?: Schema): Candidate {
  return edits.reduce((current, { path, value }) => {
    try {
      return value === undefined
        ? deleteField(current, path)
        : setField(withParents(current, path, schema), path, value);
    } catch (error) {
      if (error instanceof FieldPathError) return current;
      throw error;
    }
  }, candidate);
}

function withParents(candidate: Candidate, path: Path, schema: Schema | undefined): Candidate {
  return path.reduce<Candidate>((current, _, depth) => {
    const parent = path.slice(0, depth);
    const wanted = fieldAt(current, parent) === undefined ? schemaAt(schema, parent) : undefined;
    return wanted?.type === 'object' ? setField(current, parent, smallestOf(wanted, '')) : current;
  }, candidate);
}

/** The paths just below `path` at which two candidates differ. */
export function differingBelow(left: Candidate, right: Candidate, path: Path): Path[] {
  // A provider's conditions make sense only whole.
  if (path[0] === OUTPUTS && path.length === 4 && path[3] === 'conditions') return [];
  // So does each map in a stand-in's list.
  if (path[0] === STAND_INS && path.length === 4) return [];
  const keysOf = (value: Json | undefined): Path =>
    isList(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];
  return [...new Set([left, right].flatMap((side) => keysOf(fieldAt(side, path))))]
    .map((key) => [...path, key])
    .filter((inner) => !jsonEqual(fieldAt(left, inner), fieldAt(right, inner)));
}

/** The edits, each as deep as it can be, that lead from one candidate to another. */
export function editsBetween(from: Candidate, to: Candidate, path: Path = []): Edit[] {
  return differingBelow(from, to, path).flatMap((inner) => {
    const value = fieldAt(to, inner);
    const deeper = typeof value === 'object' ? editsBetween(from, to, inner) : [];
    return deeper.length > 0 ? deeper : [{ path: inner, value }];
  });
}

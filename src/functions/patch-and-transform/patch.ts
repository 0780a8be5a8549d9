import { toBytes } from '../../languages/go/bytes.ts';
import { sprintf } from '../../languages/go/format.ts';
import { marshalJson } from '../../languages/go/json.ts';
import { toJson, type Value } from '../../languages/go/value.ts';
import { expandWildcards, findField, getField, parseFieldPath } from '../../manifests/fieldpath.ts';
import { type MergeOptions, mergeField } from '../../manifests/fieldpath-merge.ts';
import { type Json, type JsonObject, own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { asFault, attempt, Crash, Fault } from '../fault.ts';
import { type Dialect, isEarly } from './dialect.ts';
import type { Draft } from './draft.ts';
import { type PatchSpec, patchTypeOf } from './input.ts';
import { applyTransforms, type OnTransform } from './transform.ts';
import { requireKind, toValue } from './values.ts';

export const mergePolicies: Readonly<Record<string, MergeOptions | undefined>> = {
  Replace: undefined,
  MergeObjects: { keepMapValues: true },
  MergeObjectsAppendArrays: { keepMapValues: true, appendSlice: true },
  ForceMergeObjects: {},
  ForceMergeObjectsAppendArrays: { appendSlice: true },
  // Deprecated names.
  MergeObject: { keepMapValues: true },
  AppendArray: { appendSlice: true },
};

/** Reads one object and writes to another, unless an optional source is missing. Gives whether it wrote. */
export type ApplyPatch = (from: Draft, to: Draft, onTransform?: OnTransform) => boolean;

type Read = (from: Draft, onTransform?: OnTransform) => Json | undefined;
type Write = (to: Draft, value: Json) => JsonObject;

export function isOptional({ policy }: PatchSpec): boolean {
  return (policy?.fromFieldPath ?? 'Optional') === 'Optional';
}

/** Prepares the patch at `at` to be applied many times. As upstream, it finds no fault until it is applied. */
export function compilePatch(spec: PatchSpec, at: Path, dialect: Dialect): ApplyPatch {
  const isCombine = patchTypeOf(spec).startsWith('Combine');
  const read = isCombine ? combineReader(spec, at, dialect) : fieldReader(spec, at, dialect);
  const write = writer(spec, at, dialect, !isCombine);
  return (from, to, onTransform) => {
    const value = read(from, onTransform);
    if (value === undefined) return false;
    // The value may be a part of the source, and is shared from here on.
    if (typeof value === 'object') from.copies.clear();
    to.object = write(to, value);
    // Upstream passes the whole object through Kubernetes' JSON decoder.
    to.wholeNumbers = 'int64';
    return true;
  };
}

function sourceReader(fieldPath: string, optional: boolean, at: Path): Read {
  // An optional source is often missing, and an error that nobody sees is costly to make.
  const lookUp = optional ? findField : getField;
  let path: Path | undefined;
  return (from) => {
    try {
      path ??= parseFieldPath(fieldPath);
      return lookUp(from.object, path);
    } catch (error) {
      throw asFault(error, [...at, 'fromFieldPath']);
    }
  };
}

function fieldReader(spec: PatchSpec, at: Path, dialect: Dialect): Read {
  const read = sourceReader(spec.fromFieldPath ?? '', isOptional(spec), at);
  if (!spec.transforms?.length) return read;
  return (from, onTransform) => {
    const source = read(from);
    return source === undefined
      ? undefined
      : transformed(spec, toValue(source, from.wholeNumbers), at, dialect, onTransform);
  };
}

function combineReader(spec: PatchSpec, at: Path, dialect: Dialect): Read {
  const combineAt = [...at, 'combine'];
  const { variables = [], strategy = '', string } = spec.combine ?? {};
  const readers = variables.map(({ fromFieldPath = '' }, index) =>
    sourceReader(fromFieldPath, isOptional(spec), [...combineAt, 'variables', index]),
  );
  return (from, onTransform) => {
    if (spec.combine === undefined) throw new Crash('a combine patch has no `combine`; add one', at);
    if (readers.length === 0 && isEarly(dialect)) {
      throw new Fault('combine patch types require at least one variable', combineAt);
    }
    const values: Value[] = [];
    for (const read of readers) {
      const source = read(from);
      if (source === undefined) return undefined;
      values.push(toValue(source, from.wholeNumbers));
    }
    if (strategy !== 'string') throw new Fault(`combine strategy ${strategy} is not supported`, combineAt);
    if (string === undefined) throw new Fault('given combine strategy string requires configuration', combineAt);
    return transformed(spec, sprintf(toBytes(string.fmt ?? ''), values), at, dialect, onTransform);
  };
}

function transformed(
  { transforms = [] }: PatchSpec,
  input: Value,
  at: Path,
  dialect: Dialect,
  onTransform: OnTransform | undefined,
): Json {
  const output = applyTransforms(transforms, input, at, dialect, onTransform);
  if (typeof output !== 'number') return toJson(output);
  // The number passes through JSON, which has neither infinities nor a negative zero.
  return attempt([...at, 'transforms'], 'cannot marshal value to JSON', () => Number(marshalJson(output)) + 0);
}

function writer(spec: PatchSpec, at: Path, dialect: Dialect, expandsWildcards: boolean): Write {
  const fieldPath = spec.toFieldPath ?? spec.fromFieldPath ?? '';
  const fieldAt = [...at, spec.toFieldPath === undefined ? 'fromFieldPath' : 'toFieldPath'];
  // These are older than the policy, and ignore it.
  const policy = isEarly(dialect) ? 'Replace' : (spec.policy?.toFieldPath ?? 'Replace');
  const options = own(mergePolicies, policy);
  if (!Object.hasOwn(mergePolicies, policy)) {
    return () => {
      throw new Fault(`invalid patch policy ${policy}`, [...at, 'policy', 'toFieldPath']);
    };
  }
  if (expandsWildcards && fieldPath.includes('[*]')) return wildcardWriter(fieldPath, options, fieldAt);
  let path: Path | undefined;
  return (to, value) => {
    try {
      path ??= parseFieldPath(fieldPath);
      return requireKind(mergeField(to.object, path, value, options, to.copies));
    } catch (error) {
      throw asFault(error, fieldAt, 'cannot patch to object');
    }
  };
}

function wildcardWriter(fieldPath: string, options: MergeOptions | undefined, at: Path): Write {
  return (to, value) =>
    attempt(at, undefined, () => {
      const paths = expandWildcards(to.object, parseFieldPath(fieldPath));
      if (paths.length === 0) throw new Fault(`cannot expand ToFieldPath ${fieldPath}`, at);
      return requireKind(
        paths.reduce((patched, path) => mergeField(patched, path, value, options, to.copies), to.object),
      );
    });
}

import { keyOf } from '../../engine/crossplane.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, objectAt, own, valueAt } from '../../manifests/json.ts';
import { apiVersionOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';

/** One way in which a document is not as a test expects. */
interface Mismatch {
  readonly path: Path;
  readonly cause: 'absent' | 'differs' | 'expression';
}

export interface Judgement {
  readonly problem?: string | undefined;
  /** Why a part of the assertion cannot be judged. */
  readonly gap?: string | undefined;
}

/** Chainsaw's loops, bindings and JMESPath or CEL expressions. */
const EXPRESSION = /^~\w*\.|->\s*\w+$|^\(.+\)$/;
const MAX_SHOWN = 120;
const ESCAPED = /^\\(.+)\\$/;

/**
 * Judges one of `assertResources` as `up test` does: against the first document with its type, name and annotations.
 * `lacksDefaults` tells the documents that may be without fields that their real models would add.
 */
export function judge(
  expected: JsonObject,
  documents: readonly JsonObject[],
  lacksDefaults: (document: JsonObject) => boolean,
  masker: Masker,
): Judgement {
  const label = describe(expected);
  const ofKind = documents.filter((document) => kindOf(document) === kindOf(expected));
  const found = ofKind.find((document) => isMeant(expected, document));
  if (found === undefined) {
    const others = ofKind.map((other) => describe(other, apiVersionOf(other) !== apiVersionOf(expected)));
    return { problem: `there is no ${label}${others.length > 0 ? `, only ${listed(others)}` : ''}` };
  }
  const actual = lacksDefaults(found) ? withCommonDefaults(found) : found;
  const mismatches = compare(expected, actual, []);
  const isUnknown = ({ path, cause }: Mismatch): boolean =>
    cause === 'expression' || (cause === 'absent' && path[0] === 'spec' && path.length > 1 && lacksDefaults(actual));
  const [maskedActual, maskedExpected] = [masker.json(actual), masker.json(expected)];
  const problems = mismatches
    .filter((mismatch) => !isUnknown(mismatch))
    .map(
      ({ path }) => `${formatFieldPath(path)} ${contrast(valueIn(maskedActual, path), valueIn(maskedExpected, path))}`,
    );
  const unknown = mismatches.find(isUnknown);
  const why =
    unknown?.cause === 'expression'
      ? "is an expression, and Crosscheck does not evaluate Chainsaw's"
      : 'is not set, but may be a default of a model whose CRD is not at hand';
  return {
    problem: problems.length > 0 ? `in ${label}, ${listed(problems)}` : undefined,
    gap: unknown && `in ${label}, ${formatFieldPath(unknown.path)} ${why}`,
  };
}

/** The defaults that Crossplane gives the model of every managed resource. A namespaced one has no `deletionPolicy`. */
function withCommonDefaults(resource: JsonObject): JsonObject {
  const spec = objectAt(resource, 'spec');
  if (spec?.forProvider === undefined) return resource;
  const isNamespaced = apiVersionOf(resource).includes('.m.');
  return {
    ...resource,
    spec: { managementPolicies: ['*'], ...(!isNamespaced && { deletionPolicy: 'Delete' }), ...spec },
  };
}

function describe(object: JsonObject, withVersion = false): string {
  const [key, name] = [keyOf(object), nameOf(object)];
  const version = withVersion ? ` of ${apiVersionOf(object)}` : '';
  return `${kindOf(object)}${key && ` "${key}"`}${name && ` named "${name}"`}${version}`;
}

function isMeant(expected: JsonObject, actual: JsonObject): boolean {
  const annotationsOf = (object: JsonObject): JsonObject => objectAt(object, 'metadata', 'annotations') ?? {};
  return (
    apiVersionOf(expected) === apiVersionOf(actual) &&
    nameOf(expected) === nameOf(actual) &&
    Object.entries(annotationsOf(expected)).every(([key, value]) => own(annotationsOf(actual), key) === value)
  );
}

/** An object must have the expected fields and may have more. A list must have the same length and order. */
function compare(expected: Json, actual: Json | undefined, path: Path): Mismatch[] {
  const unless = (holds: boolean): Mismatch[] => (holds ? [] : [{ path, cause: 'differs' }]);
  if (typeof expected === 'string' && EXPRESSION.test(expected)) return [{ path, cause: 'expression' }];
  if (actual === undefined) return [{ path, cause: 'absent' }];
  if (isList(expected)) {
    if (!isList(actual) || actual.length !== expected.length) return unless(false);
    return expected.flatMap((item, index) => compare(item, actual[index], [...path, index]));
  }
  if (!isObject(expected)) return unless(actual === (typeof expected === 'string' ? unescaped(expected) : expected));
  if (Object.keys(expected).length === 0) return unless(actual !== null);
  return Object.entries(expected).flatMap(([key, value]): Mismatch[] => {
    if (EXPRESSION.test(key)) return [{ path: [...path, key], cause: 'expression' }];
    return compare(value, isObject(actual) ? own(actual, unescaped(key)) : undefined, [...path, unescaped(key)]);
  });
}

const unescaped = (text: string): string => ESCAPED.exec(text)?.[1] ?? text;

function valueIn(value: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return value;
  return valueIn(isList(value) ? value[Number(step)] : valueAt(value, String(step)), rest);
}

/** Long values are shown from just before where they part. */
function contrast(...values: readonly [actual: Json | undefined, expected: Json | undefined]): string {
  const [actual = '', expected = ''] = values.map((value) => (value === undefined ? 'not set' : JSON.stringify(value)));
  let shared = 0;
  while (shared < actual.length && actual[shared] === expected[shared]) shared++;
  const start = Math.max(actual.length, expected.length) > MAX_SHOWN ? Math.max(0, shared - MAX_SHOWN / 4) : 0;
  const cut = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + MAX_SHOWN)}${text.length > start + MAX_SHOWN ? '…' : ''}`;
  return `is ${cut(actual)}, but should be ${cut(expected)}`;
}

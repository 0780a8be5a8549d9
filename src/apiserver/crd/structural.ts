import { toText } from '../../languages/go/bytes.ts';
import { GoError } from '../../languages/go/errors.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEqual,
  listAt,
  objectAt,
  stringAt,
  without,
} from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { didYouMean, type Spellings, spellingOf } from '../../support/near-miss.ts';
import { type Flaw, flaw, under } from './flaw.ts';

const OTHER_NAMES: Spellings = {
  object: 'map dict',
  array: 'list',
  string: 'str text',
  integer: 'int int32 int64',
  number: 'float double',
  boolean: 'bool',
};

function meantType(written: string): string {
  const type = spellingOf(written, OTHER_NAMES);
  return type ? ` Did you mean "${type}"?` : didYouMean(written, TYPES);
}

const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const PRESERVES = 'x-kubernetes-preserve-unknown-fields';
const EMBEDDED = 'x-kubernetes-embedded-resource';
const INT_OR_STRING = 'x-kubernetes-int-or-string';

/** Keywords of JSON Schema that no CRD may use, with what to do instead. */
const UNSUPPORTED = Object.entries({
  $ref: 'Write out the schema that it refers to.',
  definitions: 'Write out each schema where it is used.',
  id: 'Remove it.',
  additionalItems: 'Give all items one schema, under "items".',
  patternProperties: 'Use "additionalProperties", and a CEL rule for the keys.',
  dependencies: 'Say it with a CEL rule, under "x-kubernetes-validations".',
  uniqueItems: 'Use "x-kubernetes-list-type: set".',
});

/** A branch may restrict a value, but not say what it is. */
const NOT_IN_BRANCHES = [
  ...'type default title description nullable additionalProperties'.split(' '),
  PRESERVES,
  EMBEDDED,
  INT_OR_STRING,
  ...['list-type', 'list-map-keys', 'map-type', 'validations'].map((name) => `x-kubernetes-${name}`),
];

/** Keywords for which even an empty value is a value. */
const SET_BY_ANY_VALUE = new Set(['$ref', 'additionalItems', 'default']);

/** What keeps one node of a decoded schema from being structural, as Kubernetes calls the schemas that it takes. */
export function* structuralFlaws(node: JsonObject): Iterable<Flaw> {
  yield* typeFlaws(node);
  yield* keywordFlaws(node);
  if (node[EMBEDDED] === true) yield* embeddedFlaws(node);
  if (node[INT_OR_STRING] === true && (node[PRESERVES] === true || node[EMBEDDED] === true))
    yield flaw(
      [INT_OR_STRING],
      'it cannot be combined with unknown fields or an embedded resource',
      'Keep one of them.',
    );
  if (isSet(node, 'properties') && node.additionalProperties !== undefined && node.additionalProperties !== true) {
    yield flaw(
      ['additionalProperties'],
      'it cannot stand beside "properties"',
      `Remove it: undeclared fields are dropped anyway. To keep them, use "${PRESERVES}: true".`,
    );
  }
  yield* branchFlaws(withoutIntOrString(node));
}

function* typeFlaws(node: JsonObject): Iterable<Flaw> {
  const type = stringAt(node, 'type');
  if (type === '' && node[INT_OR_STRING] !== true && node[PRESERVES] !== true && node.$ref === undefined)
    yield flaw([], 'it has no type', `Add "type", or "${PRESERVES}: true" to allow any value.`);
  if (type !== '' && !TYPES.includes(type))
    yield flaw(['type'], `"${type}" is not a type`, `Use one of ${TYPES.join(', ')}.${meantType(type)}`);
  if (isList(node.items) ? node.items.length > 0 || type === 'array' : type === 'array' && !isObject(node.items))
    yield flaw(['items'], 'an array needs one schema for its items', 'Write one, such as "items: { type: string }".');
}

/** These hold within branches too. */
function* keywordFlaws(node: JsonObject): Iterable<Flaw> {
  for (const [keyword, fix] of UNSUPPORTED) if (isSet(node, keyword)) yield flaw([keyword], 'no CRD may use it', fix);
  if (node[PRESERVES] === false) yield flaw([PRESERVES], 'it can only be true', 'Remove it.');
  const mistake = isSet(node, 'pattern') ? mistakeInPattern(stringAt(node, 'pattern')) : undefined;
  if (mistake) yield flaw(['pattern'], mistake, "Use Go's syntax, which has no lookaround and no backreferences.");
}

function mistakeInPattern(pattern: string): string | undefined {
  try {
    compileRegexp(pattern);
    return undefined;
  } catch (error) {
    if (error instanceof GoError) return toText(error.message);
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

function* embeddedFlaws(node: JsonObject): Iterable<Flaw> {
  if (node.type !== 'object') yield flaw(['type'], 'an embedded resource is an object', 'Set "type: object".');
  if (node.additionalProperties !== undefined)
    yield flaw(['additionalProperties'], 'an embedded resource cannot have it', `Use "${PRESERVES}: true".`);
  else if (node[PRESERVES] !== true && !isSet(node, 'properties'))
    yield flaw([EMBEDDED], 'the resource could hold nothing', `Add "properties", or "${PRESERVES}: true".`);
  for (const [name, type] of Object.entries({ apiVersion: 'string', kind: 'string', metadata: 'object' })) {
    const property = objectAt(node, 'properties', name);
    if (property && property.type !== type)
      yield flaw(['properties', name, 'type'], `in an embedded resource it must be ${type}`, `Set "type: ${type}".`);
  }
}

/** The one way in which branches may name types: as a choice of integer and string. */
function withoutIntOrString(node: JsonObject): JsonObject {
  const withoutChoice = (schema: JsonObject): JsonObject =>
    jsonEqual(schema.anyOf, [{ type: 'integer' }, { type: 'string' }]) ? without(schema, 'anyOf') : schema;
  const [first, ...rest] = listAt(node, 'allOf');
  return { ...withoutChoice(node), ...(isObject(first) && { allOf: [withoutChoice(first), ...rest] }) };
}

function* branchFlaws(node: JsonObject): Iterable<Flaw> {
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    for (const [index, branch] of listAt(node, keyword).entries())
      yield* under([keyword, index], flawsWithinBranch(branch));
  }
  yield* under(['not'], flawsWithinBranch(node.not));
}

function* flawsWithinBranch(node: Json | undefined): Iterable<Flaw> {
  if (!isObject(node)) return;
  const problem = 'it is not allowed within allOf, anyOf, oneOf or not';
  for (const keyword of NOT_IN_BRANCHES) {
    if (isSet(node, keyword)) yield flaw([keyword], problem, 'Move it out, to the schema of the field itself.');
  }
  yield* keywordFlaws(node);
  yield* branchFlaws(node);
  yield* under(['items'], flawsWithinBranch(node.items));
  for (const [name, child] of Object.entries(objectAt(node, 'properties') ?? {})) {
    if (name === 'metadata') yield flaw(['properties', name], problem, 'Say it with a CEL rule.');
    yield* under(['properties', name], flawsWithinBranch(child));
  }
}

/** Go cannot tell most empty values from absent ones. */
function isSet(node: JsonObject, keyword: string): boolean {
  const value = node[keyword];
  if (value === undefined || SET_BY_ANY_VALUE.has(keyword)) return value !== undefined;
  if (keyword === 'additionalProperties') return value !== false;
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

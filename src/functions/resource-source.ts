import { fromJson, kindOf, typeOf, type Value } from '../languages/go/value.ts';
import { findField, getField, parseFieldPath } from '../manifests/fieldpath.ts';
import { type JsonObject, own, setOwn } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { asFault, attempt, Crash, Fault } from './fault.ts';
import { integer, listOf, type Shape, struct, text, textNamed } from './input.ts';
import type { Keyed, Requirements, ResourceSelector, RunFunctionRequest } from './protocol.ts';
import { quoteText } from './quote.ts';

// How environment-configs and extra-resources pick resources: one by name, or some by labels. Their rules are the same.

export interface Source {
  readonly type?: string;
  readonly ref?: { readonly name?: string };
  readonly selector?: Selector;
}

export interface Selector {
  readonly minMatch?: number;
  readonly maxMatch?: number;
  readonly sortByFieldPath?: string;
  readonly matchLabels?: readonly LabelMatcher[];
}

interface LabelMatcher {
  readonly type?: string;
  readonly key?: string;
  readonly value?: string;
  readonly valueFromFieldPath?: string;
  readonly fromFieldPathPolicy?: string;
}

type SelectorFields = { readonly [Name in keyof Selector]-?: Shape<NonNullable<Selector[Name]>> };

/** The fields of a selector whose Go type has the given name. */
export function selectorFields(goType: string): SelectorFields {
  const labelMatcher = struct(`${goType}LabelMatcher`, {
    type: textNamed(`${goType}LabelMatcherType`),
    key: text,
    value: text,
    valueFromFieldPath: text,
    fromFieldPathPolicy: textNamed('v1beta1.FromFieldPathPolicy'),
  });
  const count = integer('uint64');
  return { minMatch: count, maxMatch: count, sortByFieldPath: text, matchLabels: listOf(labelMatcher) };
}

export const policyShape = struct('v1beta1.Policy', { resolution: textNamed('common.ResolutionPolicy') });

export function sourceTypeOf({ type }: Source): string {
  return type || 'Reference';
}

/** Makes the error for a label matcher that lacks the field its type needs. The two functions differ there. */
export type Incomplete = (type: string, field: string, at: Path) => Error;

/** What the source at `at` asks for. It asks for nothing if its type is unknown, or it is left with no labels. */
export function matchOf(
  source: Source,
  at: Path,
  composite: JsonObject,
  incomplete: Incomplete,
): Pick<ResourceSelector, 'matchName' | 'matchLabels'> | undefined {
  const type = sourceTypeOf(source);
  if (type === 'Reference') {
    if (source.ref === undefined) throw new Crash('a source of type Reference, the default, has no `ref`', at);
    return { matchName: source.ref.name ?? '' };
  }
  if (type !== 'Selector') return undefined;
  if (source.selector === undefined) throw new Crash('a source of type Selector has no `selector`', at);
  const labels: Record<string, string> = {};
  for (const [index, matcher] of source.selector.matchLabels?.entries() ?? []) {
    const value = labelValue(matcher, [...at, 'selector', 'matchLabels', index], composite, incomplete);
    if (value !== undefined) setOwn(labels, matcher.key ?? '', value);
  }
  return Object.keys(labels).length > 0 ? { matchLabels: { labels } } : undefined;
}

function labelValue(
  matcher: LabelMatcher,
  at: Path,
  composite: JsonObject,
  incomplete: Incomplete,
): string | undefined {
  const type = matcher.type || 'FromCompositeFieldPath';
  if (type === 'Value') {
    if (matcher.value === undefined) throw incomplete(type, 'value', at);
    return matcher.value;
  }
  if (type !== 'FromCompositeFieldPath') return undefined;
  const fieldPath = matcher.valueFromFieldPath;
  if (fieldPath === undefined) throw incomplete(type, 'valueFromFieldPath', at);
  const fieldAt = [...at, 'valueFromFieldPath'];
  try {
    const value = getField(composite, parseFieldPath(fieldPath));
    if (typeof value !== 'string') throw new Fault(`${fieldPath}: not a string`, fieldAt);
    return value;
  } catch (error) {
    const fault = asFault(error, fieldAt, `cannot get value from field path ${quoteText(fieldPath)}`);
    if (matcher.fromFieldPathPolicy === 'Optional') return undefined;
    throw fault;
  }
}

export function requirementsOf(resources: Keyed<ResourceSelector>): Requirements {
  return Object.keys(resources).length > 0 ? { resources } : {};
}

/** Whether Crossplane has answered any requirement yet. On a step's first call it has not. */
export function hasAnswers({ requiredResources = {} }: RunFunctionRequest): boolean {
  return Object.keys(requiredResources).length > 0;
}

export function answerTo(name: string, { requiredResources }: RunFunctionRequest): JsonObject[] | undefined {
  const answer = own(requiredResources, name);
  return answer && (answer.items ?? []).map(({ resource = {} }) => resource);
}

/** The first `maxMatch` resources in the order of the selector at `at`. A missing value sorts as an empty one. */
export function firstSorted(resources: readonly JsonObject[], selector: Selector, at: Path): JsonObject[] {
  const sortAt = [...at, 'sortByFieldPath'];
  const keyOf = (resource: JsonObject): Value => {
    const key = findField(resource, parseFieldPath(selector.sortByFieldPath || 'metadata.name')) ?? null;
    return typeof key === 'number' ? key : fromJson(key);
  };
  const entries = attempt(sortAt, undefined, () => resources.map((resource) => ({ resource, key: keyOf(resource) })));
  const keys = entries.map(({ key }) => key).filter((key) => key !== null);
  const [type, other] = new Set(keys.map(typeOf));
  if (other) throw new Fault(`cannot sort values of different types "${type}" and "${other}"`, sortAt);
  if (type === 'string' || type === 'float64') {
    const zero = type === 'string' ? '' : 0;
    entries.sort((left, right) => compare(left.key ?? zero, right.key ?? zero));
  } else if (type && entries.length > 1) {
    throw new Fault(`unsupported type "${kindOf(keys[0] ?? null)}" for sorting`, sortAt);
  }
  return entries.slice(0, selector.maxMatch).map(({ resource }) => resource);
}

function compare(left: NonNullable<Value>, right: NonNullable<Value>): number {
  return Number(left > right) - Number(left < right);
}

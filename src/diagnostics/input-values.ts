import { isList, isObject, type Json, type JsonObject, own } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import { INPUT_CHOICES, USER_DATA } from './input-choices.ts';

/** By a field and the one that holds it, the values that it can have. */
type Values = Readonly<Record<string, string>>;

const STATUSES = 'True False Unknown';
const TARGETS = 'Composite CompositeAndClaim';

const OF_PATCHES: Values = {
  'combine.strategy': 'string',
  'convert.toType': 'string bool int int64 float64 object array',
  'convert.format': 'none quantity json',
  'match.fallbackTo': 'Value Input',
  'matchCondition.status': STATUSES,
  'policy.fromFieldPath': 'Optional Required',
  'policy.toFieldPath':
    'Replace MergeObjects MergeObjectsAppendArrays ForceMergeObjects ForceMergeObjectsAppendArrays MergeObject AppendArray',
};

const OF_SOURCES: Values = {
  'matchLabels.fromFieldPathPolicy': 'Optional Required',
  'policy.resolution': 'Optional Required',
};

/** By the name of the built-in. The fields that choose among others are in `INPUT_CHOICES`. */
const INPUT_VALUES: Readonly<Record<string, Values>> = {
  'function-patch-and-transform': OF_PATCHES,
  'function-conditional-patch-and-transform': OF_PATCHES,
  'function-environment-configs': OF_SOURCES,
  'function-extra-resources': OF_SOURCES,
  'function-cidr': { '.cidrFunc': 'cidrhost cidrnetmask cidrsubnet cidrsubnets cidrsubnetloop multiprefixloop' },
  'function-sequencer': { '.usageVersion': 'v1 v2' },
  'function-status-transformer': {
    'matchers.type':
      'AnyResourceMatchesAnyCondition AnyResourceMatchesAllConditions AllResourcesMatchAnyCondition AllResourcesMatchAllConditions',
    'conditions.status': STATUSES,
    'condition.status': STATUSES,
    'setConditions.target': TARGETS,
    'createEvents.target': TARGETS,
    'event.type': 'Normal Warning',
  },
};

/** Empty if the field takes any text. */
export function valuesOf(builtin: string, holder: string, field: string): string[] {
  const choice = own(own(INPUT_CHOICES, builtin), holder);
  if (choice?.by === field) return Object.keys(choice.reads);
  return own(own(INPUT_VALUES, builtin), `${holder}.${field}`)?.split(' ') ?? [];
}

/** A field of a step's input that has none of the values which its function knows. */
export interface UnknownValue {
  readonly path: Path;
  readonly value: string;
  readonly known: readonly string[];
}

const found = new WeakMap<JsonObject, Map<string, UnknownValue[]>>();

export function unknownValuesIn(input: JsonObject, builtin: string): readonly UnknownValue[] {
  const byBuiltin = remembered(found, input, () => new Map<string, UnknownValue[]>());
  return remembered(byBuiltin, builtin, () => [...unknownValues(input, builtin, [], '')]);
}

function* unknownValues(value: Json, builtin: string, path: Path, holder: string): Iterable<UnknownValue> {
  if (isList(value))
    for (const [index, item] of value.entries()) yield* unknownValues(item, builtin, [...path, index], holder);
  if (!isObject(value)) return;
  for (const [field, member] of Object.entries(value)) {
    if (typeof member === 'object' && !USER_DATA.includes(field))
      yield* unknownValues(member, builtin, [...path, field], field);
    if (typeof member !== 'string' || member === '') continue;
    const known = valuesOf(builtin, holder, field);
    if (known.length > 0 && !known.includes(member)) yield { path: [...path, field], value: member, known };
  }
}

import { isObject, type JsonObject } from '../../manifests/json.ts';
import { cannotUnmarshal } from '../fault.ts';
import {
  anyJson,
  type Infer,
  type InputShape,
  inputOf,
  integer,
  listOf,
  refuseValue,
  type Shape,
  struct,
  text,
  textNamed,
} from '../input.ts';
import type { Dialect } from './dialect.ts';

const int64 = integer('int64');

const pairs: Shape<JsonObject> = {
  goType: 'v1beta1.MapTransform',
  zero: {},
  decode: (value, path) =>
    isObject(value) ? value : refuseValue(value, pairs.goType, path, cannotUnmarshal(value, 'map[string]v1.JSON')),
};

const transform = struct('v1beta1.Transform', {
  type: textNamed('v1beta1.TransformType'),
  math: struct('v1beta1.MathTransform', {
    type: textNamed('v1beta1.MathTransformType'),
    multiply: int64,
    clampMin: int64,
    clampMax: int64,
  }),
  map: pairs,
  match: struct('v1beta1.MatchTransform', {
    patterns: listOf(
      struct('v1beta1.MatchTransformPattern', {
        type: textNamed('v1beta1.MatchTransformPatternType'),
        literal: text,
        regexp: text,
        result: anyJson,
      }),
    ),
    fallbackValue: anyJson,
    fallbackTo: textNamed('v1beta1.MatchFallbackTo'),
  }),
  string: struct('v1beta1.StringTransform', {
    type: textNamed('v1beta1.StringTransformType'),
    fmt: text,
    convert: textNamed('v1beta1.StringConversionType'),
    trim: text,
    regexp: struct('v1beta1.StringTransformRegexp', { match: text, group: integer('int') }),
    join: struct('v1beta1.StringTransformJoin', { separator: text }),
    replace: struct('v1beta1.StringTransformReplace', { search: text, replace: text }),
  }),
  convert: struct('v1beta1.ConvertTransform', {
    toType: textNamed('v1beta1.TransformIOType'),
    format: textNamed('v1beta1.ConvertTransformFormat'),
  }),
});

const patchFields = {
  type: textNamed('v1beta1.PatchType'),
  fromFieldPath: text,
  combine: struct('v1beta1.Combine', {
    variables: listOf(struct('v1beta1.CombineVariable', { fromFieldPath: text })),
    strategy: textNamed('v1beta1.CombineStrategy'),
    string: struct('v1beta1.StringCombine', { fmt: text }),
  }),
  toFieldPath: text,
  transforms: listOf(transform),
  policy: struct('v1beta1.PatchPolicy', {
    fromFieldPath: textNamed('v1beta1.FromFieldPathPolicy'),
    toFieldPath: textNamed('v1beta1.ToFieldPathPolicy'),
  }),
};

const composedPatch = struct('v1beta1.ComposedPatch', { ...patchFields, patchSetName: text });

const connectionDetail = struct('v1beta1.ConnectionDetail', {
  name: text,
  type: textNamed('v1beta1.ConnectionDetailType'),
  fromConnectionSecretKey: text,
  fromFieldPath: text,
  value: text,
});

const readinessCheck = struct('v1beta1.ReadinessCheck', {
  type: textNamed('v1beta1.ReadinessCheckType'),
  fieldPath: text,
  matchString: text,
  matchInteger: int64,
  matchCondition: struct('v1beta1.MatchConditionReadinessCheck', {
    type: textNamed('v2.ConditionType'),
    status: textNamed('v1.ConditionStatus'),
  }),
});

const secretRef = struct('v1beta1.WriteConnectionSecretToRef', {
  name: text,
  namespace: text,
  patches: listOf(struct('v1beta1.ConnectionSecretPatch', patchFields)),
});

const templateFields = {
  name: text,
  base: anyJson,
  patches: listOf(composedPatch),
  connectionDetails: listOf(connectionDetail),
  readinessChecks: listOf(readinessCheck),
};
const template = struct('v1beta1.ComposedTemplate', templateFields);

const commonFields = {
  patchSets: listOf(
    struct('v1beta1.PatchSet', { name: text, patches: listOf(struct('v1beta1.PatchSetPatch', patchFields)) }),
  ),
  environment: struct('v1beta1.Environment', { patches: listOf(struct('v1beta1.EnvironmentPatch', patchFields)) }),
};
const stockFields = { ...commonFields, resources: listOf(template), writeConnectionSecretToRef: secretRef };
const stockInput = inputOf('v1beta1.Resources', stockFields);

const conditionObject = struct('v1beta1.ConditionSpec', { expression: text });

export type Condition = string | Infer<typeof conditionObject>;
export type TransformSpec = Infer<typeof transform>;
export type PatchSpec = Infer<typeof composedPatch>;
export type ConnectionDetailSpec = Infer<typeof connectionDetail>;
export type ReadinessCheckSpec = Infer<typeof readinessCheck>;
export type SecretRefSpec = Infer<typeof secretRef>;
export type TemplateSpec = Infer<typeof template> & { readonly condition?: Condition };
export type Input = Omit<Infer<typeof stockInput>, 'resources'> & {
  readonly resources?: readonly TemplateSpec[];
  readonly condition?: Condition;
};

function forkInput(condition: Shape<Condition>): InputShape<Input> {
  const resources = listOf(struct(template.goType, { ...templateFields, condition }));
  const sdk = { protocol: 'v1beta1', unknownFields: 'ignore' } as const;
  return inputOf(stockInput.goType, { ...commonFields, resources, condition }, sdk);
}

export const inputShapes: Readonly<Record<Dialect, InputShape<Input>>> = {
  stock: stockInput,
  // A shape of its own, since a decoded input belongs to one dialect.
  'early-stock': inputOf(stockInput.goType, stockFields, { protocol: 'v1beta1' }),
  fork: forkInput(text),
  'early-fork': forkInput(conditionObject),
  // The API server pruned unknown fields from a Composition.
  native: inputOf(stockInput.goType, stockFields, { unknownFields: 'ignore' }),
};

export function patchTypeOf(patch: PatchSpec): string {
  return patch.type || 'FromCompositeFieldPath';
}

/** An object of a function's input in which one field chooses which of the others are read. */
export interface Choice {
  readonly by: string;
  readonly byDefault?: string;
  /** For each value of that field. One that is not listed here is not judged. */
  readonly reads: Readonly<Record<string, readonly string[]>>;
}

/** By the name of the field that holds the object, or the list of them. The input itself has none. */
type Choices = Readonly<Record<string, Choice>>;

/** What these hold may look like a part of the input. */
export const USER_DATA: readonly string[] = [
  'base',
  'params',
  'defaultData',
  'map',
  'result',
  'fallbackValue',
  'metadata',
];

const FIELD_PATCH = ['fromFieldPath', 'toFieldPath', 'transforms', 'policy'];
// With no `toFieldPath`, a combine patch writes to its `fromFieldPath`.
const COMBINE_PATCH = [...FIELD_PATCH, 'combine'];
const DIRECTIONS = ['FromComposite', 'ToComposite', 'FromEnvironment', 'ToEnvironment'];

const PATCH_AND_TRANSFORM: Choices = {
  patches: {
    by: 'type',
    byDefault: 'FromCompositeFieldPath',
    reads: {
      ...Object.fromEntries(DIRECTIONS.map((direction) => [`${direction}FieldPath`, FIELD_PATCH])),
      ...Object.fromEntries(DIRECTIONS.map((direction) => [`Combine${direction}`, COMBINE_PATCH])),
      PatchSet: ['patchSetName'],
    },
  },
  transforms: {
    by: 'type',
    reads: { map: ['map'], match: ['match'], math: ['math'], string: ['string'], convert: ['convert'] },
  },
  string: {
    by: 'type',
    reads: {
      Format: ['fmt'],
      Convert: ['convert'],
      TrimPrefix: ['trim'],
      TrimSuffix: ['trim'],
      Regexp: ['regexp'],
      Join: ['join'],
      Replace: ['replace'],
    },
  },
  math: { by: 'type', reads: { Multiply: ['multiply'], ClampMin: ['clampMin'], ClampMax: ['clampMax'] } },
  patterns: { by: 'type', byDefault: 'literal', reads: { literal: ['literal'], regexp: ['regexp'] } },
  connectionDetails: {
    by: 'type',
    reads: {
      FromValue: ['value'],
      FromConnectionSecretKey: ['fromConnectionSecretKey'],
      FromFieldPath: ['fromFieldPath'],
    },
  },
  readinessChecks: {
    by: 'type',
    reads: {
      MatchString: ['fieldPath', 'matchString'],
      MatchInteger: ['fieldPath', 'matchInteger'],
      MatchCondition: ['matchCondition'],
      MatchTrue: ['fieldPath'],
      MatchFalse: ['fieldPath'],
      NonEmpty: ['fieldPath'],
      None: [],
    },
  },
};

const SOURCE: Choice = { by: 'type', byDefault: 'Reference', reads: { Reference: ['ref'], Selector: ['selector'] } };
const LABEL_MATCHER: Choice = {
  by: 'type',
  byDefault: 'FromCompositeFieldPath',
  reads: { FromCompositeFieldPath: ['valueFromFieldPath'], Value: ['value'] },
};

/** By the name of the built-in. */
export const INPUT_CHOICES: Readonly<Record<string, Choices>> = {
  'function-patch-and-transform': PATCH_AND_TRANSFORM,
  'function-conditional-patch-and-transform': PATCH_AND_TRANSFORM,
  'function-environment-configs': {
    environmentConfigs: SOURCE,
    matchLabels: LABEL_MATCHER,
    selector: {
      by: 'mode',
      byDefault: 'Single',
      reads: { Single: [], Multiple: ['minMatch', 'maxMatch', 'sortByFieldPath'] },
    },
  },
  'function-extra-resources': { extraResources: SOURCE, matchLabels: LABEL_MATCHER },
  'function-go-templating': {
    '': { by: 'source', reads: { Inline: ['inline'], FileSystem: ['fileSystem'], Environment: ['environment'] } },
  },
  'function-kcl': {
    spec: {
      by: 'target',
      byDefault: 'Default',
      reads: { PatchResources: ['resources'], Default: [], Resources: [], PatchDesired: [], XR: [] },
    },
  },
};

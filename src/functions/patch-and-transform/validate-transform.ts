import { GoError } from '../../languages/go/errors.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type Dialect, isEarly } from './dialect.ts';
import type { TransformSpec } from './input.ts';
import { firstIn, invalid, type Problem, required, under } from './problem.ts';

type Specs = Required<TransformSpec>;

export function checkTransform(transform: TransformSpec, dialect: Dialect): Problem | undefined {
  const check = <T>(
    type: string,
    spec: T | undefined,
    checkSpec: (spec: T) => Problem | undefined,
  ): Problem | undefined =>
    spec === undefined
      ? required([type], `given transform type ${type} requires configuration`)
      : under([type], checkSpec(spec));
  switch (transform.type) {
    case 'math':
      return check('math', transform.math, checkMath);
    case 'map':
      return check('map', transform.map, checkMap);
    case 'match':
      return check('match', transform.match, checkMatch);
    case 'string':
      return check('string', transform.string, (spec) => checkString(spec, dialect));
    case 'convert':
      return check('convert', transform.convert, checkConvert);
    default:
      return invalid(['type'], transform.type, 'unknown transform type');
  }
}

const mathOperands = {
  Multiply: { field: 'multiply', name: 'multiply' },
  ClampMin: { field: 'clampMin', name: 'clamp min' },
  ClampMax: { field: 'clampMax', name: 'clamp max' },
} as const;

export function checkMath(math: Specs['math']): Problem | undefined {
  if (!math.type) return required(['type'], 'math transform type is required');
  const operand = own(mathOperands, math.type);
  if (operand === undefined) return invalid(['type'], math.type, 'unknown math transform type');
  if (math[operand.field] !== undefined) return undefined;
  return required([operand.field], `must specify a value if a ${operand.name} math transform is specified`);
}

function checkMap(pairs: Specs['map']): Problem | undefined {
  if (Object.keys(pairs).length > 0) return undefined;
  return { ...required(['pairs'], 'at least one pair must be specified if a map transform is specified'), path: [] };
}

function checkMatch({ patterns }: Specs['match']): Problem | undefined {
  if (!patterns?.length) {
    return required(['patterns'], 'at least one pattern must be specified if a match transform is specified');
  }
  return firstIn('patterns', patterns, ({ type, literal, regexp }) => {
    if (!type || type === 'literal') {
      return literal === undefined ? required(['literal'], 'literal pattern type requires a literal') : undefined;
    }
    if (type !== 'regexp') return invalid(['type'], type, 'unknown pattern type');
    if (regexp === undefined) return required(['regexp'], 'regexp pattern type requires a regexp');
    return checkRegexp(['regexp'], regexp);
  });
}

function checkRegexp(path: Path, pattern: string): Problem | undefined {
  try {
    compileRegexp(pattern);
    return undefined;
  } catch (error) {
    if (error instanceof GoError) return invalid(path, pattern, 'invalid regexp');
    throw error;
  }
}

const stringOperands = {
  Format: { field: 'fmt', need: 'format transform requires a format' },
  Convert: { field: 'convert', need: 'convert transform requires a conversion type' },
  TrimPrefix: { field: 'trim', need: 'trim transform requires a trim value' },
  TrimSuffix: { field: 'trim', need: 'trim transform requires a trim value' },
  Regexp: { field: 'regexp', need: 'regexp transform requires a regexp' },
  Join: { field: 'join', need: 'join transform requires a join' },
  Replace: { field: 'replace', need: 'replace transform requires a replace' },
} as const;

/** Whether a type of string transform exists. The early dialects are older than two of them, and Crossplane never had one. */
function hasStringType(type: string, dialect: Dialect): boolean {
  if (type === 'Replace' && dialect === 'native') return false;
  return Object.hasOwn(stringOperands, type) && !(isEarly(dialect) && (type === 'Join' || type === 'Replace'));
}

function checkString(spec: Specs['string'], dialect: Dialect): Problem | undefined {
  const { type } = spec;
  if (!type) return required(['type'], 'string transform type is required');
  const operand = hasStringType(type, dialect) ? own(stringOperands, type) : undefined;
  if (operand === undefined) return invalid(['type'], type, 'unknown string transform type');
  if (spec[operand.field] === undefined) return required([operand.field], operand.need);
  if (type === 'Replace' && !spec.replace?.search) {
    return required(['replace', 'search'], 'replace transform requires a search');
  }
  if (type !== 'Regexp') return undefined;
  const path = ['regexp', 'match'];
  return spec.regexp?.match
    ? checkRegexp(path, spec.regexp.match)
    : required(path, 'regexp transform requires a match');
}

const formats = ['none', 'quantity', 'json'];
const convertTypes = ['string', 'bool', 'int', 'int64', 'float64', 'object', 'array'];

export function checkConvert({ format = 'none', toType = '' }: Specs['convert']): Problem | undefined {
  if (!formats.includes(format)) return invalid(['format'], format, 'invalid format');
  return convertTypes.includes(toType) ? undefined : invalid(['toType'], toType, 'invalid type');
}

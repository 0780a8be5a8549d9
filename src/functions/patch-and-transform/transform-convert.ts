import { toText } from '../../languages/go/bytes.ts';
import { GoError } from '../../languages/go/errors.ts';
import { parseJson, unmarshalJson } from '../../languages/go/json.ts';
import { formatFloat } from '../../languages/go/strconv-float.ts';
import {
  type NumberFault,
  numberError,
  parseBool,
  parseFloat64,
  parseInteger,
} from '../../languages/go/strconv-parse.ts';
import { integerOf, Slice, StringMap, typeOf, type Value } from '../../languages/go/value.ts';
import { isList, isObject } from '../../manifests/json.ts';
import { approximateQuantity, parseQuantity } from '../../manifests/quantity.ts';
import { InputError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import { cannotUnmarshal, Fault } from '../fault.ts';
import type { TransformSpec } from './input.ts';
import { refuse } from './problem.ts';
import { checkConvert } from './validate-transform.ts';
import { truncate } from './values.ts';

export function convert(spec: Required<TransformSpec>['convert'], input: Value, at: Path): Value {
  refuse(checkConvert(spec), at);
  const { toType = '', format = 'none' } = spec;
  const scalar = integerOf(input) ?? input;
  if (typeof scalar === 'object') throw new Fault(`invalid input type ${typeOf(input)}`, at);
  const to = toType === 'int' ? 'int64' : toType;
  if (typeOf(scalar) === to) return input;
  const converted = typeof scalar === 'string' ? parse(scalar, to, format) : cast(scalar, to, format);
  if (converted !== undefined) return converted;
  throw new Fault(`conversion from ${typeOf(input)} to ${to} is not supported with format ${format}`, at);
}

function cast(input: boolean | number | bigint, to: string, format: string): Value | undefined {
  if (format !== 'none') return undefined;
  switch (to) {
    case 'string':
      return typeof input === 'number' ? formatFloat(input, 'f') : String(input);
    case 'bool':
      return Number(input) === 1;
    case 'int64':
      return truncate(Number(input));
    case 'float64':
      return Number(input);
    default:
      return undefined;
  }
}

function parse(text: string, to: string, format: string): Value | undefined {
  const parsed = (parser: string, result: bigint | number | boolean | NumberFault): Value => {
    if (typeof result === 'string') throw numberError(parser, text, result);
    return result;
  };
  switch (`${to} ${format}`) {
    case 'int64 none':
      return parsed('ParseInt', parseInteger(text));
    case 'bool none':
      return parsed('ParseBool', parseBool(text));
    case 'float64 none':
      return parsed('ParseFloat', parseFloat64(text));
    case 'float64 quantity':
      return parseQuantityAsFloat(text);
    case 'object json':
      return parseJsonAs(new StringMap(null), text);
    case 'array json':
      return parseJsonAs(new Slice(null), text);
    default:
      return undefined;
  }
}

function parseQuantityAsFloat(text: string): number {
  try {
    return approximateQuantity(parseQuantity(toText(text)));
  } catch (error) {
    throw error instanceof InputError ? new GoError(error.message) : error;
  }
}

/** `nil` is what `null` becomes, and its type is the one that the JSON must have. */
function parseJsonAs(nil: StringMap | Slice, text: string): Value {
  const json = parseJson(text);
  if (json === null) return nil;
  if (nil instanceof Slice ? isList(json) : isObject(json)) return unmarshalJson(text);
  throw new GoError(cannotUnmarshal(json, nil.type));
}

import { UnsupportedError } from '../../../support/errors.ts';
import { formatFloat } from '../../go/strconv-float.ts';
import { checkStringSize } from '../../limits.ts';
import { fail } from '../errors.ts';
import { Dict } from '../runtime/dict.ts';
import { display } from '../runtime/text.ts';
import { Float, type Int, isInt, type Keywords, type Value } from '../runtime/values.ts';

const FIELD = /\{\{|\}\}|\{([^{}:!]*)(?:![^{}:]*)?(?::([^{}]*))?\}|[{}]/g;
const SPECIFICATION = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([a-zA-Z%])?$/su;

/** `"…".format(…)`, after Python's. Only numbers heed what follows the colon. */
export function format(text: string, args: readonly Value[], keywords: Keywords): string {
  let nextPosition = 0;
  let length = 0;
  const argumentNamed = (name: string): Value => {
    if (/\D/.test(name)) return keywords?.has(name) ? keywords.get(name) : fail(`keyword argument '${name}' not found`);
    if (name !== '' && nextPosition > 0)
      fail('cannot switch from automatic field numbering to manual field specification');
    const position = name === '' ? nextPosition++ : Number(name);
    return position < args.length ? args[position] : fail('argument tuple index out of range');
  };
  return text.replace(FIELD, (whole, field?: string, specification?: string) => {
    if (field === undefined) return whole.length === 2 ? whole.charAt(0) : fail(`format error: a lone '${whole}'`);
    const [name = '', ...steps] = field.replaceAll(']', '').split(/[.[]/);
    const value = steps.reduce(partOf, argumentNamed(name));
    const isNumber = isInt(value) || value instanceof Float;
    const shown = isNumber ? formatNumber(value, specification ?? '') : display(value);
    length += shown.length;
    checkStringSize(length);
    return shown;
  });
}

function partOf(value: Value, step: string): Value {
  if (value instanceof Dict && value.has(step)) return value.get(step);
  return Array.isArray(value) && Number(step) < value.length ? value[Number(step)] : fail(`format error: no '${step}'`);
}

function formatNumber(value: Int | Float, specification: string): string {
  const [, fill, alignment, signRule, alternate, zero, width, grouping, precision, type] =
    SPECIFICATION.exec(specification) ?? fail(`invalid format specifier '${specification}'`);
  checkStringSize(Number(width ?? 0) + Number(precision ?? 0));
  const number = value instanceof Float ? value.value : value;
  const digits = digitsOf(value, type, precision === undefined ? undefined : Number(precision)).replace(/^-/, '');
  const isRadix = /[boxX]/.test(type ?? '');
  if (grouping && type === '%') fail('Separators only valid for numbers!');
  // KCL writes the sign twice for an int that is shown as a float.
  const signs = isInt(value) && /[efg%]/i.test(type ?? '') ? 2 : 1;
  const sign =
    (number < 0 ? '-' : (signRule ?? '').replace('-', '')).repeat(signs) + (alternate && isRadix ? `0${type}` : '');
  const body = grouping ? grouped(digits, grouping, isRadix) : digits;
  const room = Math.max(0, Number(width ?? 0) - sign.length - body.length);
  const padding = (count: number): string => (fill ?? (zero ? '0' : ' ')).repeat(count);
  switch (alignment ?? (zero ? '=' : '>')) {
    case '<':
      return sign + body + padding(room);
    case '=':
      return sign + padding(room) + body;
    case '^':
      return padding(Math.floor(room / 2)) + sign + body + padding(Math.ceil(room / 2));
    default:
      return padding(room) + sign + body;
  }
}

function digitsOf(value: Int | Float, type: string | undefined, precision: number | undefined): string {
  const radix = { b: 2, o: 8, d: 10, n: 10, x: 16, X: 16 }[type ?? 'd'];
  const number = value instanceof Float ? value.value : Number(value);
  const inCase = (digits: string): string => (type === type?.toLowerCase() ? digits : digits.toUpperCase());
  if (isInt(value) && radix !== undefined) return inCase(value.toString(radix));
  switch (type?.toLowerCase()) {
    case undefined:
      return Math.abs(number) >= 1e16 || (number !== 0 && Math.abs(number) < 1e-4)
        ? formatFloat(number, 'e')
        : display(value);
    case 'f':
      return formatFloat(number, 'f', precision ?? 6);
    case 'e':
      return inCase(formatFloat(number, 'e', precision ?? 6));
    case 'g':
      return inCase(formatFloat(number, 'g', Math.max(precision ?? 6, 1)));
    case '%':
      return `${formatFloat(number * 100, 'f', precision ?? 6)}%`;
    case 'c':
    case 'n':
      throw new UnsupportedError(`the format code '${type}' is not supported`);
    default:
      return fail(`Unknown format code '${type}' for object of type '${isInt(value) ? 'int' : 'float'}'`);
  }
}

function grouped(digits: string, separator: string, isRadix: boolean): string {
  return isRadix
    ? digits.replace(/\B(?=(?:.{4})+$)/g, separator)
    : digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, separator));
}

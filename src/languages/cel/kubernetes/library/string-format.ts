import { type CelList, type CelValue, isCelList, isCelMap, isCelType, isCelUint } from '@bufbuild/cel';
import { compareBytewise } from '../../../../manifests/json.ts';
import { UnsupportedError } from '../../../../support/errors.ts';
import { toBytes, toText } from '../../../go/bytes.ts';
import { formatFloat } from '../../../go/strconv-float.ts';
import { quote } from '../../../go/strconv-quote.ts';
import { standardLibrary } from '../standard.ts';

const radixes = new Map(Object.entries({ b: 2, o: 8, d: 10, x: 16, X: 16 }));

/** CEL's `format` method. What it is seldom used for, such as `%e`, is unsupported. */
export function format(template: string, values: CelList): string {
  let used = 0;
  return template.replace(/%(?:\.(\d+))?(.?)/gs, (clause, precision: string | undefined, verb: string) => {
    if (clause === '%%') return '%';
    const value = values.get(used++);
    if (value === undefined) throw new Error(`index ${used - 1} out of range`);
    const text = formatClause(verb, Number(precision ?? 6), isCelUint(value) ? value.value : value);
    if (text === undefined) throw new UnsupportedError(`Crosscheck cannot format this value with ${clause}`);
    return text;
  });
}

function formatClause(verb: string, precision: number, value: CelValue): string | undefined {
  if (verb === 's') return isCelList(value) || isCelMap(value) ? asLiteral(value) : asText(value);
  if (verb === 'f' && typeof value === 'number' && Number.isFinite(value) && precision < 100) {
    return formatFloat(value, 'f', precision).replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US'));
  }
  const radix = radixes.get(verb);
  const digits = radix === undefined ? undefined : asDigits(value, radix);
  return verb === 'X' ? digits?.toUpperCase() : digits;
}

function asDigits(value: CelValue, radix: number): string | undefined {
  if (typeof value === 'bigint') return value.toString(radix);
  if (typeof value === 'boolean' && radix === 2) return value ? '1' : '0';
  const isBytes = typeof value === 'string' || value instanceof Uint8Array;
  return isBytes && radix === 16 ? Buffer.from(value).toString('hex') : undefined;
}

function asText(value: CelValue): string | undefined {
  if (value === null) return 'null';
  if (isCelType(value)) return value.name;
  const text = standardLibrary().find('string')?.call(0, undefined, [value]);
  return typeof text === 'string' ? text : undefined;
}

/** Within a list or map, values are written as in CEL source. */
function asLiteral(value: CelValue): string | undefined {
  if (typeof value === 'string') return toText(quote(toBytes(value)));
  if (typeof value === 'number') return Number.isFinite(value) ? formatFloat(value, 'f', 6) : undefined;
  if (isCelList(value)) return enclosed('[', [...value].map(asLiteral), ']');
  if (!isCelMap(value)) return typeof value !== 'object' || value === null ? String(value) : undefined;
  const entries = [...value]
    .map(([key, entry]) => ({ key: asLiteral(key) ?? '', entry: asLiteral(entry) }))
    .sort((left, right) => compareBytewise(left.key, right.key));
  return enclosed(
    '{',
    entries.map(({ key, entry }) => entry && `${key}:${entry}`),
    '}',
  );
}

function enclosed(open: string, parts: readonly (string | undefined)[], close: string): string | undefined {
  return parts.includes(undefined) ? undefined : open + parts.join(', ') + close;
}

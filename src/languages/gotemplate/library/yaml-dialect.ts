import { type Dialect, type Fault, Refusal, type Scalar } from '../../../manifests/yaml/dialect.ts';
import {
  BAD_MERGE,
  isMergeKey,
  isUint64,
  parseTimestamp,
  resolvePlain,
  resolveTagged,
  type Timestamp,
} from '../../../manifests/yaml/go-scalars.ts';
import { Lines } from '../../../manifests/yaml/lines.ts';
import { normalize } from '../../../manifests/yaml/read.ts';
import { groupBy } from '../../../support/group-by.ts';
import { toBytes, toText } from '../../go/bytes.ts';
import { second } from '../../go/duration.ts';
import { GoError } from '../../go/errors.ts';
import { show, sprintf } from '../../go/format.ts';
import { quote } from '../../go/strconv-quote.ts';
import { Time } from '../../go/time.ts';
import { fixedZone, local, utc } from '../../go/time-zone.ts';
import { GoMap, Integer, InterfaceMap, int, Slice, StringMap, type Value } from '../../go/value.ts';

interface Key {
  readonly value: Value;
  /** Duplicates are found by how keys are written, so `1` repeats `"1"` but not `01`. */
  readonly text: string;
  readonly offset: number;
  readonly kind: 'string' | 'merge' | 'other';
}

interface Mapping {
  readonly keys: Key[];
  readonly values: Value[];
  /** The mappings that `<<` brings in, the strongest first. */
  sources: readonly GoMap[];
  /** How many duplicates were known before this mapping started. */
  readonly duplicatesBefore: number;
}

/** Go lists every pair of equal keys, which grows with the square of the text. */
const MAX_DUPLICATES_LISTED = 1000;

/** YAML as yaml.v3 decodes it into Go values. One instance reads one document. */
export class GoValueDialect implements Dialect<Value, Key, Mapping> {
  readonly lookahead = 2;
  private readonly duplicates: (readonly [first: Key, repeated: Key])[] = [];

  scalar(scalar: Scalar): Value {
    const { text, plain } = scalar;
    const tag = scalar.tag === '!' ? undefined : scalar.tag;
    if (tag === undefined && !plain) return toBytes(text);
    const timestamp = tag === undefined || tag === '!!timestamp' ? parseTimestamp(text) : undefined;
    if (timestamp !== undefined) return timeOf(timestamp, text);
    const value = tag === undefined ? resolvePlain(text, 'yaml.v3') : resolveTagged(scalar, tag, 'yaml.v3');
    if (typeof value === 'string') return toBytes(value);
    if (typeof value === 'bigint') return isUint64(value) ? new Integer(value, 'uint64') : int(value);
    return value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : value;
  }

  list(items: Value[]): Value {
    return new Slice(items);
  }

  key(scalar: Scalar): Key {
    const { text, offset, tag = '!' } = scalar;
    const value = this.scalar(scalar);
    if (isMergeKey(scalar)) return { value, text, offset, kind: 'merge' };
    const isString = typeof value === 'string' && (tag === '!' || tag === '!!str');
    return { value, text, offset, kind: isString ? 'string' : 'other' };
  }

  collectionKey(collection: Value, offset: number): Key {
    throw new Refusal(`invalid map key: ${toText(sprintf('%#v', [collection]))}`, offset);
  }

  startMapping(): Mapping {
    return { keys: [], values: [], sources: [], duplicatesBefore: this.duplicates.length };
  }

  set(mapping: Mapping, key: Key, value: Value, aliased: boolean): void {
    mapping.keys.push(key);
    mapping.values.push(value);
    if (key.kind !== 'merge') return;
    const sources: Value[] = value instanceof Slice && !aliased ? (value as Slice).items : [value];
    if (!sources.every((source) => source instanceof GoMap)) throw new Refusal(BAD_MERGE, key.offset);
    mapping.sources = sources;
  }

  endMapping(mapping: Mapping): Value {
    const { keys, values, sources } = mapping;
    const map = keys.some(({ kind }) => kind === 'other') ? new InterfaceMap() : new StringMap();
    for (const [index, { kind, value }] of keys.entries()) {
      if (kind !== 'merge') put(map, value, values[index] ?? null);
    }
    if (map instanceof InterfaceMap || map.size < keys.length) this.findDuplicates(mapping);
    for (const [key, value] of sources.flatMap((source) => source.entries())) {
      const name = map instanceof StringMap ? show(key) : key;
      if (map.lookup(name) === undefined && (key !== null || name === null)) put(map, name, value);
    }
    return map;
  }

  /** Templates change maps in place, so each alias needs its own. */
  copy(value: Value): Value {
    if (value instanceof Slice) return new Slice((value as Slice).items.map((item) => this.copy(item)));
    if (!(value instanceof GoMap)) return value;
    const map = value instanceof StringMap ? new StringMap() : new InterfaceMap();
    for (const [key, member] of value.entries()) put(map, key, this.copy(member));
    return map;
  }

  word({ stage, problem, noticed, context }: Fault): string {
    const { line } = context.line > 1 ? context : noticed;
    if (stage === 'value' || line === 1) return `yaml: ${problem}`;
    return `yaml: line ${stage === 'scanner' ? line : line - 1}: ${problem}`;
  }

  /** Go reports duplicate keys together, and only if nothing else is wrong. */
  reportDuplicates(text: string): void {
    if (this.duplicates.length === 0) return;
    const lines = new Lines(normalize(text));
    const lineOf = ({ offset }: Key): number => lines.positionOf(offset).line;
    const reports = this.duplicates.map(
      ([first, repeated]) =>
        `line ${lineOf(repeated)}: mapping key ${quote(toBytes(repeated.text))} already defined at line ${lineOf(first)}`,
    );
    throw new GoError(['yaml: unmarshal errors:', ...reports].join('\n  '));
  }

  private findDuplicates({ keys, duplicatesBefore }: Mapping): void {
    const namesakes = groupBy(keys.toReversed(), (key) => key.text);
    if (namesakes.size === keys.length) return;
    // Go does not look inside a mapping that has duplicates.
    this.duplicates.length = duplicatesBefore;
    for (const key of keys) {
      const later = namesakes.get(key.text) ?? [];
      later.pop();
      if (this.duplicates.length >= MAX_DUPLICATES_LISTED) return;
      for (const repeated of later.toReversed()) this.duplicates.push([key, repeated]);
    }
  }
}

function put(map: StringMap | InterfaceMap, key: Value, value: Value): void {
  if (map instanceof InterfaceMap) map.set(key, value);
  else if (typeof key === 'string') map.set(key, value);
}

function timeOf({ seconds, nanoseconds, zoneOffset }: Timestamp, text: string): Time {
  // Go prefers the local zone, which is UTC here, for a written offset that matches it.
  const zone = zoneOffset !== 0 ? fixedZone('', zoneOffset) : /[-+]00:00$/.test(text) ? local : utc;
  return new Time({ unixNanoseconds: BigInt(seconds) * second + BigInt(nanoseconds), zone });
}

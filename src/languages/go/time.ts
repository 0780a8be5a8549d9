import { own } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { formatDuration, hour, minute, second } from './duration.ts';
import { GoError } from './errors.ts';
import { define, type FunctionTable, type GoFunction } from './function.ts';
import { floorDivide, type Instant, instantAt, monthNames, type Reading, read, weekdayNames } from './time-calendar.ts';
import { formatTime, rfc3339Nano } from './time-layout.ts';
import { local, utc, type Zone } from './time-zone.ts';
import { type Boxed, type Field, Integer, int, integerOf, Struct, type Value } from './value.ts';

/** Midnight at the start of the year 1, which is Go's zero time. */
const zeroNanoseconds = -62_135_596_800n * second;
const longestDuration = 2n ** 63n - 1n;

/** Go's `time.Time`, without a monotonic clock reading. */
export class Time extends Struct implements Instant {
  readonly type = 'time.Time';
  readonly unixNanoseconds: bigint;
  readonly zone: Zone;

  constructor({ unixNanoseconds, zone }: Instant = { unixNanoseconds: zeroNanoseconds, zone: utc }) {
    super();
    this.unixNanoseconds = unixNanoseconds;
    this.zone = zone;
  }

  static fromUnix(count: bigint, unit: bigint): Time {
    return new Time({ unixNanoseconds: count * unit, zone: local });
  }

  /** Whole units since the epoch. */
  toUnix(unit: bigint): bigint {
    return BigInt.asIntN(64, floorDivide(this.unixNanoseconds, unit));
  }

  in(zone: Zone): Time {
    return new Time({ unixNanoseconds: this.unixNanoseconds, zone });
  }

  add(nanoseconds: bigint): Time {
    return new Time({ unixNanoseconds: this.unixNanoseconds + nanoseconds, zone: this.zone });
  }

  since(earlier: Time): bigint {
    return clampDuration(this.unixNanoseconds - earlier.unixNanoseconds);
  }

  fields(): readonly Field[] {
    const seconds = floorDivide(this.unixNanoseconds - zeroNanoseconds, second);
    return [
      { name: 'wall', value: new Integer(BigInt(read(this).nanosecond), 'uint64') },
      { name: 'ext', value: seconds },
      { name: 'loc', value: this.zone === utc ? null : new Location(this.zone) },
    ];
  }

  override stringer(): string {
    return formatTime(this, '2006-01-02 15:04:05.999999999 -0700 MST');
  }

  override marshalJson(): Value {
    const text = formatTime(this, rfc3339Nano);
    if (/^\d{4}-/.test(text)) return text;
    throw new GoError(
      'json: error calling MarshalJSON for type time.Time: Time.MarshalJSON: year outside of range [0,9999]',
    );
  }

  override method(name: string): GoFunction | undefined {
    if (/^(?:Append|Marshal|Gob|GoString|IsDST)/.test(name)) {
      throw new UnsupportedError(`the method ${name} of time.Time is not supported`);
    }
    return own(timeMethods(this), name);
  }
}

function timeMethods(time: Time): FunctionTable {
  const part = (name: keyof Reading): GoFunction => define([], () => int(Number(read(time)[name])));
  const withTime = (body: (difference: bigint) => Value): GoFunction =>
    define(['time.Time'], (other) => body(time.since(other as Time)));
  const sinceZero = time.unixNanoseconds - zeroNanoseconds;
  const excess = (unit: bigint): bigint => (unit > 0n ? sinceZero - floorDivide(sinceZero, unit) * unit : 0n);
  return {
    Year: part('year'),
    Month: define([], () => new Named(read(time).month, 'time.Month')),
    Day: part('day'),
    Hour: part('hour'),
    Minute: part('minute'),
    Second: part('second'),
    Nanosecond: part('nanosecond'),
    YearDay: part('yearDay'),
    Weekday: define([], () => new Named(read(time).weekday, 'time.Weekday')),
    Unix: define([], () => time.toUnix(second)),
    UnixMilli: define([], () => time.toUnix(1_000_000n)),
    UnixMicro: define([], () => time.toUnix(1000n)),
    UnixNano: define([], () => time.toUnix(1n)),
    IsZero: define([], () => sinceZero === 0n),
    String: define([], () => time.stringer()),
    Format: define(['string'], (layout) => formatTime(time, layout)),
    UTC: define([], () => time.in(utc)),
    Local: define([], () => time.in(local)),
    Location: define([], () => new Location(time.zone)),
    In: define(['*time.Location'], (location) => time.in((location as Location).zone)),
    After: withTime((difference) => difference > 0n),
    Before: withTime((difference) => difference < 0n),
    Equal: withTime((difference) => difference === 0n),
    Compare: withTime((difference) => int(Math.sign(Number(difference)))),
    Sub: withTime((difference) => new Duration(difference)),
    Add: withDuration((duration) => time.add(duration)),
    Truncate: withDuration((unit) => time.add(-excess(unit))),
    Round: withDuration((unit) => time.add((unit > 0n && excess(unit) * 2n >= unit ? unit : 0n) - excess(unit))),
    AddDate: define(['int', 'int', 'int'], (years, months, days) => {
      const now = read(time);
      const moved = { ...now, year: now.year + years, month: now.month + months, day: now.day + days };
      return new Time(instantAt(moved, time.zone));
    }),
  };
}

function withDuration(body: (nanoseconds: bigint) => Value): GoFunction {
  return define(['time.Duration'], (duration: Boxed) => body(integerOf(duration) ?? 0n));
}

function clampDuration(nanoseconds: bigint): bigint {
  if (nanoseconds > longestDuration) return longestDuration;
  return nanoseconds < -longestDuration ? -longestDuration - 1n : nanoseconds;
}

/** Go's `Duration.Round`: halves go away from zero. */
export function roundDuration(nanoseconds: bigint, unit: bigint): bigint {
  if (unit <= 0n) return nanoseconds;
  const half = nanoseconds < 0n ? -unit : unit;
  return clampDuration(((nanoseconds * 2n + half) / (unit * 2n)) * unit);
}

export class Duration extends Integer {
  constructor(nanoseconds: bigint) {
    super(nanoseconds, 'int64', 'time.Duration');
  }

  override stringer(): string {
    return formatDuration(this.value);
  }

  override method(name: string): GoFunction | undefined {
    const { value } = this;
    const fractional = (unit: bigint): GoFunction =>
      define([], () => Number(value / unit) + Number(value % unit) / Number(unit));
    const methods: FunctionTable = {
      Hours: fractional(hour),
      Minutes: fractional(minute),
      Seconds: fractional(second),
      Milliseconds: define([], () => value / 1_000_000n),
      Microseconds: define([], () => value / 1000n),
      Nanoseconds: define([], () => value),
      String: define([], () => this.stringer()),
      Abs: define([], () => new Duration(clampDuration(value < 0n ? -value : value))),
      Round: withDuration((unit) => new Duration(roundDuration(value, unit))),
      Truncate: withDuration((unit) => new Duration(unit > 0n ? value - (value % unit) : value)),
    };
    return own(methods, name);
  }
}

/** A month or weekday: a number that prints as its name. */
class Named extends Integer {
  constructor(value: number, type: 'time.Month' | 'time.Weekday') {
    super(BigInt(value), 'int', type);
  }

  override stringer(): string {
    const number = Number(this.value);
    return (this.type === 'time.Month' ? monthNames[number - 1] : weekdayNames[number]) ?? '';
  }

  override method(name: string): GoFunction | undefined {
    return name === 'String' ? define([], () => this.stringer()) : undefined;
  }
}

class Location extends Struct {
  readonly type = '*time.Location';
  readonly zone: Zone;

  constructor(zone: Zone) {
    super();
    this.zone = zone;
  }

  fields(): readonly Field[] {
    return [{ name: 'name', value: this.zone.name }];
  }

  override stringer(): string {
    return this.zone.name;
  }

  override method(name: string): GoFunction | undefined {
    return name === 'String' ? define([], () => this.stringer()) : undefined;
  }
}

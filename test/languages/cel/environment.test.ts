import { CelScalar, celFunc } from '@bufbuild/cel';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Environment } from '../../../src/languages/cel/environment.ts';
import { CelFailure } from '../../../src/languages/cel/errors.ts';
import { parseStandard } from '../../../src/languages/cel/parser.ts';
import { dynType, formatType, intType, listOf, messageType } from '../../../src/languages/cel/types.ts';
import { fromJson } from '../../../src/languages/cel/values.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';

const environment = new Environment({
  variables: { data: dynType, box: messageType('shop.Box', { sizes: listOf(intType) }) },
});
const data = JSON.parse(
  '{"count":3,"none":null,"list":[1,2,3],"a-b":"//","map":{"constructor":1,"__proto__":{"key":2}}}',
);
const evaluate = (source, value = data) => environment.compile(source).evaluate({ data: fromJson(value) });

function failureOf(source) {
  try {
    evaluate(source);
  } catch (error) {
    return error;
  }
  throw new Error(`${source} did not fail`);
}

describe('evaluation', () => {
  it.each([
    'data.count == 3 && data.count + 1.0 == 4.0 && data.count > 2',
    'has(data.none) && "none" in data && data.none == null',
    'has({"a": null}.a) && "a" in {"a": null}',
    '!has(data.count.x) && !has(data.none.x) && !(null in data.map)',
    'data.map.constructor == 1 && data.map.__proto__.key == 2 && !has(data.map.toString) && size(data.map) == 2',
    'data.map == {"constructor": 1, "__proto__": {"key": 2}}',
    'data.list[1.0] == 2 && data.list[2u] == 3',
    'data.missing == 1 || true',
    'data.list.map(x, data.list.filter(y, y < x)) == [[], [1], [1, 2]]',
    'data.list.map(x, x > 1, x * 2.0) + [0.0] == [4.0, 6.0, 0.0]',
    'data.`a-b` == "//" // a comment\n// and another',
    'matches("ABC", "(?i)^abc$") && "b".matches("[[:alpha:]]")',
    'string(1000000.0) == "1e+06" && string(data.count) == "3" && bool("T")',
    'timestamp(60) == timestamp("1970-01-01T00:01:00Z")',
    'int(duration("1s")) == 1000000000 && duration("1.5s").getMilliseconds() == 1500',
    '"\\uFFFF" < "😀"',
  ])('holds: %s', (source) => {
    expect(evaluate(source)).toBe(true);
  });

  it.each([
    ['data.missing', 'no such key: missing'],
    ['has(data.missing.x)', 'no such key: missing'],
    ['data.map[1]', 'no such key: 1'],
    ['data.list[3]', 'index out of bounds: 3'],
    ['data.list[0.5]', 'unsupported index value 0.5 in list'],
    ['data.list[true]', "unsupported index type 'bool' in list"],
    ['has(data.list.x)', "unsupported index type 'string' in list"],
    ['data.count + 1', 'no such overload'],
    ['int(data.count) / 0', 'division by zero'],
    ['int("")', "type conversion error from 'string' to 'int'"],
    ['double("many")', "type conversion error from 'string' to 'double'"],
    ['"a".matches("(")', 'error parsing regexp: missing closing ): `(`'],
  ])('fails: %s', (source, message) => {
    expect(failureOf(source)).toMatchObject({ stage: 'evaluation', message });
  });

  it('maps and filters long lists, and starts afresh each time', () => {
    const long = Array.from({ length: 30_000 }, (_, index) => index);
    const source = 'data.map(x, x + 1.0).filter(x, x > 1.0).exists(x, x == 30000.0) && size(data.map(x, x)) == 30000';
    expect([evaluate(source, long), evaluate(source, long)]).toEqual([true, true]);
  });

  it('converts only what it reads', () => {
    const unread = {
      get inner() {
        throw new Error('read');
      },
    };
    expect(evaluate('data.wanted && has(data.unread)', { wanted: true, unread })).toBe(true);
  });
});

describe('checking', () => {
  it.each([
    ['data.count', 'dyn'],
    ['data.count > 1', 'bool'],
    ['data.count + 1', 'int'],
    ['data.count + data.count', 'dyn'],
    ['true ? data.flag : false', 'dyn'],
    ['box.sizes.map(size, size > 1)', 'list(bool)'],
    ['box.sizes[0]', 'int'],
    ['[[1], []]', 'list(list(int))'],
    ['{"a": 1, "b": "c"}', 'map(string, dyn)'],
    ['type(1)', 'type(int)'],
    ['box != null', 'bool'],
  ])('types %s as %s', (source, type) => {
    expect(formatType(environment.compile(source).type)).toBe(type);
  });

  it.each([
    ['constructor', 'check', "1:1: undeclared reference to 'constructor' (in container '')"],
    ['"A".lowerAscii()', 'check', "1:15: undeclared reference to 'lowerAscii'"],
    ['box.sizes.existsOne(x, true)', 'check', "1:20: undeclared reference to 'existsOne'"],
    ['has(box.size)', 'check', "1:4: undefined field 'size'"],
    ['box.sizes.first', 'check', "1:10: type 'list(int)' does not support field selection"],
    ['1 < 2.0', 'check', "1:3: found no matching overload for '_<_' applied to '(int, double)'"],
    ['"a" in box.sizes', 'check', "1:5: found no matching overload for '@in' applied to '(string, list(int))'"],
    ['data.startsWith(1)', 'check', "1:16: found no matching overload for 'startsWith' applied to 'dyn.(int)'"],
    ['true && 1', 'check', "1:9: expected type 'bool' but found 'int'"],
    ['box.all(x, true)', 'check', "1:1: expression of type 'shop.Box' cannot be range of a comprehension"],
    ['has(data["a"])', 'parse', '1:9: invalid argument to has() macro'],
    ['data.all(1, true)', 'parse', '1:10: argument must be a simple name'],
    ['9223372036854775808', 'parse', '1:1: invalid int literal'],
    ['data = 1', 'parse', '1:6: Syntax error'],
  ])('refuses %s', (source, stage, message) => {
    expect(failureOf(source)).toMatchObject({ stage, message: expect.stringContaining(`ERROR: <input>:${message}`) });
  });

  it('reports every mistake, and points at each', () => {
    expect(failureOf('true &&\n  nope &&\n  1 == ""')).toMatchObject({
      position: { line: 2, column: 3 },
      message: [
        "ERROR: <input>:2:3: undeclared reference to 'nope' (in container '')",
        ' |   nope &&',
        ' | ..^',
        "ERROR: <input>:3:5: found no matching overload for '_==_' applied to '(int, string)'",
        ' |   1 == ""',
        ' | ....^',
      ].join('\n'),
    });
  });

  it('says what it cannot evaluate', () => {
    expect(failureOf('shop.Box{} == box')).toBeInstanceOf(UnsupportedError);
    expect(failureOf(`${'('.repeat(20_000)}1${')'.repeat(20_000)}`)).toBeInstanceOf(UnsupportedError);
  });
});

describe('an environment', () => {
  it('takes functions and a parser, and compiles an expression once', () => {
    const parsed = [];
    const custom = new Environment({
      functions: [celFunc('twice', [CelScalar.INT], CelScalar.INT, (number) => number * 2n)],
      parse(source) {
        parsed.push(source);
        return parseStandard(source.replace('half a dozen', '6'));
      },
    });
    const results = [1, 2].map(() => custom.compile('twice(half a dozen)').evaluate({}));
    expect({ results, parsed }).toEqual({ results: [12n, 12n], parsed: ['twice(half a dozen)'] });
  });

  it('ends any text in a value or a positioned failure', () => {
    const words = 'data box . list ( ) [ ] { } , : ? 1 2.0 "a" ` null true && == < + - ! in has all map x // é';
    const texts = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 8 }).map((tokens) => tokens.join(''));
    const endingOf = (source) => {
      try {
        return evaluate(source) === undefined ? 'nothing' : 'a value';
      } catch (error) {
        if (error instanceof UnsupportedError) return 'unsupported';
        return error instanceof CelFailure ? `a failure on line ${error.position?.line}` : error;
      }
    };
    fc.assert(
      fc.property(texts, (source) => {
        expect(endingOf(source)).toBeOneOf(['a value', 'a failure on line 1', 'unsupported']);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe.each(['UTC', 'America/New_York', 'Australia/Sydney'])('timestamps on a host in %s', (hostZone) => {
  afterEach(() => vi.unstubAllEnvs());

  it.each([
    ['2024-03-10T02:30:00Z', 'getHours()', 2n],
    ['2024-10-06T02:30:00Z', 'getHours("UTC")', 2n],
    ['2024-07-01T00:30:00Z', 'getDayOfYear()', 182n],
    ['2024-07-01T22:30:00Z', 'getDate("Europe/Paris")', 2n],
    ['2024-07-01T22:30:00Z', 'getHours("Europe/Paris")', 0n],
    ['2024-01-01T00:15:00Z', 'getFullYear("-00:30")', 2023n],
    ['2024-01-01T00:15:00Z', 'getMinutes("5:30")', 45n],
    ['0050-02-03T00:00:00.250Z', 'getFullYear()', 50n],
    ['1969-12-31T23:59:59.250Z', 'getMilliseconds()', 250n],
  ])('reads %s with %s', (time, getter, expected) => {
    vi.stubEnv('TZ', hostZone);
    expect(evaluate(`timestamp("${time}").${getter}`)).toBe(expected);
  });
});

it('names a time zone that does not exist', () => {
  expect(failureOf('timestamp(0).getHours("Mars/Olympus")').message).toBe('unknown time zone Mars/Olympus');
});

import { describe, expect, it } from 'vitest';
import { KclError, KclUnsupportedError } from '../../../src/languages/kcl/errors.ts';
import { documentsOf, errorOf, evaluate } from './evaluate.ts';

const imports =
  'base32 base64 collection crypto datetime file json manifests math net regex runtime template units yaml'
    .split(' ')
    .map((name) => `import ${name}\n`)
    .join('');
const world = { now: Date.UTC(2024, 1, 29, 13, 5), imports: { 'data/a.txt': 'é' }, variables: { STAGE: 'dev' } };
const resultOf = (expression, seed = '') => evaluate(`${imports}result = ${expression}`, { ...world, seed }).result;

describe('the library', () => {
  it.each([
    ['[len("é"), len({a = 1}), typeof(1.0), typeof(None)]', [2, 1, 'float', 'None']],
    [
      '[int("2Ki"), int("-ff", 16), int(2.9), float("1e2"), round(2.5), round(0.125, 2)]',
      [2048, -255, 2, 100, 3, 0.12],
    ],
    ['[sorted(["b", "a"]), max(1, 2.5), sum([[1], [2]], []), range(5, 0, -2)]', [['a', 'b'], 2.5, [1, 2], [5, 3, 1]]],
    [
      '[zip("ab", [1, 2, 3]), dict([["a", 1]], b=2), isunique([[1], [1]])]',
      [
        [
          ['a', 1],
          ['b', 2],
        ],
        { a: 1, b: 2 },
        false,
      ],
    ],
    ['reduce(lambda a, b {a * b}, [2, 3], 4)', 24],
    ['[option("none"), option("none", type="int", default="7")]', [null, 7]],

    [
      '[" a  b c ".split(None, 1), "a.b.c".rsplit(".", 1), "aaa".replace("a", "$&", 2)]',
      [['a', 'b c '], ['a.b', 'c'], '$&$&a'],
    ],
    ['["xxaxx".strip("x"), "o\'neil b".title(), "éa".find("a"), "-".join([1, None])]', ['a', "O'Neil B", 2, '1-None']],
    [
      '"{} {{}} {n:03d} {x[a]} {:>7.2f} {:,}".format("s", 1.5, 1234567, n=7, x={a = 1})',
      's {} 007 1    1.50 1,234,567',
    ],

    ['[base64.encode("é"), base64.decode("w6k"), base32.decode(base32.encode("é"))]', ['w6k=', 'é', 'é']],
    ['[crypto.md5("")[:8], crypto.sha256("")[:8], crypto.blake3("")[:8]]', ['d41d8cd9', 'e3b0c442', 'af1349b9']],
    ['json.encode({b = [1.0, None], a = Undefined, _c = "é"})', '{"b": [1.0, null], "_c": "é"}'],
    ['json.encode({b = [], a = [1]}, sort_keys=True, indent=1)', '{\n "a": [\n  1\n ],\n "b": []\n}'],
    ['str(json.decode(\'{"2": 1.0, "1": 1}\'))', "{'2': 1.0, '1': 1}"],
    ['[json.validate("{} x"), json.merge({a = 1, b = 2}, {a = None})]', [false, { b: 2 }]],
    ['yaml.encode({on = "1x", l = [{a = "x\\ny"}], e = {}})', "'on': '1x'\nl:\n- a: |-\n    x\n    y\ne: {}\n"],
    [
      'yaml.decode_all("a: yes\\nb: 010\\n---\\n[0x10, 1e3, ~]\\n---\\nc\\n")',
      [{ a: 'yes', b: '010' }, [16, 1000, null], 'c'],
    ],
    ['[math.ceil(1.2), math.gcd(-4, 6), math.pow(2, -1), math.log2(9)]', [2, 2, 0.5, 3]],
    ['[units.to_Mi(3 * units.Gi), units.to_m(0.5)]', ['3072Mi', '500m']],

    [
      '[regex.match("a-b", "-"), regex.match("é", r"^\\w$"), regex.match("ab", "^(?!a)"), regex.compile("(")]',
      [true, true, false, false],
    ],
    ['[regex.replace("a1b2", r"(?P<d>\\d)", r"<${d}$1>", 1), regex.split("a, b", r",\\s*")]', ['a<11>b2', ['a', 'b']]],
    [
      '[regex.findall("a=1 b=2", r"(\\w)=(\\d)"), regex.findall("a=1", r"(\\w)=")]',
      [
        [
          ['a', '1'],
          ['b', '2'],
        ],
        ['a='],
      ],
    ],

    ['net.CIDR_subnets("10.0.0.0/16", [8, 4, 8])', ['10.0.0.0/24', '10.0.16.0/20', '10.0.1.0/24']],
    ['[net.CIDR_subnet("fd00::/48", 16, 10), net.CIDR_host("10.0.0.0/24", -2)]', ['fd00:0:0:a::/64', '10.0.0.254']],
    [
      '[net.is_IP_in_CIDR("10.1.0.1", "10.0.0.0/16"), net.parse_CIDR("10.0.0.1/8"), net.split_host_port("[::1]:80")]',
      [false, {}, ['::1', '80']],
    ],

    ['[datetime.date(), datetime.now("%a %e %b %y")]', ['2024-02-29 13:05:00', 'Thu 29 Feb 24']],
    ['[datetime.validate("2023-02-29", "%F"), datetime.is_rfc3339("2024-02-29T00:00:00Z")]', [false, true]],
    [
      '[file.read("/data/../data/a.txt"), file.glob("**/*.txt"), file.exists("data"), file.exists("/etc")]',
      ['é', ['data/a.txt'], true, false],
    ],
    ['{stage = file.read_env("STAGE"), path = file.read_env("PATH")}', { stage: 'dev' }],
    ['runtime.catch(lambda {\n    assert False, "no"\n})', 'no'],
    [
      'template.execute("{{#each l}}{{@index}}{{#if (eq this ../x)}}{{this}}{{/if}}{{/each}}", {l = ["<", "b"], x = "<"})',
      '0&lt;1',
    ],
  ])('%s', (expression, expected) => {
    expect(resultOf(expression)).toEqual(expected);
  });

  it('prints a stream in place of the variables', () => {
    expect(documentsOf(`${imports}a = 1\nmanifests.yaml_stream([{b = 1}, {c = 2}])`)).toEqual([{ b: 1 }, { c: 2 }]);
  });

  it('draws each UUID from the seed', () => {
    const [first, second] = resultOf('[crypto.uuid(), crypto.uuid()]', 'a');
    expect(first).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect([second === first, resultOf('crypto.uuid()', 'a'), resultOf('crypto.uuid()', 'b') === first]).toEqual([
      false,
      first,
      false,
    ]);
  });

  it.each([
    'base64.decode("a b")',
    'json.decode("{")',
    'yaml.decode("a\\n---\\nb")',
    'int("1.5")',
    '"{".format()',
    'file.read("x")',
  ])('refuses %s', (expression) => {
    expect(errorOf(`${imports}a = ${expression}`)).toBeInstanceOf(KclError);
  });

  it.each([
    'file.write("a", "b")',
    'net.fqdn()',
    'regex.match("a", "(?>a)")',
    'datetime.now("%G")',
    'template.execute("{{> p}}")',
  ])('says that %s is not supported, even to runtime.catch', (expression) => {
    expect(errorOf(`${imports}a = runtime.catch(lambda {${expression}})`)).toBeInstanceOf(KclUnsupportedError);
  });
});

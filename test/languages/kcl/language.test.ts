import { describe, expect, it } from 'vitest';
import { KclUnsupportedError } from '../../../src/languages/kcl/errors.ts';
import { compileProgram } from '../../../src/languages/kcl/program.ts';
import { deepFreeze } from '../../support/freeze.ts';
import { documentsOf, errorOf, evaluate, resultOf } from './evaluate.ts';

describe('values', () => {
  it.each([
    ['[7 // -2, -7 % 3, 7 / 2, 1 << 40]', [-4, 2, 3.5, 2 ** 40]],
    ['str(9007199254740993 + 2)', '9007199254740995'],
    ['"${4 / 2} ${4 // 2} ${1e21}"', '2.0 2 1000000000000000000000.0'],
    ['str([1, "a", {b = "c"}, None])', "[1, a, {'b': 'c'}, None]"],
    ['["héllo"[1], "héllo"[::-2], [1, 2, 3][-2:]]', ['é', 'olh', [2, 3]]],
    ['[{}?.a, {b = 1}?.a, []?[0]]', [null, null]],
    ['{a = Undefined, b = None, _c = 1, d = lambda {1}}', { b: null }],
    ['[0 or "x", "a" and []]', ['x', []]],
    ['{"__proto__" = 1, constructor = 2}.constructor', 2],
    ['[k for k in {"2" = 0, "1" = 0}]', ['2', '1']],
    ['[x + y for x in [1, 2] if x > 1 for _, y in {a = 10}]', [12]],
    ['[all x in [] {False}, any k, v in {a = 1} {v == 1}, map x in [1] {x * 2}]', [true, true, [2]]],
    ['list(filter k, v in {a = 0, b = 1, c = 1} {v})', ['c', 'b']],
  ])('%s', (expression, expected) => {
    expect(resultOf(expression)).toEqual(expected);
  });

  it('reports an error where it happens', () => {
    expect(errorOf('_f = lambda x {\n    x.a.b\n}\nc = _f({})')).toMatchObject({
      message: "EvaluationError: invalid value 'UndefinedType' to load attribute 'b'",
      location: { line: 2, column: 9 },
    });
    expect(errorOf('a = 9223372036854775807 + 1').message).toContain('64 bit integer overflow');
  });
});

describe('merging', () => {
  it.each([
    ['{a.b = 1, a.c = 2}', { a: { b: 1, c: 2 } }],
    ['{a = {b = 1}} | {a = {c = 2}}', { a: { c: 2 } }],
    ['{a = {b = 1}} | {a: {c = 2}}', { a: { b: 1, c: 2 } }],
    ['{a = [1], a += [2], a[0] = 3}', { a: [3, 2] }],
    ['{**{a = 1}, **None, if True: a = 2}', { a: 2 }],
    ['{a = 1, b = a + 1, c = {d = b}}', { a: 1, b: 2, c: { d: 2 } }],
    ['[{k = 1, "v" = v} for k, v in {x = 2}]', [{ x: 1, v: 2 }]],
  ])('%s', (expression, expected) => {
    expect(resultOf(expression)).toEqual(expected);
  });

  it('refuses two different values under `:`', () => {
    expect(errorOf('a = {b: 1} | {b: 2}').message).toContain("conflicting values on the attribute 'b'");
  });

  it('copies on assignment, but merges into a variable that a dict holds', () => {
    expect(evaluate('_a = {x = 1}\n_b = _a\n_b.x = 2\na = _a')).toEqual({ a: { x: 1 } });
    expect(evaluate('_a = {x = 1}\n_b = {c = _a, c.y = 2}\na = _a')).toEqual({ a: { x: 1, y: 2 } });
  });
});

describe('the order of evaluation', () => {
  it.each([
    ['a later variable', 'a = _b + 1\n_b = 1', 2],
    ['the last assignment', '_b = 1\na = _b\n_b = 2', 2],
    ['the last assignment that applies', '_b = 1\nif False:\n    _b = 2\na = _b', 1],
    ['each append once', '_b = []\nif True:\n    _b += [1]\nif False:\n    _b += [2]\n_b += [3]\na = _b', [1, 3]],
    [
      'a replayed block twice',
      '_b = []\nif True:\n    _c = 1\n    if not _c:\n        _c = 2\n    _b += [1]\na = _b',
      [1, 1],
    ],
    ['statements in order inside a lambda', 'a = lambda {\n    b = 1\n    c = b\n    b = 2\n    c\n}()', 1],
    ['what a lambda captured', 'a = [f() for f in [lambda {x} for x in [1, 2]]]', [1, 2]],
    [
      "a caller's key before a top-level variable",
      '_n = 1\n_f = lambda {_n}\na = [{_n = 2, b = _f()}.b, _f()]',
      [2, 1],
    ],
  ])('sees %s', (_, text, expected) => {
    expect(evaluate(text).a).toEqual(expected);
  });
});

describe('schemas', () => {
  const schemas = `
mixin HostMixin:
    host: str = "\${name}.\${zone}"
schema Port:
    number: int
    check:
        0 < number < 65536, "out of range"
schema Base:
    kind: "Service"
    zone: str = "a"
    labels: {str:str} = {team = "core"}
schema Service(Base):
    mixin [HostMixin]
    url: str = "https://" + host
    name: str
    ports?: [Port]
`;

  it('inherit, mix in, and read attributes that come later', () => {
    expect(resultOf('Service {name = "db", labels.tier = "x"}', schemas)).toEqual({
      kind: 'Service',
      zone: 'a',
      labels: { team: 'core', tier: 'x' },
      url: 'https://db.a',
      name: 'db',
      host: 'db.a',
    });
  });

  it('work an instance out again when it is merged', () => {
    expect(resultOf('(Service {name = "db"} | {zone = "b"}).url', schemas)).toBe('https://db.b');
  });

  it.each([
    ['Service {}', "attribute 'name' of Service is required"],
    ['Service {name = "a", ports = [{number = 0}]}', 'Check failed on the condition: out of range'],
    [
      'Service {name = "a", ports = [{number = option("x", default="80")}]}',
      "expect int, got str in the attribute 'number'",
    ],
    ['Service {name = "a", ports = option("x", default=[{port = 1}])}', 'Port does not contain attribute port'],
  ])('refuse %s at the instance', (instance, reason) => {
    const { message, location } = errorOf(`a = ${instance}${schemas}`);
    expect([message, location.line]).toEqual([expect.stringMatching(reason), 1]);
  });

  it('take other keys under an index signature, and arguments', () => {
    const text = 'schema Sizes[unit]:\n    [key: str]: {str:} = {name = key + unit}\n';
    expect(resultOf('Sizes("!") {a.size = 1}', text)).toEqual({ a: { name: 'a!', size: 1 } });
  });

  it('join the parts of a unification', () => {
    expect(evaluate('schema A:\n    x: int\n    y: int\na: A {x = 1}\na: A {y = 2}')).toEqual({ a: { x: 1, y: 2 } });
  });
});

describe('packages', () => {
  const imports = {
    'lib/a.k': 'import ..shared\nname = shared.prefix + _rest',
    'lib/b.k': '_rest = "b"',
    'lib/b_test.k': 'not KCL at all',
    'shared.k': 'prefix = "a"',
  };

  it('are folders or files', () => {
    expect(evaluate('import lib as l\na = l.name', { imports })).toEqual({ a: 'ab' });
  });

  it('may be external, with imports of their own', () => {
    const externals = new Map([['models', new Map(Object.entries(imports))]]);
    expect(evaluate('import models.lib\na = lib.name', { externals })).toEqual({ a: 'ab' });
  });

  it('must exist and form no cycle', () => {
    expect(errorOf('import nowhere').errorClass).toBe('CannotFindModule');
    expect(errorOf('import a', { imports: { 'a.k': 'import b', 'b.k': 'import a' } }).message).toContain('circular');
  });
});

describe('a run', () => {
  it('changes neither its options nor a later run', () => {
    const text = '_p = option("p")\n_p.list[0].n += 1\n_q = {a = option("p"), a.extra = 1}\np = _p';
    const program = compileProgram({ main: [{ file: 'main.k', text }] });
    const options = deepFreeze({ p: { list: [{ n: 1 }] } });
    expect(program.run({ options })).toEqual(program.run({ options }));
    expect(options).toEqual({ p: { list: [{ n: 1 }] } });
  });

  it('prints bare expressions, and heeds the settings', () => {
    expect(documentsOf('[{a = 1}, {b = 2}]')).toEqual([{ a: 1 }, { b: 2 }]);
    expect(evaluate('_a = 1\nb = None', { settings: { showHidden: true, disableNone: true } })).toEqual({ _a: 1 });
  });

  it.each([
    ['_f = lambda x { _f(x) }\na = _f(1)', 'recur endlessly'],
    ['schema A:\n    a: any = A {}\na = A {}', 'recur endlessly'],
    ['_n = range(10000)\na = [1 for i in _n for j in _n if False]', 'steps'],
    ['a = "x" * 10000000000', 'limit'],
    ['a = range(10000000000)', 'limit'],
    ['_a = {}\n_b = {c: _a, c: {d: _a}}\na = _a', 'nests too deeply'],
    [`a = ${'['.repeat(5000)}`, 'levels deep'],
  ])('stops at a limit (%#)', (text, reason) => {
    const error = errorOf(text);
    expect(error).toBeInstanceOf(KclUnsupportedError);
    expect(error.message).toContain(reason);
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changedTokens } from '../../src/languages/outline/changed-tokens.ts';
import { Codebase } from '../../src/languages/outline/codebase.ts';
import { demandsOf } from '../../src/languages/outline/demands.ts';
import { movedConditions } from '../../src/languages/outline/moved-conditions.ts';
import { Outline } from '../../src/languages/outline/outline.ts';
import { tokensOf } from '../../src/languages/outline/tokens.ts';

const LANGUAGES = ['Python', 'Go', 'JavaScript'] as const;
const textsOf = (code, language) => tokensOf(code, language).map(({ text }) => text);

describe('what is code', () => {
  it.each([
    [
      'Python',
      'def f(a):\n  return g(a, "x")',
      'import os\nfrom a import (\n b,\n)\ndef f(a):\n    """Doc."""\n    # note\n    return (\n g(\n a,\n \'x\',\n )\n )\n',
    ],
    ['Python', 'if a and b: c = "it\'s"', "if (a and\n    b): c = \\\n 'it\\'s'"],
    ['Python', `x = f"{a['b']}"`, `x = f'{a["b"]}'`],
    ['Go', 'func f() { g(a, "//") }', 'import (\n"os"\n)\n/* x */\nfunc f() {\n\tg(\na, // y\n"//",\n)\n}'],
    [
      'JavaScript',
      'const f = x => g({a: /"/});',
      "import {\n g } from 'g'\nconst f = (x) =>\n g({\n a: /\"/, // '\n })",
    ],
  ])('is the same in %s for %j', (language, plain, dressed) =>
    expect(textsOf(dressed, language)).toEqual(textsOf(plain, language)),
  );

  it.each([
    ['Python', 'if a:\n  b()\n  c()', 'if a:\n  b()\nc()'],
    ['Python', 'x = a in ("b",)', 'x = a in ("b")'],
    ['Python', 'x = (a + b) * c', 'x = a + b * c'],
    ['Python', 'x = "a # b"', 'x = "a # c"'],
    ['Python', 'x = """a\n# b"""', 'x = """a\n# c"""'],
    ['Python', 'x = f"{a}"', 'x = "{a}"'],
    ['Python', 'x = f(\n"a"\n)', 'x = f(\n"b"\n)'],
    ['Go', 'x := `a\n// b`', 'x := `a\n// c`'],
    ['JavaScript', 'x = /[/*]/.test(a) + 1; // */', 'x = /[/*]/.test(a) + 2; // */'],
    ['JavaScript', 'import("a").then(b)', 'import("a").then(c)'],
  ])('differs in %s between %j and %j', (language, one, other) =>
    expect(textsOf(one, language)).not.toEqual(textsOf(other, language)),
  );

  it('is read from any text, and a text differs from itself in nothing', () => {
    const piece = fc.constantFrom(
      ...'if else case def func import x = : ; , ( ) [ ] { } " \' ` / # \\ or ?'.split(' '),
      '\n',
      '\n  ',
    );
    const code = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(' '));
    const property = fc.property(code, code, fc.constantFrom(...LANGUAGES), (one, other, language) => {
      const codebase = new Codebase(new Map([['f', one]]), language);
      const { tokens } = codebase.outlineOf('f');
      const changed = changedTokens(tokens, tokensOf(other, language));
      expect(changed.size === 0).toBe(textsOf(one, language).join() === textsOf(other, language).join());
      expect(changedTokens(tokens, tokensOf(one, language)).size).toBe(0);
      for (const demand of demandsOf(codebase, 'f', changed)) demand.isMetBy({ calls: [{ f: [] }], has: () => true });
    });
    fc.assert(property, { seed: 18, numRuns: 500 });
  });
});

/** What a run leaves unmet of an edit to OLD. It has missed what is in «», and its request has the word "small". */
function unmet(language, marked) {
  const code = marked.replaceAll(/[«»]/g, '');
  const boundaries = [...marked.matchAll(/[«»]/g)].map(({ index }, order) => index - order);
  const codebase = new Codebase(new Map([['f', code]]), language);
  const changed = changedTokens(
    new Outline(code.replaceAll('OLD', 'NEW'), language).tokens,
    codebase.outlineOf('f').tokens,
  );
  const run = { calls: [{ f: boundaries }], has: (text) => text === 'small' };
  return demandsOf(codebase, 'f', changed)
    .filter((demand) => demand.isMetBy(run) === false)
    .map(({ line, kind, code: what }) => [line, kind, what].join(' ').trim());
}

describe('changed code', () => {
  it.each([
    ['Python', 'def f():\n if a:\n  «b(OLD)»\n c(OLD)', ['3 line']],
    ['Python', 'def f():\n if a(OLD):\n  «b()»', ['2 guard a(OLD)']],
    ['Python', 'def f():\n return a if b else «OLD»', ['2 operand OLD']],
    ['Python', 'def f():\n return a or «OLD»', []],
    ['Python', 'def f():\n if a or «OLD»:\n  b()', ['2 operand OLD']],
    ['Python', 'A = OLD\nB = A + 1\ndef f():\n if a:\n  «return B»', ['1 variable A']],
    ['Python', 'A = OLD\ndef f():\n return f"{A}" if a else «A»', []],
    ['Python', 'def f():\n x = OLD\n if a:\n  «g(x)»\ndef g(x):\n return x', ['2 variable x']],
    ['Python', 'T = {"small": OLD, "large": OLD}\ndef f(a):\n return T.get(a)', ['1 entry "large"']],
    ['Python', 'T = {"small": 1, "large": OLD}\ndef f(a):\n return T[a], T.items()', []],
    ['Python', 'T = {"large": OLD}\ndef f():\n return [T[a] for a in g("large")]', []],
    ['Python', 'def f():\n if a in ("small", "OLD"):\n  b()', ['2 comparison "OLD"']],
    ['Python', 'def unused():\n «return OLD»', []],
    ['Python', '@register\ndef hook():\n «return OLD»', ['3 line']],
    ['Python', 'def hook():\n «return OLD»\ngetattr(m, name)', ['2 line']],
    ['Python', 'def g(a=OLD):\n «return a»\nT = [g]', ['1 line']],
    ['Go', 'func f() {\n switch a {\n case OLD:«\n  b()»\n }\n}', ['3 guard case OLD']],
    ['Go', 'func f() {\n if v, ok := m[T{OLD}]; ok «{\n  b()\n }»\n}', ['2 guard v, ok := m[T{OLD}] ok']],
    ['Go', 'const (\n A = OLD\n B = OLD\n)\nfunc f() {\n g(A)\n if a «{ g(B) }»\n}', ['3 variable B']],
    ['Go', 'var t = map[string]int{\n"large": OLD,\n}\nfunc f() { g(t[a]) }', ['2 entry "large"']],
    ['JavaScript', 'export const t: T = { small: 1, large: OLD };\nf(t[a]);', ['1 entry "large"']],
    ['JavaScript', 'if (a) b();\nelse if (OLD) «{\n c();\n}»', ['2 guard OLD']],
    ['JavaScript', 'f(a\n ? b\n «: OLD»);', ['3 operand OLD']],
  ])('in %s, %j leaves %j', (language, marked, expected) => expect(unmet(language, marked)).toEqual(expected));

  it('is only the statement that is added beside a like one', () => {
    const branch = (name) => `if ${name} {\n return ${name}\n}\n`;
    const [before, after] = [branch('b'), branch('a') + branch('b')].map((code) => tokensOf(code, 'Go'));
    expect(new Set([...changedTokens(before, after)].map(({ line }) => line))).toEqual(new Set([1, 2, 3]));
  });
});

describe('a condition that both versions have', () => {
  const moved = (language, ours, theirs) =>
    movedConditions(new Outline(ours, language), new Outline(theirs, language))
      .map(({ text }) => text)
      .join(' ');
  const plain = 'if a:\n  x()\nif b:\n  y()\n';

  it.each([
    ['Python', plain, 'if a:\n  x()\n  if b:\n    y()\n', 'if b : ⇥'],
    ['Go', 'if a {\nx()\n}\nif b {\ny()\n}', 'if a {\nx()\nif b {\ny()\n}\n}', 'if b {'],
  ])('has changed if it moves into or out of a block of %s', (language, one, other, expected) =>
    expect([moved(language, one, other), moved(language, other, one)]).toEqual([expected, expected]),
  );

  it.each([
    ['has another place in its block', 'if b:\n  y()\nif a:\n  x()\n'],
    ['is wrapped in new code', 'if c:\n  if a:\n    x()\n  if b:\n    y()\n'],
  ])('has not if it %s', (_, other) => expect(moved('Python', other, plain) + moved('Python', plain, other)).toBe(''));
});

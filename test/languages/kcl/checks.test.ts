import { describe, expect, it } from 'vitest';
import { documentsOf, errorOf } from './evaluate.ts';

const schema = 'schema A:\n    n: int = 0\n';
/** Puts statements where they never run, so that only the checker can object. */
const unreached = (text) => `${schema}if False:\n${text.replace(/^/gm, '    ')}`;

describe('the checks before a run', () => {
  it.each([
    ['a = missing', 'CompileError', "name 'missing' is not defined"],
    ['a = 1\na = 2', 'ImmutableError', "Can not change the value of 'a'"],
    ['_a = 1\n_a = "x"', 'TypeError', 'expected int, got str(x)'],
    ['_a = [{b = "x"}]\n_a += [{b = 1}]', 'TypeError', 'expected [{str:str}]'],
    ['_a: int = 1\n_a: str = "x"', 'TypeError', "can not change the type of '_a'"],
    ['a = "x" + 1', 'TypeError', 'unsupported operand type(s) for +'],
    ['a = A {m = 1}', 'CompileError', "Cannot add member 'm' to schema 'A'"],
    ['a = A {n = "1"}', 'TypeError', 'expected int, got str(1)'],
    ['a = A {}.m', 'TypeError', "attribute 'm' not found in 'A'"],
    ['a = [1].length', 'TypeError', "attribute 'length' not found"],
    ['_f = lambda x, y {x}\na = _f(1)', 'CompileError', 'expected 2 positional arguments, found 1'],
    ['_f = lambda x {\n    if x:\n        1\n}', 'CompileError', 'The last statement of the lambda body'],
    ['a = {i: 1 for i, _ in ["x"]}', 'IllegalAttributeError', 'must be string type'],
  ])('refuse %j', (text, errorClass, reason) => {
    expect(errorOf(unreached(text))).toMatchObject({ errorClass, message: expect.stringContaining(reason) });
  });

  it.each([
    ['schema B(A):\n    n: str', "can't change schema field type of 'n'"],
    ['schema B(A):\n    n?: int', 'to optional'],
    ['schema B(C):\n    x: int\nschema C(B):\n    y: int', 'circular reference between schemas B, C'],
    ['schema A:\n    x: int', 'Unique key error'],
    ['import math\nb = lambda {math.tau}', "attribute 'tau' not found in module 'math'"],
  ])('refuse the declaration %j', (text, reason) => {
    expect(errorOf(schema + text).message).toContain(reason);
  });

  it.each([
    '_a = option("x")\n_a = "x"',
    '_a = None\n_a = {b = 1}',
    '_a = []\n_a += [{b = "x"}]\n_a += [{b = 1}]',
    '_a = {n = 1, **option("x")}\nb = _a.other + "x"',
    '_a = {n = 1, s = "x"} if option("x") else {n = "x", s = 1}\nb = _a.n + "x"',
    'a: A = {n = 1}',
    'a: "x" | "y" = str(option("x"))',
    '_f = lambda x {\n    A = 1\n    A + x\n}',
  ])('let %j run', (text) => {
    expect(documentsOf(unreached(text))).toEqual([{}]);
  });
});

import { expect, it } from 'vitest';
import { withSharedShapes } from '../scripts/object-spreads.ts';

const CODE = `const other = JSON.parse('{"__proto__": {"a": 1}, "é😀": 2}');
  const { b, ...rest } = { ...other, b: '{ ...other }', c: { ...{ ...null }, d: [...'😀'] } };
  return [{ first: b, ...rest }, { ...rest }];`;

it('rewrites each literal that starts with a spread, and nothing else', () => {
  const rewritten = withSharedShapes(`() => { ${CODE} }`, 'file.ts');
  expect(rewritten.match(/Object\.prototype/g)).toHaveLength(4);
  expect(rewritten.split('\n')).toHaveLength(3);
});

it('leaves the values as they were', async () => {
  const run = async (code) =>
    (await import(`data:text/javascript,export default ${encodeURIComponent(code)}`)).default();
  const [before, after] = await Promise.all(
    [`() => { ${CODE} }`, withSharedShapes(`() => { ${CODE} }`, 'file.ts')].map(run),
  );
  expect(JSON.stringify(after)).toBe(JSON.stringify(before));
  expect(after.map(Object.getPrototypeOf)).toEqual([Object.prototype, Object.prototype]);
});

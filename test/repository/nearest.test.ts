import fc from 'fast-check';
import { expect, it } from 'vitest';
import { allNearest } from '../../src/repository/nearest.ts';

it('the nearest files need the fewest steps up from the anchor, and then the fewest down', () => {
  const path = fc.array(fc.constantFrom('a', 'ab', 'b'), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(path, fc.array(path, { minLength: 1 }), (anchor, paths) => {
      const stepsTo = (other) => {
        if (other.join() === anchor.join()) return -1;
        const [from, to] = [anchor.slice(0, -1), other.slice(0, -1)];
        while (from.length > 0 && from[0] === to[0]) for (const folders of [from, to]) folders.shift();
        return from.length * 10 + to.length;
      };
      const files = paths.map((names) => ({ file: names.join('/'), steps: stepsTo(names) }));
      const fewest = Math.min(...files.map(({ steps }) => steps));
      expect(allNearest(files, [anchor.join('/')])).toEqual(files.filter(({ steps }) => steps === fewest));
    }),
    { seed: 1 },
  );
});

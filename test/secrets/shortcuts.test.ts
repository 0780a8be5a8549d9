import fc from 'fast-check';
import { expect, it } from 'vitest';
import { secretSpans, spansIn } from '../../src/secrets/text/secret-spans.ts';

const PIECES = [
  ['password', 'token', 'name', 'value', 'kind', 'Secret', 'stringData', 'data', 'schema A', 'dict', 'user'],
  [':', ': ', '=', ' ', '\n', '\n  ', '"', '\\"', '\\n', '{{', '}}', '@', '://', '--', '/'],
  ['Tr0ub4dor-and-3', '<password>', '</password>', 'ghp_', 'a1b2c3d4e5a1b2c3d4e5', 'Bearer ', 'curl -u ', 'mysql -p'],
].flat();

it('a text that is passed over has no secret', () => {
  let withSecrets = 0;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 8, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      expect(secretSpans(text)).toEqual(spansIn(text));
      withSecrets += Math.sign(secretSpans(text).length);
    }),
    { seed: 22, numRuns: 10_000 },
  );
  expect(withSecrets).toBeGreaterThan(100);
});

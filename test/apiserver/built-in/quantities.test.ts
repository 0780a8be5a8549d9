import { expect, it } from 'vitest';
import { canonicalQuantity } from '../../../src/apiserver/built-in/quantities.ts';

// As kube-apiserver 1.34.3 stores them.
it.each([
  [0.5, '500m'],
  [2, '2'],
  [2000, '2k'],
  [1073741824, '1073741824'],
  ['0Gi', '0'],
  ['1000m', '1'],
  ['1.5', '1500m'],
  ['1024Mi', '1Gi'],
  ['1.5Gi', '1536Mi'],
  ['0.5Ki', '512'],
  ['1000Ki', '1000Ki'],
  ['0.1Gi', '107374182400m'],
  ['1500M', '1500M'],
  ['1e3', '1e3'],
  [' 1Gi', '1Gi'],
])('spells %j as %j', (written, stored) => {
  expect(canonicalQuantity(written)).toBe(stored);
});

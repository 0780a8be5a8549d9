import { expect, it } from 'vitest';
import { BoundedCache } from '../../src/support/bounded-cache.ts';

it('keeps entries up to its limit, and then starts afresh', () => {
  const cache = new BoundedCache(2);
  for (const key of ['a', 'b', 'b']) cache.set(key, key);
  expect(['a', 'b'].map((key) => cache.get(key))).toEqual(['a', 'b']);
  cache.set('c', 'c');
  expect(['a', 'b', 'c'].map((key) => cache.get(key))).toEqual([undefined, undefined, 'c']);
});

it('starts afresh when a few keys hold a great deal of text', () => {
  const cache = new BoundedCache(100);
  const keys = ['a', 'b'].map((letter) => letter.repeat(5_000_000));
  for (const key of keys) cache.set(key, 1);
  expect(keys.map((key) => cache.get(key))).toEqual([undefined, 1]);
});

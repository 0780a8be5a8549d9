import { readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { DAY_MS, prune } from '../../src/programs/prune.ts';
import { Shelf } from '../../src/programs/shelf.ts';
import { workspace } from '../support/cli.ts';

const makeOld = (entry, days) => utimesSync(entry, new Date(), new Date(Date.now() - days * DAY_MS));

/** Builds of 100 kB, by the days since each was used. */
function cacheWith(days, sincePruned = 2) {
  const builds = days.map((age) => [`builds/${age}/files/function`, 'x'.repeat(100_000)]);
  const { dir } = workspace({ pruned: '', ...Object.fromEntries(builds) });
  for (const age of days) makeOld(path.join(dir, 'builds', String(age)), age);
  makeOld(path.join(dir, 'pruned'), sincePruned);
  return {
    dir,
    left: () =>
      readdirSync(path.join(dir, 'builds'))
        .map(Number)
        .sort((a, b) => a - b),
  };
}

describe('the cache of functions', () => {
  it.each([
    ['what is a month old', [2, 29, 31], undefined, [2, 29]],
    ['the least recently used past its size', [2, 3, 4], 250_000, [2, 3]],
    ["nothing of the last day's", [0, 0.5, 2], 1, [0, 0.5]],
  ])('loses %s', async (_, days, maxBytes, kept) => {
    const { dir, left } = cacheWith(days);
    await prune(dir, maxBytes);
    expect(left()).toEqual(kept);
    expect(readdirSync(path.join(dir, 'drafts'))).toEqual([]);
  });

  it('is pruned at most once a day', async () => {
    const { dir, left } = cacheWith([40], 0.5);
    await prune(dir);
    expect(left()).toEqual([40]);
  });

  it('keeps what is old and still in use', async () => {
    const { dir } = cacheWith([]);
    const get = () => new Shelf(dir).get('builds', 'key', async () => {});
    const first = await get();
    makeOld(path.dirname(first.folder), 40);
    await get();
    await prune(dir);
    expect(await get()).toEqual(first);
  });
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { managed, xr } from '../support/manifests.ts';
import { encoded, liveResource, liveXr, secret } from '../support/snapshots.ts';

const base = { 'composition.yaml': composing(managed('db')), 'shop.yaml': xr() };
const fleetOf = (names, content) =>
  names.flatMap((name) => [
    liveXr(name),
    liveResource(liveXr(name), 'db', { metadata: { creationTimestamp: '2026-01-01T00:00:00Z' }, ...content }),
  ]);

async function casesOf({ crosscheck }, ...flags) {
  const { stdout, stderr } = await crosscheck('check', '--base', 'main', '--format', 'json', ...flags);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout).cases.map(({ id, cluster, file, status }) =>
    [id, cluster, file, status].filter(Boolean).join(' '),
  );
}

it('check --snapshot reads exports that lie in the folder as snapshots only, and what snapshot --output writes', async () => {
  const repository = workspace(base);
  repository.commit();
  repository.write({
    'prod.yaml': fleetOf(['shop']),
    'export.txt': [...fleetOf(['blog']), secret('login', { password: 'planted-password' })],
  });
  expect((await repository.crosscheck('snapshot', 'export.txt', '--output', 'test.json')).stdout).toBe(
    'Wrote a snapshot of 3 objects.\n',
  );
  expect(readFileSync(path.join(repository.dir, 'test.json'), 'utf8')).not.toContain(encoded('planted-password'));
  expect(await casesOf(repository, '--snapshot', 'prod=prod.yaml', '--snapshot', 'test=./test.json')).toEqual([
    'XApp/blog test @snapshot/test/test.json unchanged',
    'XApp/shop prod shop.yaml unchanged',
  ]);
  expect(await repository.crosscheck('check', '--snapshot', 'gone.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot read gone.yaml'),
  });
});

it("a large export among the files is a snapshot, and the base's version counts", async () => {
  const large = (...names) => ({
    'fleet.json': fleetOf(names, { status: { filler: 'x'.repeat(2_100_000) } })
      .map((object) => JSON.stringify(object))
      .join('\n'),
  });
  const repository = workspace({ ...base, ...large('shop', 'blog') });
  repository.commit();
  repository.write(large('shop', 'other'));
  expect(await casesOf(repository)).toEqual([
    'XApp/blog @snapshot/fleet.json unchanged',
    'XApp/shop shop.yaml unchanged',
  ]);
});

it('an export that the change makes large hides none of its XRs', async () => {
  const repository = workspace({ ...base, 'fleet.yaml': fleetOf(['blog']) });
  repository.commit();
  repository.write({ 'fleet.yaml': fleetOf(['blog'], { status: { filler: 'x'.repeat(4_100_000) } }) });
  expect(await casesOf(repository)).toEqual([
    'XApp/blog @snapshot/fleet.yaml unchanged',
    'XApp/shop shop.yaml unchanged',
  ]);
});

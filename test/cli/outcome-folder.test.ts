import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { OutcomeFolder } from '../../src/cli/check/outcome-folder.ts';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { managed, xr } from '../support/manifests.ts';
import { downloadsOf } from '../support/sources.ts';

const kept = [{ json: '{"a":1}', stamp: { key: 'a', files: [], folders: [], digest: 'b' } }];
const onlyFileIn = (cache) => path.join(cache, 'outcomes', readdirSync(path.join(cache, 'outcomes'))[0]);

it('a second check takes its outcomes from the first, unless git has them', async () => {
  const fleet = Array.from({ length: 50 }, (_, index) => xr({}, { name: `shop-${index}` }));
  const { dir, write, commit, run, git } = workspace({ 'xrs.yaml': fleet, 'apis.yaml': composing(managed('db')) });
  commit();
  write({ 'apis.yaml': composing(managed('db', { size: 'genuine' })) });
  const cache = path.join(dir, 'cache');
  const check = async (env = {}) =>
    (await run(['check', '--base', 'HEAD', '--format', 'json'], { CROSSCHECK_CACHE_DIR: cache, ...env })).stdout;

  const first = await check();
  expect(await check()).toBe(first);
  const file = onlyFileIn(cache);
  writeFileSync(file, gzipSync(String(gunzipSync(readFileSync(file))).replaceAll('genuine', 'planted')));
  expect(await check()).toContain('planted');
  expect(await check({ CROSSCHECK_RENDER_SECONDS: '20' })).toBe(first);
  git('add', 'cache');
  expect(await check()).toBe(first);
});

it('outcomes lapse when a download gives something else', async () => {
  const { dir } = workspace();
  const folderWith = (sources) => new OutcomeFolder(dir, downloadsOf(sources).download);
  const first = folderWith({ tag: { 'main.k': 'one' } });
  await first.read('name');
  await first.download({ kind: 'module', source: 'tag' });
  await expect(first.download({ kind: 'module', source: 'missing' })).rejects.toThrow('no such thing');
  await first.write('name', kept);

  expect(await folderWith({ tag: { 'main.k': 'one' } }).read('name')).toEqual(kept);
  expect(await folderWith({ tag: { 'main.k': 'one' } }).read('other')).toEqual([]);
  expect(await folderWith({ tag: { 'main.k': 'two' } }).read('name')).toEqual([]);
  expect(await folderWith({ tag: { 'main.k': 'one' }, missing: {} }).read('name')).toEqual([]);
  expect(await folderWith({}).read('name')).toEqual([]);
});

it('a file that is cut short anywhere gives nothing', async () => {
  const { dir } = workspace();
  const folder = new OutcomeFolder(dir, downloadsOf({}).download);
  await folder.write('name', kept);
  const whole = readFileSync(onlyFileIn(dir));
  for (const length of [0, 10, whole.length - 8, whole.length - 2]) {
    writeFileSync(onlyFileIn(dir), whole.subarray(0, length));
    expect(await folder.read('name')).toEqual([]);
  }
});

it('keeps the newest few files, and goes on where it cannot write', async () => {
  const { dir } = workspace({ file: 'text' });
  const folder = new OutcomeFolder(dir, downloadsOf({}).download);
  for (let index = 0; index < 12; index++) await folder.write(String(index), kept);
  expect(readdirSync(path.join(dir, 'outcomes'))).toHaveLength(8);

  const unwritable = new OutcomeFolder(path.join(dir, 'file'), downloadsOf({}).download);
  await unwritable.write('name', kept);
  expect(await unwritable.read('name')).toEqual([]);
});

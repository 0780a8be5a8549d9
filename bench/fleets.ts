import { appendFileSync, cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeYaml } from '../src/manifests/yaml/write.ts';
import { git, write } from '../test/fetch/repository.ts';
import { compositionWith, xrOf } from './live-fleet.ts';
import { bin, runWatched, type Usage } from './measure.ts';
import { commitAll } from './workloads.ts';

const COMPOSITIONS = 200;
const XRS = 10_000;

function emptyCache(): void {
  rmSync(path.join(process.env.CROSSCHECK_CACHE_DIR as string, 'outcomes'), { recursive: true, force: true });
}

async function check(repository: string, ...flags: string[]): Promise<Usage & { changed: number }> {
  const args = [bin, 'check', repository, '--base', 'HEAD', '--offline', '--format', 'json', ...flags];
  const { stdout, ...usage } = await runWatched(args);
  const { cases = [] } = JSON.parse(stdout);
  return { ...usage, changed: cases.filter(({ status, generated }) => status === 'changed' && !generated).length };
}

/** Checks a copy of a repository whose working tree has a change, and then two more pushes to that change. */
export async function measurePushes(given: string, copy: string) {
  cpSync(given, copy, { recursive: true });
  const filesIn = (...args: string[]): string[] => git(copy, ...args).split('\n');
  const edit = (file = ''): void => appendFileSync(path.join(copy, file), '# Edited.\n');
  const edited = filesIn('diff', '--name-only');
  emptyCache();
  const first = await check(copy);
  edit(filesIn('ls-files').findLast((file) => !edited.includes(file)));
  const toOneXr = await check(copy);
  edit(edited[0]);
  return { first, toOneXr, toComposition: await check(copy) };
}

/** An edit to one Composition of many: with no cache, and with the cache that a change to another one left. */
export async function measureOneOfMany(dir: string) {
  const compose = (number: number, retention: number): void =>
    write(dir, { [`apis/${number}.yaml`]: compositionWith(retention, `Bus${number}`) });
  for (let number = 0; number < COMPOSITIONS; number++) compose(number, 4);
  for (let index = 0; index < XRS; index++)
    write(dir, {
      [`xrs/${index % 50}/${index}.yaml`]: writeYaml({ ...xrOf(index), kind: `Bus${index % COMPOSITIONS}` }),
    });
  commitAll(dir);

  compose(0, 7);
  emptyCache();
  const [reading, uncached] = [await check(dir, '--list'), await check(dir)];
  commitAll(dir);
  compose(1, 7);
  const cached = await check(dir);
  if (cached.changed !== XRS / COMPOSITIONS) throw new Error('the check missed some XRs');
  return { reading, uncached, cached };
}

import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { withOwnLines } from '../../src/cli/check/own-lines.ts';
import { readSides } from '../../src/fetch/folder.ts';
import { fetchSides } from '../../src/fetch/mirror/sides.ts';
import { codesOf, reasonsOf } from '../support/check.ts';
import { clone, commit, folder, git, repository, write } from './repository.ts';
import { app, check, checkLocally, cipher, composed, heldBy, platform, statusesOf, WAYS } from './sides.ts';

const protect = { 'crosscheck.yaml': 'policy:\n  protect:\n    - { field: spec.forProvider.version }\n' };
const upgrade = { 'composition.yaml': composed({ version: '16' }) };
const dropReplica = { 'composition.yaml': composed({ replica: false }) };

/** On `change`, which was cut before `main` gained a commit. Each step is files to commit, or a function. */
function diverged(onMain, onChange, start = platform()) {
  const dir = repository(start);
  const apply = (step) => commit(dir, typeof step === 'function' ? void step(dir) : step);
  git(dir, 'branch', 'change');
  apply(onMain);
  git(dir, 'switch', 'change');
  if (onChange) apply(onChange);
  return dir;
}

afterEach(() => vi.unstubAllEnvs());

describe.each(WAYS)('a branch that is behind its target, $way,', ({ checkBranch }) => {
  it('is held by a rule that the target has gained', async () => {
    expect(reasonsOf(await checkBranch(diverged(protect, upgrade)))).toEqual(['protected']);
  });

  it('is checked against an XR that the target has gained', async () => {
    const report = await checkBranch(diverged({ 'blog.yaml': app('blog') }, dropReplica));
    expect(heldBy(report)).toMatchObject([{ reason: 'destructive', cases: ['XApp/blog', 'XApp/shop'] }]);
  });

  it('has its edit applied to a file that the target moved and edited', async () => {
    const move = (dir) => {
      rmSync(path.join(dir, 'composition.yaml'));
      write(dir, { 'apis/app.yaml': composed({ size: 'large' }) });
    };
    const { only, diagnostics } = await checkBranch(diverged(move, upgrade));
    expect(only.changes).toMatchObject([{ fields: [{ path: 'spec.forProvider.version' }] }]);
    expect(diagnostics).toEqual([]);
  });

  it("falls back on a conflict to the merge base, with the tip's rules, and says so", async () => {
    const report = await checkBranch(
      diverged({ ...protect, 'composition.yaml': composed({ version: '17' }) }, upgrade),
    );
    expect(reasonsOf(report)).toEqual(['protected']);
    expect(report.only.changes).toMatchObject([{ fields: [{ before: '15', after: '16' }] }]);
    expect(report.diagnostics).toMatchObject([
      { code: 'not-merged', message: expect.stringContaining('composition.yaml') },
    ]);
  });

  it('is merged in spite of conflicts in files that the check does not read', async () => {
    const notes = (text) => ({ 'apis/README.md': text, 'other/a.yaml': text });
    const onChange = { ...notes('b'), 'apis/composition.yaml': composed({ replica: false }) };
    const dir = diverged({ ...notes('a'), 'apis/blog.yaml': app('blog') }, onChange, platform('apis/'));
    const report = await checkBranch(dir, 'apis');
    expect([statusesOf(report), codesOf(report)]).toEqual([['XApp/blog changed', 'XApp/shop changed'], []]);
  });

  it('keeps its fingerprint through a rebase', async () => {
    const dir = diverged({ 'composition.yaml': composed({ size: 'large' }), 'a.yaml': 'a: 1' }, dropReplica);
    const fingerprints = [await checkLocally(dir, 'main~1'), await checkBranch(dir)];
    git(dir, 'rebase', 'main');
    fingerprints.push(await checkBranch(dir));
    const [first, ...others] = fingerprints.map((report) => heldBy(report)[0].fingerprint);
    expect(others).toEqual([first, first]);
  });

  it('follows a folder that the target renamed', async () => {
    const onChange = { 'apis/composition.yaml': composed({ replica: false }) };
    const report = await checkBranch(
      diverged((dir) => git(dir, 'mv', 'apis', 'v2'), onChange, platform('apis/')),
      'apis',
    );
    expect([reasonsOf(report), codesOf(report)]).toEqual([['destructive'], []]);
  });
});

it('a push to a side branch is merged too, and keeps its own files apart', async () => {
  const dir = diverged(protect, upgrade);
  const sides = await fetchSides(
    { cacheDir: folder(), project: 'a', cloneUrl: pathToFileURL(dir).href, token: '', cipher },
    { kind: 'push', commit: git(dir, 'rev-parse', 'HEAD'), fetchRef: 'refs/heads/change', baseBranch: 'main' },
  );
  expect(sides.baseCommit).toBe(git(dir, 'rev-parse', 'main'));
  expect(Object.fromEntries(sides.head)).toEqual({ ...platform(), ...upgrade });
  expect(reasonsOf(await check(sides))).toEqual(['protected']);
});

describe('a working tree that is behind its target', () => {
  it('is merged with its edited, deleted and untracked files', async () => {
    const dir = diverged({ ...protect, 'blog.yaml': app('blog') }, undefined, {
      ...platform(),
      'old.yaml': app('old'),
    });
    rmSync(path.join(dir, 'old.yaml'));
    write(dir, { ...upgrade, 'né "w".yaml': `${app('new')}# ${'Unlike the deleted file. '.repeat(9)}` });
    const report = await checkLocally(dir);
    expect(statusesOf(report)).toEqual([
      'XApp/blog changed',
      'XApp/new added',
      'XApp/old removed',
      'XApp/shop changed',
    ]);
    expect(reasonsOf(report)).toEqual(['removed', 'protected']);
  });

  it("takes the target's edit to a file that it moved", async () => {
    const dir = diverged(upgrade);
    renameSync(path.join(dir, 'composition.yaml'), path.join(dir, 'moved.yaml'));
    expect((await readSides(dir, 'main')).merged.get('moved.yaml')).toBe(upgrade['composition.yaml']);
  });

  it('does not conflict because of CRLF', async () => {
    const dir = clone(diverged({ 'composition.yaml': composed({ size: 'large' }) }), '--config', 'core.autocrlf=true');
    write(dir, { 'composition.yaml': upgrade['composition.yaml'].replaceAll('\n', '\r\n') });
    const { merged } = await readSides(dir, 'main');
    expect(merged.get('composition.yaml')).toBe(composed({ size: 'large', version: '16' }));
  });

  it('is compared with the tip once a conflict is resolved, before that is committed', async () => {
    const dir = diverged({ 'composition.yaml': composed({ version: '17' }) }, upgrade);
    expect(() => git(dir, 'merge', 'main')).toThrow();
    write(dir, upgrade);
    expect((await checkLocally(dir)).only.changes).toMatchObject([{ fields: [{ before: '17', after: '16' }] }]);
  });

  it("uses origin's branch where the local one is behind it", async () => {
    const origin = repository(platform());
    const dir = clone(origin);
    git(dir, 'switch', '--create', 'change');
    commit(dir, upgrade);
    commit(origin, protect);
    git(dir, 'fetch');
    expect(reasonsOf(await checkLocally(dir))).toEqual(['protected']);
    for (const base of ['main~0', 'HEAD~1', 'HEAD']) expect(reasonsOf(await checkLocally(dir, base))).toEqual([]);
  });

  it.each(['--filter=blob:none', '--depth=2'])('is merged in a clone with %s', async (option) => {
    const origin = diverged({ 'composition.yaml': composed({ size: 'large' }) }, upgrade);
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    const { merged } = await readSides(clone(origin, option, '--no-single-branch'), 'main');
    expect(merged.get('composition.yaml')).toBe(composed({ size: 'large', version: '16' }));
  });

  it('is not merged for --update, which writes to it', async () => {
    const report = await checkLocally(diverged({ ...protect, 'blog.yaml': app('blog') }, upgrade), 'main', {
      update: true,
    });
    expect([statusesOf(report), reasonsOf(report)]).toEqual([['XApp/shop changed'], ['protected']]);
    expect(codesOf(report)).toEqual(['not-merged']);
  });

  it('is left as it is, and none of its programs run', async () => {
    const start = { ...platform(), '.gitattributes': '* merge=mark filter=mark' };
    const dir = diverged({ 'composition.yaml': composed({ size: 'large' }) }, undefined, start);
    const mark = path.join(folder({ mark: '#!/bin/sh\ntouch "$0.ran"\n' }), 'mark');
    chmodSync(mark, 0o755);
    for (const key of ['merge.mark.driver', 'filter.mark.clean', 'filter.mark.process']) git(dir, 'config', key, mark);
    git(dir, 'config', 'filter.mark.required', 'true');
    write(dir, upgrade);
    const contents = () =>
      readdirSync(dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => [parentPath, name, readFileSync(path.join(parentPath, name), 'latin1')]);
    const before = contents();
    const scratch = folder();
    vi.stubEnv('TMPDIR', scratch);
    expect((await readSides(dir, 'main')).merged.get('composition.yaml')).toContain('"16"');
    expect(contents()).toEqual(before);
    expect([existsSync(`${mark}.ran`), readdirSync(scratch)]).toEqual([false, []]);
  });

  it('names the version of git that a merge needs', async () => {
    const dir = diverged(protect, upgrade);
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const old = `case "$*" in *merge-tree*) exit 129;; *version) echo git version 2.34.1;; *) exec ${real} "$@";; esac`;
    const tools = folder({ git: `#!/bin/sh\n${old}\n` });
    chmodSync(path.join(tools, 'git'), 0o755);
    vi.stubEnv('PATH', tools);
    await expect(readSides(dir, 'main')).rejects.toThrow(/needs git 2.38 or later, not 2.34.1/);
    expect((await readSides(dir, 'HEAD~1')).base.size).toBe(2);
  });

  it('has annotations at its own lines', async () => {
    const sides = await readSides(
      diverged({ 'xr.yaml': `# Owned by\n# the shop team\n${app('shop')}` }, upgrade),
      'main',
    );
    const report = await check(sides);
    const lineOfShop = ({ cases }) => cases.find(({ id }) => id === 'XApp/shop').line;
    expect([lineOfShop(report), lineOfShop(withOwnLines(report, sides.merged, sides.head))]).toEqual([3, 1]);
  });
});

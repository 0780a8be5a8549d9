import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFolder, readSides } from '../../src/fetch/folder.ts';
import { clone, commit, folder, git, named, pathsOf, repository, write } from './repository.ts';

/** The working tree, which must equal its own commit. */
async function agreed(dir) {
  const { head, base, notes } = await readSides(dir, 'HEAD');
  expect([...head]).toEqual([...base]);
  expect(new Set(notes?.head?.gaps)).toEqual(new Set(notes?.base?.gaps));
  return Object.fromEntries(head);
}

describe('a working tree', () => {
  it('has untracked files, but not ignored or deleted ones', async () => {
    const dir = repository({ '.gitignore': 'local.yaml\n', ...named('kept.yaml', 'gone.yaml', 'was/a.yaml') });
    rmSync(path.join(dir, 'gone.yaml'));
    rmSync(path.join(dir, 'was'), { recursive: true });
    write(dir, named('new/xr.yaml', 'local.yaml', 'was'));
    expect(await pathsOf(readFolder(dir))).toEqual(['kept.yaml', 'new/xr.yaml']);
    expect(await pathsOf(readFolder(path.join(dir, 'new')))).toEqual(['xr.yaml']);
  });

  it('is walked outside git, and where git ignores it', async () => {
    expect(await pathsOf(readFolder(folder(named('a/b.yaml', 'node_modules/c.json', 'a/.git/d.json'))))).toEqual([
      'a/b.yaml',
    ]);
    const dir = repository({ '.gitignore': 'out/\n', ...named('out/deep/xr.yaml') });
    expect(await pathsOf(readFolder(path.join(dir, 'out')))).toEqual(['deep/xr.yaml']);
    expect(await pathsOf(readFolder(path.join(dir, 'out/deep')))).toEqual(['xr.yaml']);
  });

  it('keeps to what is tracked in an ignored folder that has tracked files', async () => {
    const dir = repository({ '.gitignore': 'out/\n', ...named('out/forced.yaml', 'out/local.yaml') });
    git(dir, 'add', '--force', 'out/forced.yaml');
    commit(dir);
    expect(Object.keys(await agreed(path.join(dir, 'out')))).toEqual(['forced.yaml']);
  });

  it('is refused if it is no folder', async () => {
    await expect(readFolder(path.join(folder(named('a.yaml')), 'a.yaml'))).rejects.toMatchObject({
      code: 'not-a-folder',
    });
  });

  it('is refused unread past the size limit, unless the large file is unwanted', async () => {
    const dir = folder(named('huge.json', 'xr.yaml'));
    truncateSync(path.join(dir, 'huge.json'), 600_000_000);
    await expect(readFolder(dir)).rejects.toThrow(/limit of 500 MB.*"paths"/);
    const { head } = await readSides(dir, undefined, { narrow: async () => (file) => file !== 'huge.json' });
    expect([...head.keys()]).toEqual(['xr.yaml']);
  });
});

describe('a working tree and its commit', () => {
  it('agree on odd names', async () => {
    const files = named(
      '-rf.yaml',
      'a b.yaml',
      'line\nbreak.yaml',
      'tab\t.yaml',
      'größe/日本.yaml',
      ':(top)*/"q".yaml',
    );
    const dir = repository(files);
    expect(await agreed(dir)).toEqual(files);
    expect(Object.keys(await agreed(path.join(dir, 'größe')))).toEqual(['日本.yaml']);
    expect(Object.keys(await agreed(path.join(dir, ':(top)*')))).toEqual(['"q".yaml']);
  });

  it.runIf(process.platform === 'linux')('agree on a name that is not UTF-8', async () => {
    const dir = repository({});
    writeFileSync(Buffer.from(`${dir}/caf\xe9.yaml`, 'latin1'), 'a: 1');
    commit(dir);
    expect(await agreed(dir)).toEqual({ 'caf\uFFFD.yaml': 'a: 1' });
  });

  it('agree when git checks out CRLF', async () => {
    const files = { 'a.yaml': 'a: 1\nb: 2\n' };
    expect(await agreed(clone(repository(files), '--config', 'core.autocrlf=true'))).toEqual(files);
  });

  it('agree on submodules', async () => {
    const dir = repository(named('a.yaml'));
    git(dir, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository(named('inner.yaml')), 'module.yaml');
    commit(dir);
    expect(await agreed(dir)).toEqual({ ...named('a.yaml'), 'module.yaml/inner.yaml': '# inner.yaml\n' });
  });

  it('agree in a sparse checkout', async () => {
    const files = named('here/a.yaml', 'elsewhere/b.yaml');
    const dir = repository(files);
    git(dir, 'sparse-checkout', 'set', 'here');
    expect(await agreed(dir)).toEqual(files);
  });
});

describe('symbolic links', () => {
  const linked = {
    'shared/a.yaml': 'a',
    'shared/up': { link: '..' },
    'env/file.yaml': { link: '../shared/a.yaml' },
    'env/folder': { link: '../shared/' },
    'env/chain.yaml': { link: 'folder/../shared/a.yaml' },
    'loop.yaml': { link: 'loop.yaml' },
    'dangling.yaml': { link: 'nothing' },
  };
  const followed = { 'shared/a.yaml': 'a', 'env/file.yaml': 'a', 'env/folder/a.yaml': 'a', 'env/chain.yaml': 'a' };

  it('are followed within the root, also where git checks them out as files', async () => {
    const dir = repository(linked);
    expect(await agreed(dir)).toEqual(followed);
    expect(await agreed(clone(dir, '--config', 'core.symlinks=false'))).toEqual(followed);
    expect(Object.fromEntries(await readFolder(folder(linked)))).toEqual(followed);
  });

  it('reach nothing outside the repository, ignored or secret', async () => {
    const outside = folder(named('private.yaml'));
    const dir = repository({
      '.gitignore': 'local.yaml',
      ...named('above.yaml', 'root/local.yaml', 'root/.env'),
      'root/absolute': { link: outside },
      'root/relative.yaml': { link: '../above.yaml' },
      'root/ignored.yaml': { link: 'local.yaml' },
      'root/secret.yaml': { link: '.env' },
    });
    expect(await agreed(path.join(dir, 'root'))).toEqual({ 'relative.yaml': '# above.yaml\n' });
  });

  it('are not passed through when one replaces a tracked folder', async () => {
    const dir = repository(named('apis/a.yaml'));
    rmSync(path.join(dir, 'apis'), { recursive: true });
    write(dir, { apis: { link: folder(named('a.yaml')) } });
    expect(await pathsOf(readFolder(dir))).toEqual([]);
  });

  it('mean the same in any arrangement', async () => {
    const target = fc.array(fc.constantFrom('..', '.', 'a', 'b', 'one', 'two.yaml', 'x.yaml'), {
      minLength: 1,
      maxLength: 3,
    });
    const links = fc.dictionary(
      fc.constantFrom('one', 'two.yaml', 'a/one', 'a/two.yaml', 'b/one', 'a/b/one'),
      target.map((names) => ({ link: names.join('/') })),
    );
    const files = named('x.yaml', 'a/x.yaml', 'a/b/x.yaml');
    const property = fc.asyncProperty(links, async (chosen) => {
      expect(await agreed(repository({ ...files, ...chosen }))).toMatchObject(files);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

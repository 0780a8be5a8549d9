import { hash } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ImageFiles } from '../../src/programs/builds/image-layers.ts';
import { doubtAboutPython, fitsVersions } from '../../src/programs/builds/python-toolchain.ts';
import { withoutLogins } from '../../src/programs/builds/workshop.ts';
import { doubtAbout } from '../../src/programs/crashes.ts';
import { ReplyCache } from '../../src/programs/reply-cache.ts';
import { workspace } from '../support/cli.ts';
import { tarball } from '../support/sources.ts';

async function unpacked(...layers) {
  const [files, { dir }] = [new ImageFiles(), workspace()];
  for (const layer of layers) await files.add(tarball(layer));
  await files.write(dir);
  return dir;
}

describe("an image's layers", () => {
  it('obey whiteouts, which hide only what lies below', async () => {
    const dir = await unpacked(
      { 'a/old': '', 'b/old': '', 'b/kept': '' },
      { 'a/new': '', 'a/.wh..wh..opq': '', 'b/.wh.old': '' },
    );
    expect(readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort()).toEqual(['a', 'a/new', 'b', 'b/kept']);
  });

  it('follow links within the image, and never on this machine', async () => {
    const outside = workspace().dir;
    const dir = await unpacked(
      { out: { linkpath: outside }, up: { linkpath: '../..' } },
      { 'out/a': 'one', 'up/b': 'two' },
    );
    expect(readdirSync(outside)).toEqual([]);
    expect(readlinkSync(path.join(dir, 'out'))).toBe(outside);
    expect([path.join(outside, 'a'), 'b'].map((file) => readFileSync(path.join(dir, file), 'utf8'))).toEqual([
      'one',
      'two',
    ]);
  });

  it('are refused if their links form a circle', async () => {
    await expect(unpacked({ a: { linkpath: 'a' }, 'a/file': '' })).rejects.toThrow('circle');
  });
});

describe('cached replies', () => {
  it('outlive the process, and a damaged one is a miss', async () => {
    const [{ dir }, digest, reply] = [workspace(), hash('sha256', 'request'), { context: { password: 'hunter2' } }];
    new ReplyCache(dir).write(digest, reply);
    expect(new ReplyCache(dir).read(digest)).toEqual(reply);
    expect(new ReplyCache(dir).read(hash('sha256', 'other'))).toBeUndefined();
    const [name] = readdirSync(dir);
    expect(name).not.toBe(digest);
    writeFileSync(path.join(dir, name), readFileSync(path.join(dir, name)).subarray(1));
    expect(new ReplyCache(dir).read(digest)).toBeUndefined();
  });
});

describe('toolchains', () => {
  it.each([
    ['3.11.7', '>=3.11,<3.14', true],
    ['3.14.0', '>=3.11, <3.14', false],
    ['3.9.18', '>=3.11', false],
    ['3.12.1', '==3.12.*', true],
    ['3.12.1', '!=3.12.*', false],
    ['3.13.0', '~=3.11', true],
    ['3.13.0', '~=3.11.2', false],
    ['3.11.0', '', true],
  ])('Python %s against "%s" is %s', (version, range, fits) => {
    expect(fitsVersions(version, range)).toBe(fits);
  });

  it('blame no code for syntax that only an older Python refuses', () => {
    const doubt = (version) => doubtAboutPython({ version }, { layout: 'crossplane' }, "SyntaxError: expected '('");
    expect([doubt('3.11.7'), doubt('3.13.0')]).toEqual([expect.stringContaining('3.13'), undefined]);
  });

  it('are given addresses without their logins', () => {
    expect(withoutLogins('https://me:p@ss@a.example/x/@scope,https://token@b.example me:pw@proxy:80')).toBe(
      'https://a.example/x/@scope,https://b.example proxy:80',
    );
  });
});

it('tells a missing module from a missing network', () =>
  expect(["ModuleNotFoundError: No module named 'yaml'", 'getaddrinfo ENOTFOUND a.example'].map(doubtAbout)).toEqual([
    expect.stringContaining('module'),
    expect.stringContaining('network'),
  ]));

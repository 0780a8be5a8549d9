import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { to } from '@crossplane-org/function-sdk-typescript';
import { describe, expect, it, onTestFinished } from 'vitest';
import { configSchemaText } from '../../src/config/schema.ts';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { startFunctionServer } from '../support/function-server.ts';
import { composition, managed, xr } from '../support/manifests.ts';
import { remoteStep } from '../support/render.ts';

function repository(files = {}) {
  const space = workspace({ 'xr.yaml': xr(), 'c.yaml': composing(managed('db')), ...files });
  space.commit();
  return space;
}

describe('crosscheck check', () => {
  it("gives the README's report on the example platform", async () => {
    const space = workspace();
    cpSync('examples', path.join(space.dir, 'examples'), { recursive: true });
    space.commit();
    space.git('apply', 'examples/platform.patch');
    const { code, stdout } = await space.crosscheck('check', 'examples/platform', '--base', 'HEAD');
    const shown = /```text\n(Failed: .*?)```/s.exec(readFileSync('README.md', 'utf8'))[1];
    expect(code).toBe(1);
    for (const part of shown.split('…\n')) expect(stdout).toContain(part.trim());
  });

  it('exits 3 for a deletion, and 0 once that is approved', async () => {
    const space = repository();
    space.write({ 'c.yaml': composing('') });
    const held = await space.crosscheck('check', '--base', 'main', '--format', 'json');
    expect(held.code).toBe(3);
    const [{ fingerprint }] = JSON.parse(held.stdout).groups;
    expect((await space.crosscheck('check', '--base', 'main', '--approve', fingerprint)).code).toBe(0);
  });

  it('writes further formats to files, and ends with 2 if it cannot', async () => {
    const space = repository();
    const { stdout } = await space.crosscheck('check', '--format=markdown', '--report', 'markdown=a=b.md');
    expect(readFileSync(path.join(space.dir, 'a=b.md'), 'utf8')).toBe(stdout);
    for (const value of ['pdf=a.pdf', 'text=no/such/folder'])
      expect((await space.crosscheck('check', '--report', value)).code).toBe(2);
  });

  it.each([
    ['markdown', /^## .*passed/],
    ['junit', /^<\?xml/],
    ['sarif', /"version": "2.1.0"/],
  ])('prints %s', async (format, start) => {
    expect(await repository().crosscheck('check', '--format', format)).toEqual({
      code: 0,
      stdout: expect.stringMatching(start),
      stderr: '',
    });
  });

  it.each([
    [{}, ['--base', 'nowhere'], /nowhere/],
    [{}, ['gone'], /not a folder/],
    [{}, ['--format', 'pdf'], /Allowed choices/],
    [{ 'xr.yaml': '# empty' }, [], /no XR or claim/],
    [{ 'crosscheck.yaml': 'policy:\n  destructive: never\n' }, [], /must be one of.*\n {2}at crosscheck.yaml:2/],
  ])('exits 2 when it cannot run %#', async (files, flags, message) => {
    expect(await repository(files).crosscheck('check', ...flags)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  it('keeps the order of many cases that run in several processes', async () => {
    const names = Array.from({ length: 45 }, (_, index) => `xr-${100 + index}`);
    const { stdout } = await repository({ 'xr.yaml': names.map((name) => xr({}, { name })) }).crosscheck(
      'check',
      '--format=json',
    );
    expect(JSON.parse(stdout).cases.map(({ id, status }) => `${id} ${status}`)).toEqual(
      names.map((name) => `XApp/${name} added`),
    );
  });

  it('rewrites expected output, but only inside the folder', async () => {
    const space = repository({ 'crosscheck.yaml': { tests: [{ name: 't', expected: 'tests/shop.yaml' }] } });
    const codes = [];
    for (const flags of [[], ['--update'], []]) codes.push((await space.crosscheck('check', ...flags)).code);
    expect(codes).toEqual([1, 0, 0]);
    space.write({ 'crosscheck.yaml': { tests: [{ name: 't', expected: 'tests/../../out.yaml' }] } });
    expect(await space.crosscheck('check', '--update')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('inside the checked folder'),
    });
  });

  it('calls only the endpoints that the base names', async () => {
    const server = await startFunctionServer((request) => to(request));
    onTestFinished(server.stop);
    const space = repository({ 'c.yaml': composition([remoteStep()]) });
    space.write({ 'crosscheck.yaml': { functions: [{ package: 'remote', endpoint: server.endpoint }] } });
    expect([(await space.crosscheck('check', '--base', 'HEAD')).code, server.requests.length]).toEqual([3, 0]);
    space.commit();
    expect((await space.crosscheck('check', '--base', 'HEAD')).stdout).toContain('1 XR is unchanged');
  });
});

it('schemas/crosscheck.schema.json is current; "npm run config-schema" rewrites it', () => {
  expect(readFileSync('schemas/crosscheck.schema.json', 'utf8')).toBe(configSchemaText());
});

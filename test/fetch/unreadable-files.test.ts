import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readBundles } from '../../src/cli/check/bundles.ts';
import { folder } from './repository.ts';
import { app, check, checkLocally, platform } from './sides.ts';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const secret = 'apiVersion: v1\nkind: Secret\n';
const going = (before, after) =>
  checkLocally(folder({ ...platform(), ...after }), folder({ ...platform(), ...before }));

it('an XR whose kind is typed in full-width letters is not left out', async () => {
  const { diagnostics } = await going({}, { 'new.yaml': app('blog').replace('XApp', 'ＸＡｐｐ') });
  expect(diagnostics).toMatchObject([{ code: 'misspelt-kind' }]);
});

describe('a file that cannot be parsed', () => {
  it.each([
    ['new.yaml', /UTF-16/, utf16(`\ufeff${app('blog')}`)],
    ['new.yaml', /UTF-16/, utf16(app('blog'))],
    ['NEW.YML', /UTF-16/, utf16(`\ufeff${app('blog')}`).swap16()],
    ['new.json', /UTF-16/, utf16('\ufeff{"apiVersion":"v1","kind":"Secret"}')],
    ['new.yaml', /Latin-1/, Buffer.from(`# caf\xe9\n${secret}`, 'latin1')],
    ['new.yaml', /UTF-8/, Buffer.from([0x1f, 0x8b, 8, 0, 0xff])],
    ['new.yaml', /./, `${secret}data: [`],
    ['new.json', /./, '{"apiVersion":"example.org/v1","kind":"XApp"'],
  ])('%s fails the check with %s, unless it is unchanged', async (file, cause, content) => {
    const error = { severity: 'error', file, message: expect.stringMatching(cause) };
    expect(await going({}, { [file]: content })).toMatchObject({ verdict: 'failed', diagnostics: [error] });
    expect((await going({ [file]: content }, { [file]: content })).verdict).toBe('passed');
    expect((await going({ [file]: content }, { [`moved/${file}`]: content })).verdict).toBe('passed');
  });

  it('fails the check when it changes and stays unreadable', async () => {
    expect((await going({ 'a.yaml': utf16(app('one')) }, { 'a.yaml': utf16(app('two')) })).verdict).toBe('failed');
  });

  it('is passed over if it is not for a cluster, or is a template', async () => {
    const files = {
      'tsconfig.json': '{ /* a comment */ "a": [',
      'export.json': utf16('\ufeff{"a":1}'),
      'ci.yaml': 'kind: pipeline\nsteps: [',
      'secret.yaml': `${secret}{{ if .a }}\ndata: {}\n{{ end }}`,
    };
    expect(await going({}, files)).toMatchObject({ verdict: 'passed', diagnostics: [] });
  });

  it('is refused among built manifests too', async () => {
    const dir = folder({ 'all.yaml': Buffer.from(`${Object.values(platform()).join('---\n')}# caf\xe9`, 'latin1') });
    const { diagnostics } = await check(await readBundles(path.join(dir, 'all.yaml'), {}));
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('Latin-1') }]);
  });
});

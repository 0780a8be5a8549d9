import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { bucket } from '../api/suites/inputs.ts';
import { adminToken, listening, scratchFolder, startProcess } from '../support/service.ts';
import { outsideProject as env } from './packed.ts';

const run = promisify(execFile);
const INSTALL_MS = 900_000;

/** This Node, and any others that CROSSCHECK_TEST_NODES lists as a PATH would. */
const nodes = [process.execPath, ...(process.env.CROSSCHECK_TEST_NODES?.split(path.delimiter) ?? [])];

const scratch = scratchFolder();
const source = path.join(scratch, 'source');

beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter((name) => existsSync(name))) cpSync(file, path.join(source, file));
  for (const args of [
    ['init', '--quiet'],
    ['add', '.'],
    ['commit', '--quiet', '--message=Source'],
  ]) {
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], { cwd: source });
  }
});

afterAll(() => rmSync(scratch, { recursive: true }));

const packages = {
  async tarball() {
    symlinkSync(path.resolve('node_modules'), path.join(source, 'node_modules'));
    const { stdout } = await run('npm', ['pack', '--silent'], { cwd: source, env });
    return path.join(source, stdout.trim().split('\n').at(-1));
  },
  git: async () => `git+${pathToFileURL(source).href}`,
};

describe.each(['tarball', 'git'])('installed from a %s', (kind) => {
  const home = path.join(scratch, kind);
  const bin = path.join(home, 'node_modules/.bin/crosscheck');
  const examples = path.join(home, 'node_modules/crosscheck/examples');

  beforeAll(async () => {
    mkdirSync(home);
    writeFileSync(path.join(home, 'package.json'), '{}');
    await run('npm', ['install', '--prefer-offline', '--loglevel=error', await packages[kind]()], { cwd: home, env });
  }, INSTALL_MS);

  it.each(kind === 'tarball' ? nodes : [process.execPath])(
    'renders, checks and serves its pages on %s',
    async (node) => {
      const rendered = await run(node, [bin, 'render', 'xr.yaml', 'composition.yaml'], {
        cwd: path.join(examples, 'bucket'),
      });
      expect(rendered.stdout).toContain('kind: BucketVersioning');
      const checked = await run(node, [bin, 'check', path.join(examples, 'platform')], { cwd: home });
      expect(checked.stdout).toContain('Passed: 12 XRs render.');

      const settings = {
        PORT: '0',
        CROSSCHECK_ADMIN_TOKEN: adminToken,
        CROSSCHECK_DATA_DIR: path.join(home, `data-${nodes.indexOf(node)}`),
      };
      const started = startProcess([node, bin, 'serve'], settings, { cwd: home });
      onTestFinished(() => started.stop());
      const { url, api } = await listening(started, adminToken);
      expect((await api.render(bucket())).status).toBe('succeeded');
      const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())[1];
      expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
    },
  );
});

import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { composition, environmentStep, managed, templateStep, xr, xrd } from '../support/manifests.ts';
import { project as typedProject } from '../support/project.ts';
import { folderComposition, kclDatabase, valuesOf } from '../support/sources.ts';

const bin = path.resolve('dist/crosscheck.js');
const runIn = (cwd, args, input = '') => {
  try {
    return execFileSync(process.execPath, [bin, ...args], { cwd, input, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    return error.stderr;
  }
};

const project = {
  'upbound.yaml': {
    apiVersion: 'meta.dev.upbound.io/v2alpha1',
    kind: 'Project',
    spec: { repository: 'example.org/acme/shop' },
  },
  'apis/xr.yaml': xr(),
  'apis/c.yaml': composition([{ step: 'db', functionRef: { name: 'acme-shopdb' } }]),
  'functions/db/kcl.mod': '[dependencies]\nmodels = { path = "./model" }\n',
  'functions/db/main.k': `import models.v1\n${kclDatabase('v1.size')}`,
  '.up/kcl/models/v1/a.k': 'size = 41',
  '.gitignore': '.up\n',
};

describe('crosscheck render, in a subfolder', () => {
  it('finds crosscheck.yaml, and names files as seen from there', () => {
    const { dir } = workspace({
      'crosscheck.yaml': { sources: [{ source: '/templates', path: 'shared' }] },
      'shared/a.tmpl': '\n{{ nope }}',
      'apis/xr.yaml': xr(),
      'apis/c.yaml': folderComposition('/templates'),
    });
    expect(runIn(path.join(dir, 'apis'), ['render', 'xr.yaml', 'c.yaml'])).toMatch(
      /\.\.\/shared\/a\.tmpl:2.*\{\{ nope \}\}/s,
    );
  });

  it('finds the project', () => {
    expect(runIn(path.join(workspace(project).dir, 'apis'), ['render', 'xr.yaml', 'c.yaml'])).toContain('size: 41');
  });
});

describe('crosscheck render --discover', () => {
  const size = '{{ $xr.spec.size }}';
  const zone = '{{ (index $.context `apiextensions.crossplane.io/environment`).zone }}';
  const files = {
    'crosscheck.yaml': '',
    'apis/xrd.yaml': xrd({ spec: { properties: { size: { type: 'integer', default: 41 } } } }),
    'apis/c.yaml': composition([templateStep(managed('db', { size }))]),
    'apis/zoned.yaml': composition([environmentStep('env'), templateStep(managed('db', { size, zone }))], {
      name: 'zoned',
    }),
    'env/env.yaml': {
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name: 'env' },
      data: { zone: 'north' },
    },
    'examples/xr.yaml': xr(),
  };

  it('finds the XRD and the EnvironmentConfigs', () => {
    const output = runIn(path.join(workspace(files).dir, 'apis'), [
      'render',
      '../examples/xr.yaml',
      'zoned.yaml',
      '--discover',
    ]);
    expect(output).toMatch(/size: "41"\s+zone: north/);
  });

  it('is named by a warning that the XRD would end', async () => {
    const { stderr } = await workspace(files).crosscheck('render', 'examples/xr.yaml', 'apis/c.yaml');
    expect(stderr).toContain('This goes away with the XRD in apis/xrd.yaml. Add --discover');
  });
});

describe('crosscheck check', () => {
  it('checks a clean clone of a project, whose links to its models lead nowhere', () => {
    const space = workspace({ ...typedProject(), 'tests/py/main.py': 'CompositionTest()' });
    symlinkSync('../../.up/kcl/models', path.join(space.dir, 'functions/db/model'));
    const output = runIn(space.dir, ['check', '--offline']);
    expect(output).toContain('Passed: 1 XR renders. Composition tests: 0 passed, 1 not run.');
    expect(output).not.toContain('content-unavailable');
  });

  it('gives both sides the models that git ignores', async () => {
    const space = workspace(project);
    space.commit();
    space.write({ 'functions/db/main.k': `import models.v1\n${kclDatabase('v1.size + 1')}` });
    const { stdout } = await space.crosscheck('check', '--base', 'main', '--format', 'json');
    expect(valuesOf(JSON.parse(stdout).cases[0])).toEqual(['41 -> 42']);
  });

  it('takes built manifests on standard input and in a file, but not an empty build', () => {
    const { dir } = workspace({ 'examples/xr.yaml': xr(), 'base.yaml': composing(managed('db', { size: 1 })) });
    const args = ['check', '-', '--base', 'base.yaml', '--with', 'examples', '--format', 'json'];
    const report = JSON.parse(runIn(dir, args, JSON.stringify(composing(managed('db', { size: 2 })))));
    expect(valuesOf(report.cases[0])).toEqual(['1 -> 2']);
    expect(runIn(dir, args, '\n')).toContain('Did their build fail?');
  });

  it('runs the hooks of xprin tests only when asked, on copies of the inputs', async () => {
    const space = workspace({
      'xr.yaml': xr(),
      'c.yaml': composing(managed('db')),
      'xprin.yaml': `tests:
- name: one
  inputs: { xr: xr.yaml, composition: c.yaml }
  hooks:
    pre-test:
    - run: sed s/shop/store/ xr.yaml > {{ .Inputs.XR }}
    post-test:
    - run: grep store {{ .Outputs.XR }} > seen`,
    });
    expect((await space.crosscheck('check')).stdout).toContain('1 not run');
    expect(existsSync(path.join(space.dir, 'seen'))).toBe(false);
    expect((await space.crosscheck('check', '--hooks')).stdout).toContain('xprin tests: 1 passed.');
  });
});

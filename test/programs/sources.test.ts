import { describe, expect, it } from 'vitest';
import { readSides } from '../../src/fetch/folder.ts';
import { readSource } from '../../src/repository/code/programs/read-source.ts';
import { workspace } from '../support/cli.ts';
import { bundleOf } from '../support/manifests.ts';

const read = (files) => readSource('functions/db', bundleOf(files));
const pyproject = (...dependencies) => `[project]\nname = "db"\ndependencies = ${JSON.stringify(dependencies)}\n`;

const inWorkspace = {
  'crossplane-project.yaml': { apiVersion: 'dev.crossplane.io/v1alpha1', kind: 'Project', spec: {} },
  'pyproject.toml': '[tool.uv.workspace]\nmembers = ["libs/*", "schemas/python"]',
  'uv.lock': ['click 8.1.0', 'numpy 1.0', 'numpy 2.0']
    .map((entry) => entry.replace(/(.*) (.*)/, '[[package]]\nname = "$1"\nversion = "$2"\nsource = { registry = "r" }'))
    .join('\n'),
  'functions/db/pyproject.toml': `${pyproject('click>=8', 'Our_Names', 'crossplane-models')}[tool.uv.sources]
our-names = { workspace = true }
crossplane-models = { workspace = true }`,
  'functions/db/function/fn.py':
    'from models.org.db import (\n  v1 as a,  # old\n  v2,\n)\nimport os, models.org.app.v1',
  'libs/names/pyproject.toml': '[project]\nname = "our-names"\ndependencies = ["pyyaml"]',
  'libs/names/names.py': '',
  'schemas/python/pyproject.toml': '[project]\nname = "crossplane-models"',
  'schemas/python/models/org/db/v1.py': 'from ...io.meta import v1',
  'schemas/python/models/io/meta/v1.py': '',
  'schemas/python/models/org/unused/v1.py': '',
};

describe('the source of a function', () => {
  it('follows a Python workspace, its lock file and the imported models', () => {
    const { build, files, models } = read(inWorkspace);
    expect(build).toMatchObject({ requirements: ['click>=8', 'pyyaml'], constraints: ['click==8.1.0'] });
    expect([...files.keys()].filter((file) => !file.startsWith('functions/')).sort()).toEqual([
      'libs/names/names.py',
      'libs/names/pyproject.toml',
      'schemas/python/models/io/meta/v1.py',
      'schemas/python/models/org/db/v1.py',
    ]);
    expect(models.filter(({ isCommitted }) => !isCommitted).map(({ location }) => location)).toEqual([
      'org/app/v1',
      'org/db/v2',
    ]);
  });

  it('is read from a folder with all that it needs, and no other model', async () => {
    const { head } = await readSides(workspace(inWorkspace).dir, undefined, {});
    expect(readSource('functions/db', head)).toEqual(read(inWorkspace));
    expect(head.has('schemas/python/models/org/unused/v1.py')).toBe(false);
  });

  it.each([
    'a @ https://example.org/a.tar.gz',
    'a @ git+ssh://example.org/a',
    '--index-url=x',
    '/src',
    'a @ file:///etc',
  ])('refuses the requirement %s, whose installation could run code', (requirement) => {
    expect(() => read({ 'functions/db/pyproject.toml': pyproject(requirement) })).toThrow(
      'neither in the package index',
    );
  });

  it('names the line of a pyproject.toml that cannot be read', () => {
    const location = { file: 'functions/db/pyproject.toml', line: 2 };
    expect(() => read({ 'functions/db/pyproject.toml': '[project]\nname = ' })).toThrow(
      expect.objectContaining({ location }),
    );
  });

  it.each([
    [{ main: 'main.js' }, 'dist/main.js'],
    [{ main: 'index.js' }, 'index.js'],
    [{ main: 'out/run.js' }, 'out/run.js'],
    [{ main: 'index.js', scripts: { start: 'node --no-warnings lib/serve.js --debug' } }, 'lib/serve.js'],
  ])('starts the package %j at %s', (manifest, main) => {
    const files = { 'functions/db/package.json': JSON.stringify(manifest), 'functions/db/index.js': '' };
    expect(read(files).build.main).toBe(main);
  });

  it('takes only the imported packages of a Go module in another folder', () => {
    const { files } = read({
      'functions/db/go.mod': 'module db\nreplace (\n\tdev.example.org/models => ../../schemas/go\n)',
      'functions/db/fn.go': 'import "dev.example.org/models/db"',
      'functions/db/.cache/left.go': '',
      'schemas/go/go.mod': '',
      'schemas/go/db/db.go': 'import "dev.example.org/models/meta"',
      'schemas/go/db/v2/db.go': '',
      'schemas/go/meta/meta.go': '',
    });
    expect([...files.keys()].sort()).toEqual([
      'functions/db/fn.go',
      'functions/db/go.mod',
      'schemas/go/db/db.go',
      'schemas/go/go.mod',
      'schemas/go/meta/meta.go',
    ]);
  });
});

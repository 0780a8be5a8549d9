import { readFile, symlink } from 'node:fs/promises';
import path from 'node:path';
import type { PythonBuild, SourceCode } from '../../engine/pipeline/program.ts';
import { SOURCE_ROOT } from '../crashes.ts';
import { type Mount, SYSTEM } from '../isolation/bubblewrap.ts';
import { type Shelved, writeFiles } from '../shelf.ts';
import { spansInJson } from '../tracing/tracer.ts';
import { LAUNCHERS } from './python-launchers.ts';
import { doubtAboutPython, findPython, type Python } from './python-toolchain.ts';
import { inside, mountSources } from './sources.ts';
import { type Runnable, SYSTEM_PATH, type Workshop } from './workshop.ts';

const PACKAGES = '/packages';
/** The releases of datamodel-code-generator that each tool makes its models with. */
const GENERATORS = { crossplane: '0.59.0', up: '0.31.2' };

/** Writes each /work/N.json as the package /work/N, with the options that both tools use. */
const GENERATE = `
import pathlib, site
site.addsitedir("${PACKAGES}")
from datamodel_code_generator.__main__ import main
options = """--input-file-type openapi --disable-timestamp --output-model-type pydantic_v2.BaseModel
  --target-python-version 3.12 --use-field-description --enum-field-as-literal all --use-one-literal-as-default""".split()
for schema in sorted(pathlib.Path("/work").glob("*.json")):
    if main(["--input", str(schema), "--output", str(schema.with_suffix("")), *options]):
        raise SystemExit(1)
`;

export async function preparePython(code: SourceCode, build: PythonBuild, workshop: Workshop): Promise<Runnable> {
  const python = await findPython(build, workshop);
  const packages = await install(build, python, workshop, `the dependencies of ${code.folder || '.'}`);
  const launcher = LAUNCHERS[build.layout];
  const subject = build.layout === 'crossplane' ? build.script : inside(code.folder);
  return {
    id: JSON.stringify([code.digest, packages.id, launcher, GENERATORS]),
    sdk: 'other',
    tracing: code.command ? undefined : { files: code.files, columns: 'bytes', spansIn: spansInJson(SOURCE_ROOT) },
    doubtAbout: (failure) => doubtAboutPython(python, build, failure),
    launch: async () => ({
      command: code.command ?? [python.program, '-S', '-c', launcher, inside(build.modelsFolder), subject],
      cwd: code.command ? inside(code.folder) : '/',
      env: {
        PATH: `/python:${PACKAGES}/bin:${SYSTEM_PATH}`,
        PYTHONPATH: [...build.importPaths.map(inside), PACKAGES].join(':'),
        PYTHONHASHSEED: '0',
        PYTHONUNBUFFERED: '1',
      },
      base: SYSTEM,
      mounts: [
        ...python.mounts,
        await mountNames(python, workshop),
        { from: packages.folder, to: PACKAGES },
        await mountSources(await withModels(code, build, python, workshop), workshop),
      ],
    }),
  };
}

/** Takes only wheels, as `crossplane project build` does. Installing one runs none of its code. */
function install(
  { requirements, constraints }: Pick<PythonBuild, 'requirements' | 'constraints'>,
  python: Python,
  workshop: Workshop,
  what: string,
): Promise<Shelved> {
  return workshop.shelf.get('python', [python.program, python.version, requirements, constraints], async (folder) => {
    if (requirements.length === 0) return;
    workshop.options.onWork?.(`Installing ${what}`);
    const lock = await workshop.shelf.get('constraints', constraints, (root) =>
      writeFiles(root, [['constraints.txt', constraints.join('\n')]]),
    );
    const options = [
      '--only-binary=:all:',
      '--no-input',
      '--no-cache-dir',
      '--disable-pip-version-check',
      '--retries=1',
    ];
    await workshop.download('cannot have its dependencies installed', {
      command: [
        python.program,
        '-I',
        '-m',
        'pip',
        'install',
        ...options,
        `--target=${PACKAGES}`,
        '--constraint=/lock/constraints.txt',
        '--',
        ...requirements,
      ],
      cwd: '/tmp',
      env: { PATH: SYSTEM_PATH },
      mounts: [...python.mounts, { from: lock.folder, to: '/lock' }, { from: folder, to: PACKAGES, isWritable: true }],
    });
  });
}

/** So that a `command` finds the chosen Python by its usual names. */
async function mountNames({ program }: Python, { shelf }: Workshop): Promise<Mount> {
  const { folder } = await shelf.get('python-names', program, async (root) => {
    for (const name of ['python', 'python3']) await symlink(program, path.join(root, name));
  });
  return { from: folder, to: '/python' };
}

/** Runs the real generator, since code depends on the names that it gives to each part of a kind. */
async function withModels(
  code: SourceCode,
  build: PythonBuild,
  python: Python,
  workshop: Workshop,
): Promise<SourceCode> {
  const schemas = Object.entries(build.schemas);
  if (schemas.length === 0) return code;
  const requirements = [`datamodel-code-generator==${GENERATORS[build.layout]}`];
  const { folder, id } = await workshop.shelf.get('models', [requirements, GENERATE, schemas], async (work) => {
    const generator = await install(
      { requirements, constraints: [] },
      python,
      workshop,
      'the generator of Python models',
    );
    await writeFiles(
      work,
      schemas.map(([, text], index) => [`${index}.json`, text]),
    );
    await workshop.run('cannot have its models generated', {
      command: [python.program, '-S', '-c', GENERATE],
      cwd: '/tmp',
      env: { PATH: SYSTEM_PATH },
      mounts: [
        ...python.mounts,
        { from: generator.folder, to: PACKAGES },
        { from: work, to: '/work', isWritable: true },
      ],
    });
  });
  const files = new Map(code.files);
  for (const [index, [module]] of schemas.entries()) {
    const text = await readFile(path.join(folder, String(index), 'own', 'kind.py'), 'utf8');
    const top = '.'.repeat(module.split('/').length);
    files.set(path.posix.join(build.modelsFolder, module), text.replace(/^from \.+io\.k8s\./m, `from ${top}io.k8s.`));
  }
  return { ...code, files, digest: `${code.digest} ${id}` };
}

// Writes a tarball of the commands without the service. It holds its libraries, so installing it needs no registry.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BuildOptions, build, type Plugin, type RolldownOutput } from 'rolldown';
import { create } from 'tar';
import manifest from '../../package.json' with { type: 'json' };
import { bundlePrograms } from '../bundle.ts';
import '../generate-protocol.ts';
import { licencesOf } from './licences.ts';

/** Whatever the service's commands load when they run is replaced. */
const withoutService: Plugin = {
  name: 'without-service',
  resolveId: {
    filter: { id: /^\.\/[\w-]+\.ts$/ },
    handler: (_source, importer, { kind }) =>
      kind === 'dynamic-import' && importer === path.resolve('src/cli/serve-commands.ts')
        ? path.resolve('scripts/pack-cli/no-service.ts')
        : undefined,
  },
};

const onLog: BuildOptions['onLog'] = (level, log, report) =>
  report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);

function modulesOf(outputs: readonly RolldownOutput[]): string[] {
  return outputs.flatMap(({ output }) => output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
}

/** The bundler cannot see what `lazyLibrary` requires. Each becomes one file, where Node looks for that name. */
async function bundleLazyLibraries(modules: readonly string[], dist: string): Promise<RolldownOutput[]> {
  const names = [...new Set(modules)]
    .filter((file) => file.startsWith(path.resolve('src')) && file.endsWith('.ts'))
    .flatMap((file) => readFileSync(file, 'utf8').match(/(?<=\blazyLibrary<.*>\(\s*')[^']+/g) ?? []);
  return Promise.all(
    [...new Set(names)].map((name) => {
      const file = path.join(dist, 'node_modules', name.endsWith('.js') ? name : `${name}.js`);
      return build({
        input: name,
        platform: 'node',
        checks: { mixedExports: false },
        onLog,
        output: { file, format: 'cjs' },
      });
    }),
  );
}

async function assemble(folder: string): Promise<void> {
  const dist = path.join(folder, 'dist');
  const programs = modulesOf(await bundlePrograms(dist, { plugins: [withoutService], onLog, sourcemap: false }));
  const libraries = modulesOf(await bundleLazyLibraries(programs, dist));
  writeFileSync(path.join(folder, 'licenses.md'), licencesOf([...programs, ...libraries]));
  cpSync('schemas', path.join(folder, 'schemas'), { recursive: true });

  // The name is the whole package's, so that installing either replaces the other.
  const { name, version, description, type, engines, bin, imports } = manifest;
  const own = { name, version, description, type, engines, bin, imports };
  writeFileSync(path.join(folder, 'package.json'), `${JSON.stringify(own, null, 2)}\n`);
}

const [destination, ...others] = process.argv.slice(2);
if (!destination || others.length > 0) {
  console.error('Usage: npm run pack:cli -- DIR');
  process.exit(2);
}
// npm runs a script at the top of the project, wherever it was called.
const file = path.resolve(process.env.INIT_CWD ?? '.', destination, `crosscheck-cli-${manifest.version}.tgz`);
const stage = mkdtempSync(path.join(tmpdir(), 'crosscheck-pack-'));
try {
  await assemble(path.join(stage, 'package'));
  mkdirSync(path.dirname(file), { recursive: true });
  await create({ file, cwd: stage, gzip: true, portable: true, noMtime: true }, ['package']);
  console.log(file);
} finally {
  rmSync(stage, { recursive: true });
}

import { realpathSync } from 'node:fs';
import { mkdir, readFile, symlink } from 'node:fs/promises';
import path from 'node:path';
import type { NodeBuild, SourceCode } from '../../engine/pipeline/program.ts';
import { fromRoot, isWithin } from '../../functions/sources.ts';
import { GoError } from '../../languages/go/errors.ts';
import { fitsConstraint } from '../../languages/go/semver-constraint.ts';
import { canonicalJson, isObject, type Json, without } from '../../manifests/json.ts';
import { SOURCE_ROOT } from '../crashes.ts';
import { type Mount, SYSTEM } from '../isolation/bubblewrap.ts';
import { findOnPath } from '../isolation/find-on-path.ts';
import { type Shelved, writeFiles } from '../shelf.ts';
import { NODE_TRACER } from '../tracing/node.ts';
import { spansInJson } from '../tracing/tracer.ts';
import { blameCode, inside, mountSources } from './sources.ts';
import { type Job, missingToolchain, type Runnable, SYSTEM_PATH, toolchainMounts, type Workshop } from './workshop.ts';

interface Node {
  readonly program: string;
  readonly version: string;
  readonly path: string;
  readonly mounts: readonly Mount[];
}

const NPM_SETTINGS = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
/** To install from git, npm runs that repository's scripts, so that is turned off too. */
const NO_SCRIPTS = {
  npm_config_ignore_scripts: 'true',
  npm_config_script_shell: '/bin/false',
  npm_config_git: '/bin/false',
  npm_config_allow_git: 'none',
};
/** npm needs no git for a commit on GitHub, and before version 11 it builds that package whatever it is told. */
const FROM_COMMIT = /"(resolved|version)":"[^"]*#/;

export async function prepareNode(
  code: SourceCode,
  { main, versions }: NodeBuild,
  workshop: Workshop,
): Promise<Runnable> {
  const node = await findNode(workshop);
  const home = inside(code.folder);
  const packages = await install(code, node, workshop);
  // At the top too, for the packages that it takes from other folders of the repository.
  const modules = [home, '/'].map((folder) => ({ from: packages.folder, to: path.posix.join(folder, 'node_modules') }));
  const env = { PATH: `${home}/node_modules/.bin:${node.path}`, ...NPM_SETTINGS };
  const id = JSON.stringify([code.digest, packages.id]);
  return {
    id: JSON.stringify([id, NODE_TRACER]),
    sdk: 'other',
    tracing: code.command ? undefined : { files: code.files, columns: 'characters', spansIn: spansInJson(SOURCE_ROOT) },
    doubtAbout: () =>
      fits(node.version, versions) ? undefined : `It needs Node ${versions}, and the PATH has ${node.version}`,
    async launch() {
      const sources = await mountSources(code, workshop);
      const mountsWith = (own: Mount): Mount[] => [...node.mounts, sources, own, ...modules];
      const built = await workshop.shelf.get('node-builds', id, async (folder) => {
        workshop.options.onWork?.(`Building ${code.folder || '.'}`);
        const own = [...code.files].filter(([file]) => isWithin(code.folder, file));
        await writeFiles(
          folder,
          own.map(([file, text]) => [file.slice(code.folder.length), text]),
        );
        const mounts = mountsWith({ from: folder, to: home, isWritable: true });
        await workshop
          .run('cannot be built', { command: ['npm', 'run', 'build', '--if-present'], cwd: home, env, mounts })
          .catch(blameCode(code));
      });
      const tracer = await workshop.shelf.get('node-tracer', NODE_TRACER, (folder) =>
        writeFiles(folder, [['tracer.cjs', NODE_TRACER]]),
      );
      return {
        command: code.command ?? ['node', '--require=/tracer/tracer.cjs', '--', main],
        cwd: home,
        env: { ...env, NODE_OPTIONS: '--enable-source-maps' },
        base: SYSTEM,
        mounts: [...mountsWith({ from: built.folder, to: home }), { from: tracer.folder, to: '/tracer' }],
      };
    },
  };
}

async function findNode(workshop: Workshop): Promise<Node> {
  const [answer, launcher] = [
    await workshop.ask('node', '-p', 'process.version + " " + process.execPath'),
    findOnPath('npm'),
  ];
  if (answer === undefined) throw missingToolchain('Node');
  const [version, program] = [answer.slice(0, answer.indexOf(' ')), answer.slice(answer.indexOf(' ') + 1)];
  // A version manager puts a script of its own on the PATH, and then the real npm lies beside the real Node.
  const beside = path.join(program, '../../lib/node_modules/npm/bin/npm-cli.js');
  const linked = launcher && realpathSync(launcher);
  const npm = linked?.endsWith('/bin/npm-cli.js') ? linked : beside;
  if (launcher === undefined) throw missingToolchain('npm');
  const names = await workshop.shelf.get('node-names', [program, npm], async (folder) => {
    await symlink(program, path.join(folder, 'node'));
    await symlink(npm, path.join(folder, 'npm'));
    await symlink(path.join(npm, '../npx-cli.js'), path.join(folder, 'npx'));
  });
  const mounts = toolchainMounts(program, path.join(program, '../../lib'), path.join(npm, '../..'));
  return { program, version, path: `/node:${SYSTEM_PATH}`, mounts: [...mounts, { from: names.folder, to: '/node' }] };
}

/** Packages are fetched with every script turned off. Their own install scripts then run with no network. */
function install(code: SourceCode, node: Node, workshop: Workshop): Promise<Shelved> {
  const lock = fromRoot(code.folder, 'package-lock.json');
  const manifests = [...code.files].flatMap(([file, text]): [string, string][] => {
    if (file === lock) return [[file, text]];
    return path.posix.basename(file) === 'package.json' ? [[file, withoutScripts(text)]] : [];
  });
  const key = [node.program, node.version, code.folder, manifests.toSorted(([a], [b]) => (a < b ? -1 : 1))];
  return workshop.shelf.get('node', key, async (folder) => {
    workshop.options.onWork?.(`Installing the dependencies of ${code.folder || '.'}`);
    const failure = 'cannot have its dependencies installed';
    const job = (args: readonly string[], env: Job['env'], ...mounts: readonly Mount[]): Job => ({
      command: ['npm', ...args, '--fetch-retries=1'],
      cwd: inside(code.folder),
      env: { PATH: node.path, ...NPM_SETTINGS, ...env },
      mounts: [...node.mounts, ...mounts],
    });
    const tree = await workshop.shelf.get('node-manifests', key, async (root) => {
      await writeFiles(root, manifests);
      await mkdir(path.join(root, code.folder, 'node_modules'), { recursive: true });
      const own = { from: root, to: SOURCE_ROOT, isWritable: true };
      if (!code.files.has(lock))
        await workshop.download(failure, job(['install', '--package-lock-only'], NO_SCRIPTS, own));
    });
    if (FROM_COMMIT.test(withoutScripts(await readFile(path.join(tree.folder, lock), 'utf8'))))
      throw new Error(`${failure}: one of them comes from git, and not from a registry`);
    const mounts = [
      { from: tree.folder, to: SOURCE_ROOT },
      { from: folder, to: inside(`${code.folder}/node_modules`), isWritable: true },
    ];
    await workshop.download(failure, job(['ci'], NO_SCRIPTS, ...mounts));
    await workshop.run(failure, job(['rebuild'], {}, ...mounts));
  });
}

/** A range that cannot be read rules nothing out. */
function fits(version: string, range: string): boolean {
  try {
    return range === '' || fitsConstraint(range, version);
  } catch (error) {
    if (error instanceof GoError) return true;
    throw error;
  }
}

function withoutScripts(text: string): string {
  try {
    const manifest = JSON.parse(text) as Json;
    return canonicalJson(isObject(manifest) ? without(manifest, 'scripts') : {});
  } catch {
    return '{}';
  }
}

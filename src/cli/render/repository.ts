import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE, readConfig } from '../../config/config.ts';
import { folderReader } from '../../fetch/folder-reader.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { PROJECT_FILES } from '../../repository/code/projects.ts';
import type { Repository } from '../../repository/code/repository.ts';
import { Downloads } from '../../repository/downloads.ts';
import type { RenderArguments } from './flags.ts';
import type { InputFiles } from './input-files.ts';

/** The repository that the working directory is in. Its files are named as seen from that directory. */
export interface LocalRepository extends Repository {
  readonly root: string;
  readonly pathOf: (name: string) => string;
  readonly nameOf: (path: string) => string;
  readonly configFolder: string;
  readonly project: Manifest | undefined;
}

export async function openRepository(args: RenderArguments, inputs: InputFiles): Promise<LocalRepository> {
  const folders = foldersUpToCheckout(process.cwd());
  const configFile = findIn(folders, [CONFIG_FILE]);
  const projectFile = projectFileOf(args, folders);
  const marker = configFile ?? findIn(folders, ['.git']);
  const marked = marker === undefined ? process.cwd() : path.dirname(marker);
  const root = projectFile === undefined || isInside(marked, projectFile) ? marked : path.dirname(projectFile);

  const pathOf = (name: string): string => {
    const file = isInside(root, name) ? name : path.basename(name);
    return isInside(root, file) ? path.relative(root, file).replaceAll(path.sep, '/') : file;
  };
  return {
    root,
    configFolder: marked,
    files: args.runFunctions
      ? (await import('../../fetch/confined-reader.ts')).confinedReader(root)
      : folderReader(root),
    config:
      configFile === undefined
        ? {}
        : await readConfig({ get: (file) => inputs.text(file) }, path.relative('.', configFile)),
    downloads: new Downloads(),
    project:
      projectFile === undefined
        ? undefined
        : { ...inputs.first(path.relative('.', projectFile), 'the project'), file: pathOf(projectFile) },
    pathOf,
    nameOf: (file) => path.relative('.', path.join(root, file)),
  };
}

/** Scripts pass the default name whether or not there is a project, so a bare name is searched for too. */
function projectFileOf({ projectFile }: RenderArguments, folders: readonly string[]): string | undefined {
  if (projectFile !== undefined && path.basename(projectFile) !== projectFile) return path.resolve(projectFile);
  return findIn(folders, projectFile === undefined ? PROJECT_FILES : [projectFile]);
}

function foldersUpToCheckout(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder || existsSync(path.join(folder, '.git'))
    ? [folder]
    : [folder, ...foldersUpToCheckout(parent)];
}

function findIn(folders: readonly string[], names: readonly string[]): string | undefined {
  return folders.flatMap((folder) => names.map((name) => path.join(folder, name))).find((file) => existsSync(file));
}

function isInside(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

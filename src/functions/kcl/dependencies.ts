import path from 'node:path/posix';
import type { PackageFiles } from '../../languages/kcl/loader.ts';
import { type JsonObject, own } from '../../manifests/json.ts';
import {
  type FunctionFiles,
  findSource,
  fromRoot,
  holdsFiles,
  isWithin,
  MissingSourceError,
  type SourceTree,
} from '../sources.ts';
import {
  type DefaultRegistry,
  type Dependency,
  declaredDependency,
  lockedDependency,
  readModuleFile,
} from './module-file.ts';

/** The folder of a KCL module. */
export interface Module extends SourceTree {
  /** Its path in the function's image. A downloaded one has none. */
  readonly imagePath: string | undefined;
}

interface Declared {
  readonly dependency: Dependency;
  /** Nothing for the step's own `dependencies`. */
  readonly by: Module | undefined;
}

/** Where a dependency comes from that names only a version. */
export function defaultRegistry(env: Readonly<Record<string, string>>): DefaultRegistry {
  return { host: env.KPM_REG || 'ghcr.io', owner: env.KPM_REPO || 'kcl-lang' };
}

/** The packages that a program can import. Each is looked for only once something imports it. */
export class Dependencies {
  readonly #files: FunctionFiles;
  readonly #registry: DefaultRegistry;
  readonly #declared = new Map<string, Declared>();
  readonly #opened = new Map<string, { readonly module: Module; readonly files: PackageFiles }>();
  #locked: JsonObject = {};

  /** `table` is the step's `dependencies`, which win over those of its module. */
  constructor(files: FunctionFiles, env: Readonly<Record<string, string>>, table: string, main: Module | undefined) {
    this.#files = files;
    this.#registry = defaultRegistry(env);
    if (table.trim() !== '')
      this.#declare(readModuleFile(`[dependencies]\n${table}`, 'spec.dependencies').dependencies, undefined);
    if (main === undefined) return;
    this.#locked = dependenciesIn(main, 'kcl.mod.lock');
    this.#declare(dependenciesIn(main, 'kcl.mod'), main);
    for (const [name, entry] of Object.entries(this.#locked)) this.#add(name, lockedDependency(entry), main);
  }

  /** The files of a package, by the name that imports start with. Throws a `MissingSourceError`. */
  get(name: string): PackageFiles | undefined {
    return this.#open(name) && this.#opened.get(name)?.files;
  }

  indirect(name: string): PackageFiles | undefined {
    return this.moduleOf(name) && this.get(name);
  }

  moduleOf(name: string): Module | undefined {
    for (const other of this.#declared.keys()) if (!this.#declared.has(name)) this.#open(other);
    return this.#open(name);
  }

  #open(name: string): Module | undefined {
    const declared = this.#declared.get(name);
    if (declared === undefined || this.#opened.has(name)) return this.#opened.get(name)?.module;
    const module = this.#find(declared);
    this.#opened.set(name, { module, files: filesWithin(module) });
    this.#declare(dependenciesIn(module, 'kcl.mod'), module);
    return module;
  }

  #find({ dependency, by }: Declared): Module {
    if ('source' in dependency) {
      const module = { ...findSource(this.#files, dependency.source), imagePath: undefined };
      return dependency.package === undefined ? module : moduleNamed(dependency.package, module);
    }
    const isRelative = by !== undefined && !path.isAbsolute(dependency.path);
    const start = isRelative ? by.imagePath : '/';
    const imagePath = start && path.join(start, dependency.path);
    const location = isRelative ? path.join(by.path, dependency.path) : undefined;
    const generated = location === undefined ? undefined : by?.generatedAt?.(location);
    if (generated) return { ...generated, imagePath: undefined };
    if (by && location !== undefined && !location.startsWith('..') && holdsFiles(by.files, fromRoot(location)))
      return { ...by, path: fromRoot(location), imagePath };
    if (imagePath === undefined)
      throw new MissingSourceError(
        `a KCL module depends on the folder ${dependency.path}, which it does not come with`,
      );
    return { ...findSource(this.#files, imagePath), imagePath };
  }

  #declare(table: JsonObject, by: Module | undefined): void {
    for (const [name, entry] of Object.entries(table))
      this.#add(name, declaredDependency(name, entry, own(this.#locked, name), this.#registry), by);
  }

  #add(written: string, dependency: Dependency | undefined, by: Module | undefined): void {
    const name = written.replaceAll('-', '_');
    if (dependency && !this.#declared.has(name)) this.#declared.set(name, { dependency, by });
  }
}

function dependenciesIn({ files, path: folder }: Module, name: string): JsonObject {
  const file = fromRoot(folder, name);
  return readModuleFile(files.get(file), file).dependencies;
}

/** One of several modules that were published together. */
function moduleNamed(name: string, { files, ...tree }: Module): Module {
  const found = [...files.keys(tree.path)].find(
    (file) =>
      isWithin(tree.path, file) &&
      path.basename(file) === 'kcl.mod' &&
      readModuleFile(files.get(file), file).name === name,
  );
  if (found === undefined)
    throw new MissingSourceError(`the source of the KCL dependency ${name} holds no module of that name`);
  return { ...tree, files, path: fromRoot(found, '..') };
}

function filesWithin({ files, path: root, generate }: Module): PackageFiles {
  const prefix = root && `${root}/`;
  return {
    generate,
    get: (file) => files.get(fromRoot(root, file)),
    keys: (folder = '') =>
      [...files.keys(fromRoot(root, folder))]
        .filter((file) => isWithin(root, file))
        .map((file) => file.slice(prefix.length)),
  };
}

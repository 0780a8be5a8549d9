import path from 'node:path/posix';
import { compareBytewise } from '../../manifests/json.ts';
import type { FileReader } from '../../support/bundle.ts';
import { Package, type SystemModule } from './checks/packages.ts';
import { joinUnifications } from './checks/unification.ts';
import { KclError, KclUnsupportedError } from './errors.ts';
import { isSystemModule } from './library/modules.ts';
import type { Import } from './syntax/ast.ts';
import { type Source, sourceOf } from './syntax/source.ts';
import { parseModule } from './syntax/statements.ts';

export interface ProgramSources {
  /** The files of the main package, in order. */
  readonly main: readonly { readonly file: string; readonly text: string }[];
  /** Where imports are looked up, from the folder `root`. */
  readonly files?: FileReader;
  readonly root?: string;
  /** See `Source`. */
  readonly isLegacy?: boolean;
  /** The files of each external package, by the name that imports start with. */
  readonly externals?: Externals;
}

/** Gives the files of the package at a path that define some names. There can be more when others are asked for. */
export type GeneratePackage = (location: string, names: readonly string[]) => ProgramSources['main'];

/** The files of an external package, or a way to make them on demand. */
export interface PackageFiles extends FileReader {
  readonly generate?: GeneratePackage | undefined;
}

interface Externals {
  get(name: string): PackageFiles | undefined;
  /** Looks further, among the dependencies of dependencies. */
  indirect?(name: string): PackageFiles | undefined;
}

/** A tree of files in which absolute imports resolve: the program's own, or an external package's. */
interface Tree {
  readonly external: string | undefined;
  readonly files: PackageFiles;
  readonly root: string;
}

/** Parses a program and all that it imports. Every package comes after its imports, so the main one is last. */
export function loadPackages(sources: ProgramSources): Package[] {
  return new Loader(sources).load();
}

class Loader {
  private readonly sources: ProgramSources;
  private readonly loaded = new Map<string, Package>();
  private readonly importing: string[] = [];

  constructor(sources: ProgramSources) {
    this.sources = sources;
  }

  load(): Package[] {
    const { files = new Map<string, string>(), root = '' } = this.sources;
    const sources = this.sources.main.map(({ file, text }) => sourceOf(file, text, this.sources.isLegacy));
    const statements = joinUnifications(sources.map(parseModule));
    const main = new Package(undefined);
    for (const [index, source] of sources.entries()) main.add(source, statements[index] ?? []);
    this.loadImports(main, { external: undefined, files, root });
    return [...this.loaded.values(), main];
  }

  private loadImports(importer: Package, tree: Tree): void {
    for (const { source, statements } of importer.modules) {
      for (const statement of statements) {
        if (statement.kind !== 'import') continue;
        const imported = this.resolve(statement, source, tree, () => namesUsed(importer, statement.alias));
        const earlier = importer.imports.get(statement.alias) ?? imported;
        if (identityOf(earlier) !== identityOf(imported)) {
          throw new KclError('CompileError', `the name '${statement.alias}' is defined multiple times`, statement.at);
        }
        importer.imports.set(statement.alias, imported);
      }
    }
  }

  private resolve(statement: Import, importer: Source, tree: Tree, used: () => string[]): Package | SystemModule {
    const { dots, names, at } = statement;
    const [first = '', ...rest] = names;
    const written = '.'.repeat(dots) + names.join('.');
    if (isSystemModule(written)) return { kind: 'system', name: written };
    if (written.startsWith('kcl_plugin.')) throw new KclUnsupportedError('KCL plugins are not supported', at);

    // Generated code imports only its own packages.
    const externals = dots === 0 && !tree.files.generate ? this.sources.externals : undefined;
    const from = (files: PackageFiles | undefined): Package | undefined =>
      files && this.loadPackage({ external: first, files, root: '' }, path.join(...rest), statement, used);
    const importerFolder = path.dirname(importer.file.slice(prefixOf(tree).length));
    const start = dots === 0 ? tree.root : path.join(importerFolder, '../'.repeat(dots - 1));
    const found =
      from(externals?.get(first)) ??
      this.loadPackage(tree, path.join(start, ...names), statement, used) ??
      from(externals?.indirect?.(first));
    if (!found) throw new KclError('CannotFindModule', `Cannot find the module ${written}`, at);
    return found;
  }

  /** The package that a folder, or failing that a `.k` file, holds. */
  private loadPackage(tree: Tree, location: string, { at }: Import, used: () => string[]): Package | undefined {
    const segments = path.relative(`/${tree.root}`, `/${location}`).split('/');
    const name = [tree.external, ...segments].filter(Boolean).join('.');
    const known = this.loaded.get(name);
    if (known && !tree.files.generate) return known;
    if (this.importing.includes(name)) {
      const cycle = this.importing.slice(this.importing.indexOf(name)).join(', ');
      throw new KclError('CompileError', `There is a circular reference between modules ${cycle}`, at);
    }

    const loading = known ?? new Package(name);
    const present = new Set(loading.modules.map(({ source }) => source.file));
    for (const { file, text } of tree.files.generate?.(location, used()) ?? filesAt(tree.files, location)) {
      const source = sourceOf(prefixOf(tree) + file, text, this.sources.isLegacy);
      if (!present.has(source.file)) loading.add(source, parseModule(source));
      present.add(source.file);
    }
    if (loading.modules.length === 0) return undefined;
    this.importing.push(name);
    this.loadImports(loading, tree);
    this.importing.pop();
    this.loaded.set(name, loading);
    return loading;
  }
}

function filesAt(files: FileReader, location: string): ProgramSources['main'] {
  const inFolder = packageFiles(files, location);
  return (inFolder.length > 0 ? inFolder : [`${location}.k`]).flatMap((file) => {
    const text = files.get(file);
    return text === undefined ? [] : [{ file, text }];
  });
}

/** The names that a package takes from one that it imports. Comments and strings are matched so as to be passed over. */
function namesUsed({ modules }: Package, alias: string): string[] {
  const mention = new RegExp(
    String.raw`#.*|^import .*|"{3}[^]*?"{3}|'{3}[^]*?'{3}|"(?:[^"\\\n$]|\\.|\$(?!\{))*"|'(?:[^'\\\n$]|\\.|\$(?!\{))*'|(?<![\w.])${alias}\??\.(\w+)`,
    'gm',
  );
  const names = modules.flatMap(({ source }) => [...source.text.matchAll(mention)].flatMap(([, name]) => name ?? []));
  return [...new Set(names)].sort(compareBytewise);
}

/** The files that make up a folder's package, in order. Tests and files that start with `_` are no part of it. */
export function packageFiles(files: FileReader, folder: string): string[] {
  return [...files.keys(folder === '.' ? '' : folder)]
    .filter((file) => path.dirname(file) === folder && /(?:^|\/)[^_/][^/]*(?<!_test)\.k$/.test(file))
    .sort(compareBytewise);
}

/** Errors name a file of an external package as `package:path`. */
function prefixOf({ external }: Tree): string {
  return external === undefined ? '' : `${external}:`;
}

function identityOf(imported: Package | SystemModule): Package | string {
  return imported.kind === 'system' ? imported.name : imported;
}

import path from 'node:path/posix';
import { type ProgramSources, packageFiles } from '../../languages/kcl/loader.ts';
import { compileProgram, type Program } from '../../languages/kcl/program.ts';
import { BoundedCache } from '../../support/bounded-cache.ts';
import type { FileReader } from '../../support/bundle.ts';
import type { Location } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import {
  type FunctionFiles,
  findSource,
  fromRoot,
  isRemote,
  MissingSourceError,
  originIn,
  withoutPassword,
} from '../sources.ts';
import { Dependencies, type Module } from './dependencies.ts';
import type { Spec } from './input.ts';
import { readModuleFile } from './module-file.ts';
import { keepsIndentation } from './releases.ts';

export const SOURCE: Origin = { path: ['spec', 'source'] };

/** The name that upstream gives to inline code. */
const INLINE_FILE = 'prog.k';

export interface Compiled {
  readonly source: string;
  readonly pinned: string | undefined;
  readonly program: Program;
  /** The files of the program's module, unless it is inline. */
  readonly moduleFiles: FileReader | undefined;
  /** The function whose files it was compiled from, if it needed any. */
  readonly owner: FunctionFiles | undefined;
}

/** A module, and the file or folder of it that is run. */
interface Entry {
  readonly module: Module;
  readonly location: string;
}

const bySpec = new WeakMap<Spec, Compiled>();
const byText = new BoundedCache<Compiled>(200);
const byOwner = new WeakMap<FunctionFiles, Map<string, Compiled>>();

/** The step's program, compiled once for as long as its text and the files that it imports stay the same. */
export function programFor(spec: Spec, source: string, host: FunctionHost): Compiled {
  const { files, pinned } = host;
  const known = bySpec.get(spec);
  if (known?.source === source && known.pinned === pinned && (known.owner ?? files) === files) return known;

  const key = `${pinned}\0${spec.dependencies ?? ''}\0${source}`;
  const compiled = byText.get(key) ?? byOwner.get(files)?.get(key) ?? compile(spec, source, host);
  (compiled.owner ? remembered(byOwner, files, () => new Map<string, Compiled>()) : byText).set(key, compiled);
  bySpec.set(spec, compiled);
  return compiled;
}

/** Where a place in the program lies in what the user wrote. */
export function originOf(
  { file, ...position }: Location,
  spec: Spec,
  source: string,
  { files, env }: FunctionHost,
): Origin {
  const main = entryOf(source, files)?.module;
  if (main === undefined && file === INLINE_FILE) return { ...SOURCE, position };
  const [, name, inner = file] = /^(\w+):(.*)/.exec(file) ?? [];
  if (name === undefined) return (main && originIn(main, file, position)) ?? SOURCE;
  const external = new Dependencies(files, env, spec.dependencies ?? '', main).moduleOf(name);
  return (external && originIn(external, fromRoot(external.path, inner), position)) ?? SOURCE;
}

function compile({ dependencies = '' }: Spec, source: string, { files, env, pinned }: FunctionHost): Compiled {
  const entry = entryOf(source, files);
  const externals = new Dependencies(files, env, dependencies, entry?.module);
  const sources = entry ? readEntry(entry, source) : { main: [{ file: INLINE_FILE, text: source }] };
  return {
    source,
    pinned,
    program: compileProgram({ ...sources, externals, keepsIndentation: keepsIndentation(pinned) }),
    moduleFiles: entry?.module.files,
    owner: entry || dependencies !== '' ? files : undefined,
  };
}

/** Nothing for inline code. */
function entryOf(source: string, files: FunctionFiles): Entry | undefined {
  if (!/^[./]/.test(source) && !isRemote(source)) return undefined;
  const written = source.trim();
  const tree = findSource(files, written);
  const folder = tree.path.endsWith('.k') ? fromRoot(tree.path, '..') : tree.path;
  const root = moduleRootOf(folder, tree.files) ?? folder;
  const imagePath = isRemote(written) ? undefined : path.join('/', written, path.relative(`/${tree.path}`, `/${root}`));
  return { module: { ...tree, path: root, imagePath }, location: tree.path };
}

function readEntry({ module: { files, path: root }, location }: Entry, source: string): ProgramSources {
  const moduleFile = fromRoot(root, 'kcl.mod');
  const listed = location === root ? readModuleFile(files.get(moduleFile), moduleFile).entries : [];
  const main = (listed.length > 0 ? listed.map((entry) => fromRoot(root, entry)) : [location])
    .flatMap((entry) => (entry.endsWith('.k') ? [entry] : packageFiles(files, entry || '.')))
    .map((file) => {
      const text = files.get(file);
      if (text !== undefined) return { file, text };
      throw new MissingSourceError(`the KCL source ${file} is not among the files that Crosscheck was given`);
    });
  if (main.length === 0) throw new MissingSourceError(`there is no KCL file in ${withoutPassword(source.trim())}`);
  return { main, root: root || '.', files };
}

function moduleRootOf(folder: string, files: FileReader): string | undefined {
  if (files.get(fromRoot(folder, 'kcl.mod')) !== undefined) return folder;
  return folder === '' ? undefined : moduleRootOf(fromRoot(folder, '..'), files);
}

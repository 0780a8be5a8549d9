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
  derivedFrom,
  type FunctionFiles,
  findSource,
  fromRoot,
  isRemote,
  MissingSourceError,
  originIn,
  withoutPassword,
} from '../sources.ts';
import { Dependencies, defaultRegistry, type Module } from './dependencies.ts';
import type { Spec } from './input.ts';
import { readModuleFile } from './module-file.ts';
import { hasLegacyKcl } from './older-releases.ts';

export const SOURCE: Origin = { path: ['spec', 'source'] };

/** The name that upstream gives to inline code. */
const INLINE_FILE = 'prog.k';

/** A module, and the file or folder of it that is run. */
interface Entry {
  readonly module: Module;
  readonly location: string;
}

type Builder = Pick<FunctionHost, 'files' | 'env' | 'pinned'>;

const selfContained = new BoundedCache<Program>(200);
/** Spares a step that runs again even the look-up by text. */
const lastCompiled = new WeakMap<Spec, { source: string; pinned: string | undefined; program: Program }>();

/** The step's program, compiled once for as long as its text and the files that it imports stay the same. */
export function programFor(spec: Spec, source: string, host: Builder): Program {
  const { files, pinned, env } = host;
  if (spec.dependencies || !isInline(source)) {
    const variant = JSON.stringify([pinned, spec.source ? '' : source, defaultRegistry(env)]);
    return derivedFrom(files, spec, variant, () => compile(spec, source, host));
  }
  const last = lastCompiled.get(spec);
  if (last?.source === source && last.pinned === pinned) return last.program;
  const program = remembered(selfContained, `${pinned}\0${source}`, () => compile(spec, source, host));
  lastCompiled.set(spec, { source, pinned, program });
  return program;
}

/** What a program's `file` module reads: the files of its own module, or for inline code those of the function. */
export function filesOfProgram(source: string, { files }: FunctionHost): FileReader {
  return entryOf(source, files)?.module.files ?? files;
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

/** Each line of a program that the user wrote, and can be pointed to. */
export function linesOf({ sources }: Program, spec: Spec, source: string, host: FunctionHost): Origin[] {
  return sources.flatMap(({ file, text }) => {
    const origin = originOf({ file, line: 1, column: 1 }, spec, source, host);
    return origin.position ? text.split('\n').map((_, index) => ({ ...origin, position: { line: index + 1 } })) : [];
  });
}

function compile({ dependencies = '' }: Spec, source: string, { files, env, pinned }: Builder): Program {
  const entry = entryOf(source, files);
  const externals = new Dependencies(files, env, dependencies, entry?.module);
  const sources = entry ? readEntry(entry, source) : { main: [{ file: INLINE_FILE, text: source }] };
  return compileProgram({ ...sources, externals, isLegacy: hasLegacyKcl(pinned) });
}

function isInline(source: string): boolean {
  return !/^[./]/.test(source) && !isRemote(source);
}

/** Nothing for inline code. */
function entryOf(source: string, files: FunctionFiles): Entry | undefined {
  if (isInline(source)) return undefined;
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
